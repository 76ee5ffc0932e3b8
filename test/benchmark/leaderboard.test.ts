/** How attempts become rows, how those are shown, and how saved results are joined. */

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import type { Attempt, BenchmarkResult, Showing } from '../../src/jobs/benchmark/result.ts';
import { rowsOf } from '../../src/jobs/benchmark/rows.ts';
import { joinSaved } from '../../src/jobs/benchmark/saved.ts';
import { benchmarkJson } from '../../src/reports/benchmark-json.ts';
import { benchmarkMarkdown, benchmarkText } from '../../src/reports/benchmark-text.ts';
import { folder, refusal } from '../project/folder.ts';

const PLAIN = { color: false, verbose: false };

function attempt(unit: string, mode: string, pairs: [Showing, Showing][], more: Partial<Attempt> = {}): Attempt {
  const tests = pairs.map(([onBuggy, onCorrect]) => ({ name: 'a test', onBuggy, onCorrect }));
  const cost = { usd: 0.25, inputTokens: 10, outputTokens: 1, isPriceKnown: true };
  return { corpus: 'own', unit, mode, model: 'm', tests, unrun: 0, findings: [], cost, notes: [], ...more };
}

function finding(confidence: number, onCorrect: Showing, more: object = {}): Attempt['findings'][number] {
  return {
    name: 'a | <b>',
    requirement: 'It adds.',
    class: 'spec-violation',
    confidence,
    failure: 'no',
    onCorrect,
    ...more,
  };
}

function resultOf(attempts: Attempt[]): BenchmarkResult {
  return { gateConfidence: 0.8, corpora: [{ name: 'own', caveat: 'Public.' }], attempts, requests: [], problems: [] };
}

// prettier-ignore
const RESULT = resultOf([
  attempt('a', 'baseline', [['passes', 'fails'], ['passes', 'passes'], ['fails', 'passes']]),
  attempt('b', 'baseline', [['passes', 'passes']]),
  attempt('a', 'spec', [['fails', 'passes'], ['fails', 'fails'], ['passes', 'passes']], {
    findings: [finding(0.8, 'passes'), finding(0.9, 'fails')],
    mutants: { total: 4, killed: ['x', 'y'] },
  }),
  attempt('b', 'spec', [['fails', 'fails'], ['fails', 'broken']], {
    findings: [finding(1, 'fails', { otherBug: 'See the report.' }), finding(0.2, 'broken', { class: 'test-wrong' })],
  }),
  attempt('a', 'property', [['passes', 'passes']], { mutants: { total: 4, killed: ['y', 'z'] } }),
  attempt('b', 'property', [['varies', 'passes']], { findings: [finding(0.79, 'passes')] }),
]);

test('shows each figure, by mode and for the black-box modes together', () => {
  expect(benchmarkText(RESULT, PLAIN)).toMatchInlineSnapshot(`
    "Corpus own: 2 bugs
      Public.

      Model  Mode           Caught  At 0.8  Fidelity    Mutation   Classifier  Real blocks  With other bugs  False blocks  Cost
      m      spec           1/2     1/2     40% (2/5)   50% (2/4)  66% (2/3)   33% (1/3)    66% (2/3)        1             $0.50
      m      property       1/2     0/2     100% (2/2)  50% (2/4)  100% (1/1)  -            -                0             $0.50
      m      spec+property  2/2     1/2     57% (4/7)   75% (3/4)  75% (3/4)   33% (1/3)    66% (2/3)        1             $1.00
      m      baseline       0/2     -       66% (2/3)   -          -           -            -                -             $0.50

      Baseline
        m
          Kept tests that fail once the bug is fixed: 1. They pin 1 of 2 bugs.
          Bugs shown by a test that was thrown away for failing: 1.

      Missed
        m, spec: b
        m, property: a

      False blocks
        a, spec, m: "a | <b>" (confidence 0.9)
          Requirement: It adds.
          Failure: no

      Other real bugs
        b, spec, m: "a | <b>" (confidence 1)
          Requirement: It adds.
          Failure: no
          Evidence: See the report.

      Notes
        a test that ran on the buggy version cannot run on the correct one
          b (spec)
    "
  `);
});

test("keeps a model's words as text in Markdown", () => {
  const lines = benchmarkMarkdown(RESULT, PLAIN).split('\n');
  expect(lines).toContain(String.raw`- a, spec, m: "a \| \<b\>" (confidence 0.9)`);
  expect(lines.filter((line) => line.startsWith('|')).map((line) => line.split('|').length)).toEqual(Array(6).fill(13));
});

test('shows no unit while a request is open', () => {
  const requests = [{ id: 'f-1', kind: 'test' as const, mode: 'spec', promptFile: 'p.md', answerFile: 'a.txt' }];
  const waiting = { ...resultOf([attempt('off-by-one', 'spec', [])]), requests };
  expect(benchmarkText(waiting, PLAIN)).toContain('1. test, mode spec');
  expect(benchmarkText(waiting, PLAIN) + benchmarkJson(waiting) + benchmarkMarkdown(waiting, PLAIN)).not.toContain(
    'off-by',
  );
});

test('joins saved results, under another gate if asked, and counts nothing twice', async () => {
  const other = resultOf([attempt('a', 'spec', [], { model: 'n', problem: 'No answer.' })]);
  const { path } = folder({ 'm.json': benchmarkJson(RESULT), 'n.json': benchmarkJson(other), 'x.json': { files: {} } });
  const [m, n, x] = ['m', 'n', 'x'].map((name) => join(path, `${name}.json`)) as [string, string, string];
  expect(rowsOf(joinSaved([m, n]))).toEqual([...rowsOf(RESULT), ...rowsOf(other)]);
  expect(joinSaved([m, n]).problems).toEqual(['No answer.']);
  expect(rowsOf(joinSaved([m], 0.5)).map(({ caughtAtGate }) => caughtAtGate)).toEqual([1, 1, 2, 0]);
  expect((await refusal(() => joinSaved([m, m]))).cause).toContain('score m on own/a in the mode baseline');
  expect((await refusal(() => joinSaved([x]))).remedy).toContain('a finished `testbite benchmark');
});

test('takes several models and Markdown, and refuses the flags of a run beside saved results', async () => {
  expect(parseArguments(['benchmark', '--model', 'ollama/a', '--model', 'agent', '--output', 'b.md'])).toMatchObject({
    options: { models: ['ollama/a', 'agent'] },
    presentation: { outputs: [{ format: 'markdown' }] },
  });
  expect((await refusal(() => parseArguments(['benchmark', 'planted', '--classify']))).remedy).toContain('--corpus');
  expect((await refusal(() => parseArguments(['check', '--output', 'b.pdf']))).remedy).toContain('.sarif or .txt');
});
