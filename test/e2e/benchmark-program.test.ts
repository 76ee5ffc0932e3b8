/** `benchmark` on a running program, through the real command and with scripted answers. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { BenchmarkResult } from '../../src/jobs/benchmark/result.ts';
import type { FalseBlock, Row } from '../../src/jobs/benchmark/rows.ts';
import { folder } from '../project/folder.ts';
import { Project, useSandbox } from './project.ts';

const BUG = { mode: 'cli', file: 'twice.sh', name: 'twice', specs: ['SPEC.md'], folder: 'twice', probe: 'probe.mjs' };
const CORPUS = {
  'tiny/corpus.json': {
    testbite: 'corpus',
    formatVersion: 1,
    name: 'tiny',
    units: [
      { ...BUG, id: 'KEY-square', plant: [{ correct: '* 2', buggy: '* $1' }] },
      { ...BUG, id: 'KEY-code', plant: [{ correct: 'exit 2', buggy: 'exit 0' }] },
    ],
  },
  'tiny/probe.mjs': '// KEY',
  'tiny/twice/testbite.config.json': { app: { bin: 'sh twice.sh' } },
  'tiny/twice/SPEC.md': '- It prints twice the number.\n- With no number, it exits with 2.\n',
  'tiny/twice/twice.sh': `case $1 in '') exit 2;; -*) echo 'Usage: twice NUMBER';; *) echo $(($1 * 2));; esac\n`,
};

// The first fails on all versions, and so catches nothing.
const ANSWER = `import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

// testbite: requirement R2, layer L1, direction D4
test('wrong', () => {
  assert.equal(spawnSync(process.env.TESTBITE_BIN).status, 1);
});

// testbite: requirement R1, layer L1, direction D1
test('right', () => {
  assert.equal(String(spawnSync(process.env.TESTBITE_BIN, ['3']).stdout), '6\\n');
});
`;

test('asks once for all versions, and counts what blocks on the correct one', async (context) => {
  const user = new Project(folder(CORPUS), 'python-plain');
  useSandbox(context, user, 'with bubblewrap');
  const common = ['benchmark', '--corpus', 'tiny', '--format', 'json'];
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await user.run(...args);
    expect(stdout, stderr).not.toBe('');
    return { code, stdout, ...(JSON.parse(stdout) as BenchmarkResult & { rows: Row[]; falseBlocks: FalseBlock[] }) };
  };

  const asking = await run(...common, '--model', 'agent', '--answers', 'tiny/answers');
  expect(asking).toMatchObject({ code: 4, requests: [{ mode: 'cli', kind: 'test' }], work: { hunted: 1 } });
  const { promptFile, answerFile } = asking.requests[0]!;
  expect(asking.stdout + readFileSync(join(user.path, promptFile), 'utf8')).not.toMatch(/KEY|\$1 \*/);
  writeFileSync(join(user.path, answerFile), ANSWER);

  const scored = await run(...common);
  expect(scored).toMatchObject({
    code: 0,
    rows: [
      { mode: 'cli', units: 2, caught: 1, missed: ['KEY-code'], blocksOnCorrect: 1, fidelity: { part: 1, whole: 2 } },
    ],
  });
  expect(scored.falseBlocks.map(({ unit, name }) => `${unit}: ${name}`)).toEqual([
    'twice (correct): wrong',
    'KEY-square: wrong',
    'KEY-code: wrong',
  ]);
  expect(await user.run(...common, '--mode', 'spec')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give --mode some of: cli.'),
  });
});
