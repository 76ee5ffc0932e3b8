/** A hunt in both the code and the running program. */

import { expect, test } from 'vitest';
import { hunt } from '../../src/jobs/hunt.ts';
import type { HuntOptions } from '../../src/jobs/hunt/options.ts';
import type { HuntResult } from '../../src/jobs/hunt/result.ts';
import { openProject } from '../../src/project/project.ts';
import { huntIfLast } from '../../src/store/last-hunt.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

const FILES = {
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  'half.js': '/** Gives half of n. */\nexport const half = (n) => n / 2;\n',
  'tool.sh': 'echo "Usage: tool N"',
};

async function hunted(more: HuntOptions, { path } = folder(FILES)): Promise<HuntResult> {
  const options = { paths: ['half.js'], bin: 'sh tool.sh', mutation: false, sandbox: false };
  return hunt(await openProject(path), { ...options, modes: ['spec', 'cli'], ...more });
}

test('is saved whole, and takes an empty list of units for none given', async () => {
  const made = folder(FILES);
  const { units, scope } = await hunted({ units: [] }, made);
  expect(units.map(({ name }) => name)).toEqual(['half', 'tool']);
  expect(huntIfLast(await openProject(made.path))).toEqual({ formatVersion: 1, scope, ids: [], isPartial: true });
});

test('keeps its report of the program when it is interrupted there', async () => {
  const stop = new AbortController();
  const { units, stopped } = await hunted({ signal: stop.signal, model: () => (stop.abort(), '') });
  expect([units.map(({ name }) => name), stopped]).toEqual([['tool'], 'interrupted']);
});
