/** `benchmark` through the real command, on a tiny corpus with scripted answers. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { BenchmarkResult } from '../../src/jobs/benchmark/result.ts';
import type { FalseBlock, Row } from '../../src/jobs/benchmark/rows.ts';
import { message, serve } from '../models/wire.ts';
import { folder } from '../project/folder.ts';
import { needToolchain, packagesOf, Project, useSandbox } from './project.ts';

const CORPUS = {
  'tiny/corpus.json': {
    testbite: 'corpus',
    formatVersion: 1,
    name: 'tiny',
    units: [
      {
        id: 'KEY-eighteen',
        file: 'src/age.ts',
        name: 'isAdult',
        specs: ['SPEC.md'],
        folder: 'KEY-folder',
        plant: [{ correct: 'age >= 18', buggy: 'age > 18' }],
        symptom: 'KEY: 18 is too young.',
        probe: 'm.isAdult(18) /* KEY */',
      },
    ],
  },
  'tiny/KEY-folder/SPEC.md': '# Age\n\n- `isAdult` is true from the age of 18.\n- It is false for a child.\n',
  'tiny/KEY-folder/src/age.ts': 'export function isAdult(age: number): boolean {\n  return age >= 18;\n}\n',
};

const ANSWERS: Record<string, [age: number, isAdult: boolean][]> = {
  spec: [
    [18, true],
    [17, true],
    [30, true],
  ],
  baseline: [[18, false]],
};

function answerOf(cases: [number, boolean][]): string {
  const tests = cases.map(
    ([age, isAdult]) =>
      `// testbite: requirement R${age < 18 ? 2 : 1}, layer L2, direction D1\ntest('at ${age}', () => {\n  expect(isAdult(${age})).toBe(${isAdult});\n});\n`,
  );
  return [`import { expect, test } from 'vitest';\nimport { isAdult } from '../src/age.ts';\n`, ...tests].join('\n');
}

test('asks an agent, scores its answers on both versions, and replays them without running again', async (context) => {
  needToolchain(context, 4);
  const user = new Project(folder(CORPUS), 'python-plain');
  useSandbox(context, user, 'with bubblewrap');
  const common = [
    'benchmark',
    '--corpus',
    'tiny',
    '--mode',
    'spec,baseline',
    '--mutation',
    '--toolchain',
    packagesOf(4),
    '--format',
    'json',
  ];
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await user.run(...args);
    expect(stdout, stderr).not.toBe('');
    const report = JSON.parse(stdout) as BenchmarkResult & { rows: Row[]; falseBlocks: FalseBlock[] };
    return { code, printed: stdout + stderr, ...report };
  };

  const asking = await run(...common, '--model', 'agent', '--answers', 'tiny/answers');
  expect([asking.code, ...asking.requests.map(({ mode }) => mode)]).toEqual([4, 'spec', 'baseline']);
  const prompts = asking.requests.map(({ promptFile }) => readFileSync(join(user.path, promptFile), 'utf8'));
  expect(prompts.map((prompt) => prompt.includes('age > 18'))).toEqual([false, true]);
  expect(asking.printed + prompts.join()).not.toMatch(/KEY|>= 18/);
  for (const path of [user.home.path, user.tmp.path, user.path, packagesOf(4)])
    expect(prompts.join()).not.toContain(path);
  for (const { mode, answerFile } of asking.requests)
    writeFileSync(join(user.path, answerFile), answerOf(ANSWERS[mode!]!));

  const scored = await run('resume');
  expect(scored).toMatchObject({
    code: 0,
    rows: [
      { mode: 'spec', model: 'agent', caught: 1, caughtAtGate: 1, fidelity: { part: 2, whole: 3 } },
      { mode: 'baseline', caught: 0, baseline: { pinningTests: 1, pinnedBugs: 1, discardedBugs: 0 } },
    ],
    falseBlocks: [{ name: 'at 17', requirement: 'It is false for a child.' }],
  });
  expect(scored.attempts[0]!.tests.map(({ onBuggy, onCorrect }) => `${onBuggy}, then ${onCorrect}`)).toEqual([
    'fails, then passes',
    'fails, then fails',
    'passes, then passes',
  ]);

  // Of the baseline's tests, none passes on the correct version, so none faces a mutant.
  const [bySpec, byBaseline] = scored.rows.map(({ mutationScore }) => mutationScore!);
  expect([bySpec!.part > 0, bySpec!.part < bySpec!.whole, byBaseline]).toEqual([true, true, { ...bySpec, part: 0 }]);

  const replayed = await run(...common);
  expect(replayed).toMatchObject({ code: 0, work: { hunted: 0, reused: 2 } });
  expect(replayed.rows).toEqual(scored.rows.map((row) => ({ ...row, model: 'agent (recorded)' })));
});

test('holds all hunts to one --max-cost, and keeps what the answers cost', async (context) => {
  needToolchain(context, 4);
  const usage = { input_tokens: 0, output_tokens: 16_000 };
  const { url, heard } = await serve({ body: { ...(message('I have no test.') as { body: object }).body, usage } });
  const user = new Project(folder(CORPUS), 'python-plain');
  const model = ['--model', 'anthropic/claude-sonnet-4-5', '--model-url', url, '--no-sandbox', '--format', 'json'];
  const costsUnder = async (limit: string): Promise<unknown[]> => {
    const args = ['--corpus', 'tiny', '--mode', 'spec,baseline', '--toolchain', packagesOf(4), '--max-cost', limit];
    const { code, stdout } = await user.run('benchmark', ...args, ...model);
    const { rows, problems } = JSON.parse(stdout) as { rows: Row[]; problems: string[] };
    return [code, heard.length, rows.map(({ cost }) => cost.usd).toSorted((a, b) => a - b), problems];
  };
  // A call costs $0.24, so the limit has room for either, and not for both.
  expect(await costsUnder('0.4')).toEqual([3, 1, [0, 0.24], ['--max-cost allowed no further call.']]);
  expect(await costsUnder('1')).toEqual([0, 2, [0.24, 0.24], []]);
});
