/** A hunt in both the code and the running program. */

import { expect, test, vi } from 'vitest';
import { hunt } from '../../src/jobs/hunt.ts';
import type { HuntOptions } from '../../src/jobs/hunt/options.ts';
import type { HuntResult } from '../../src/jobs/hunt/result.ts';
import { openProject } from '../../src/project/project.ts';
import { saveLastHunt } from '../../src/store/last-hunt.ts';
import { folder, isolate } from '../project/folder.ts';

vi.mock('../../src/store/last-hunt.ts', { spy: true });
isolate();

const FILES = {
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  'half.js': '/** Gives half of n. */\nexport const half = (n) => n / 2;\n',
  'tool.sh': 'echo "Usage: tool N"',
};

async function hunted(more: HuntOptions): Promise<HuntResult> {
  vi.mocked(saveLastHunt).mockClear();
  const options = { paths: ['half.js'], bin: 'sh tool.sh', mutation: false, sandbox: false };
  return hunt(await openProject(folder(FILES).path), { ...options, modes: ['spec', 'cli'], ...more });
}

test('is saved once, whole, and takes an empty list of units for none given', async () => {
  const { units, scope } = await hunted({ units: [] });
  expect(units.map(({ name }) => name)).toEqual(['half', 'tool']);
  expect(vi.mocked(saveLastHunt).mock.calls.map(([, saved]) => saved)).toEqual([{ scope, ids: [], isPartial: true }]);
});

test('keeps its report of the program when it is interrupted there', async () => {
  const stop = new AbortController();
  const { units, stopped } = await hunted({ signal: stop.signal, model: () => (stop.abort(), '') });
  expect([units.map(({ name }) => name), stopped]).toEqual([['tool'], 'interrupted']);
});
