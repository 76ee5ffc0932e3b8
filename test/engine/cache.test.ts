import { describe, expect, test } from 'vitest';
import type { Project as Root } from '../../src/core/project.ts';
import { Contents } from '../../src/project/state/contents.ts';
import { Cache } from '../../src/store/cache.ts';
import { folder } from '../project/folder.ts';
import { lines, MAIN } from './simulated/code.ts';
import { judge, placebosOf, type Project } from './simulated/job.ts';
import {
  checks,
  fails,
  passes,
  reporting,
  runs,
  suspected,
  type Test,
  touching,
  unluckyAt,
} from './simulated/tests.ts';

const FILES = { 'x.js': '', 'y.js': '', 'z.js': '', 'data.csv': '', 'package.json': '{}', 'notes.txt': '' };
const TESTS = { 'x.js': { one: checks('a'), two: runs('b') }, 'y.js': { three: runs('a', 'b') }, 'z.js': { passes } };

/** Each call of the result is one more command in the same checkout, after these edits. */
function checkout(given: Partial<Project> = {}) {
  const top = folder({ ...FILES, [MAIN]: '' });
  const cache = new Cache({ packageDir: top.path } as Root);
  return async (
    edits: Record<string, string> = {},
    project: Partial<Project> & { setting?: string; suite?: string } = {},
  ) => {
    const { setting = 'node 22', suite = 'main' } = project;
    const remembering = { cache, contents: new Contents(top.write(edits).path, []), suite, setting };
    const job = await judge({ code: 'a b c', tests: TESTS, ...given, ...project, remembering });
    const judged = new Set(job.runs.flatMap((run) => /(?:switch|edit) (\S+)/.exec(run)?.[1] ?? []));
    const recorded = job.runners.log.flatMap((run) => /^(\S+) record/.exec(run)?.[1] ?? []);
    return { ...job, judged: [...judged].join(' '), recorded: recorded.join(' ') };
  };
}

test.for<Partial<Project>>([{}, { fast: 'none' }, { fast: { notes: ['Warm.'] } }])(
  'a rerun with no change runs no test, and says the same: %j',
  async (project) => {
    const check = checkout(project);
    const [first, second] = [await check(), await check()];
    expect([second.runners.log, second.verdicts, second.notes]).toEqual([[], first.verdicts, first.notes]);
    expect([first.engine.recalled, second.engine.recalled]).toEqual([0, 3]);
    expect(second.survey.baselines).toEqual(first.survey.baselines);
  },
);

test.for([
  ['the file that killed one mutant and missed the other', { 'x.js': 'new' }, 'a b', 'x.js y.js'],
  ['a file that reaches both and killed neither', { 'y.js': 'new' }, 'b', 'y.js x.js'],
  ['a file that reaches neither', { 'z.js': 'new' }, '', 'z.js'],
  ['a file that no test reads', { 'data.csv': 'new' }, '', ''],
  ['prose', { 'more.txt': '' }, '', ''],
  ['the names of the files', { 'more.csv': '' }, '', 'x.js y.js z.js'],
  ['config', { 'package.json': '{ }' }, 'a b', 'x.js y.js z.js'],
] as const)('after a change to %s, only what rests on that runs', async ([, edits, judged, recorded]) => {
  const check = checkout();
  const { verdicts } = await check();
  expect(await check(edits)).toMatchObject({ judged, recorded, verdicts });
});

test.for([{ setting: 'node 24' }, { suite: 'other' }, { code: 'a b c d' }])(
  'nothing is recalled for %j',
  async (change) => {
    const check = checkout();
    await check();
    expect((await check({}, change)).engine.recalled).toBe(0);
  },
);

test('two suites keep their verdicts side by side', async () => {
  const check = checkout();
  await check();
  await check({}, { suite: 'other', tests: { 'z.js': { passes } } });
  expect((await check()).runners.log).toEqual([]);
});

test('a changed test file runs again to tell what each of its tests runs', async () => {
  const check = checkout({ fast: { isOneGroup: true } });
  await check();
  expect((await check({}, { changedTests: ['y.js'] })).runners.log).toEqual(['all record tests']);
});

test('a change to code has only the files run that load it', async () => {
  const code = { ...lines('a b'), c: { file: 'src/other.js' } };
  const check = checkout({ code, tests: { ...TESTS, 'z.js': { four: runs('c') } } });
  await check({ 'src/other.js': '' });
  expect(await check({}, { code: { ...code, d: code.c } })).toMatchObject({ judged: 'c', recorded: 'z.js' });
});

test('the files that load some code run again when other mutants of it are in scope', async () => {
  const check = checkout();
  await check({}, { code: { ...lines('a b'), c: { ignored: 'waived' } } });
  expect(await check()).toMatchObject({ judged: '', recorded: 'x.js y.js' });
});

test('every file runs again after a change to code that the set-up loads', async () => {
  const check = checkout({ tests: { ...TESTS, 'z.js': { four: reporting({ setupInputs: [MAIN] }) } } });
  await check({}, { code: { ...lines('a b'), c: { ignored: 'waived' } } });
  expect((await check()).recorded).toBe('x.js y.js z.js');
});

test('the order in which the runner lists its files does not matter', async () => {
  const check = checkout();
  await check();
  const tests = Object.fromEntries(Object.entries(TESTS).toReversed());
  expect(await check({ 'z.js': 'new' }, { tests })).toMatchObject({ judged: '', recorded: 'z.js' });
});

test('a survivor is judged again when another file comes to reach it', async () => {
  const check = checkout();
  await check();
  const { verdicts } = await check({ 'z.js': 'new' }, { tests: { ...TESTS, 'z.js': { four: checks('b', 'c') } } });
  expect(verdicts).toEqual({ a: 'Killed by x.js > one', b: 'Killed by z.js > four', c: 'Killed by z.js > four' });
});

test('a kill is dropped when its file no longer reaches the mutant', async () => {
  const check = checkout();
  await check();
  expect((await check({ 'x.js': 'new' }, { tests: { ...TESTS, 'x.js': { passes } } })).verdicts.a).toBe('Survived');
});

describe('a verdict rests on', () => {
  const only = (one: Test): Partial<Project> => ({ code: 'a', tests: { 'x.js': { one } } });
  const mutated =
    (facts: Parameters<typeof reporting>[0]): Test =>
    (t) =>
      t.runs('a') && reporting(facts, fails)(t);

  test.for<[string, Test, string[]]>([
    ['what the tests read', reporting({ inputs: ['data.csv'] }, checks('a')), ['data.csv']],
    ['what the runner reads for itself', reporting({ setupInputs: ['data.csv', 'gone'] }, checks('a')), ['data.csv']],
    ['what only the mutated run read, and the names', mutated({ inputs: ['data.csv'] }), ['data.csv', 'more.csv']],
    ['nothing more for a package.json', mutated({ inputs: ['package.json', 'src/package.json'] }), []],
    [
      'every file where the set-up is unseen',
      reporting({ setupInputs: ['.'] }, checks('a')),
      ['data.csv', 'notes.txt', 'more.csv'],
    ],
    [
      'every file where the tests are unseen',
      reporting({ inputs: 'unknown' }, checks('a')),
      ['data.csv', 'notes.txt', 'more.csv'],
    ],
    [
      'every file where the mutated run is unseen',
      mutated({ inputs: 'unknown' }),
      ['data.csv', 'notes.txt', 'more.csv'],
    ],
    [
      'every file after a missing module',
      (t) => t.runs('a') && { message: 'Cannot find module' },
      ['data.csv', 'notes.txt', 'more.csv'],
    ],
    [
      'every file after one that is not resolved',
      (t) => t.runs('a') && { message: 'Failed to resolve import' },
      ['data.csv', 'notes.txt', 'more.csv'],
    ],
  ])('%s', async ([, one, bearing]) => {
    const check = checkout(only(one));
    await check();
    expect((await check()).runners.log).toEqual([]);
    const found: string[] = [];
    for (const file of ['data.csv', 'notes.txt', 'more.csv'])
      if ((await check({ [file]: 'new' })).judged) found.push(file);
    expect(found).toEqual(bearing);
  });

  test.for<[string, Test]>([
    ['a database', touching('shared', runs('a'))],
    ['a database that only the mutant uses', mutated({ contact: 'shared' })],
    ['a set-up that shares a port', reporting({ setupIsShared: true }, runs('a'))],
  ])('%s, and so is kept only on the word of the user', async ([, one]) => {
    const check = checkout(only(one));
    await check();
    expect((await check()).judged).toBe('a');
    await check({}, { isolated: true });
    expect((await check({}, { isolated: true })).runners.log).toEqual([]);
  });

  test.for<[string, Test, number]>([
    ['a hang', (t) => t.runs('a') && 'stalled', 1],
    ['a build', (t) => t.runs('a') && { kind: 'build' }, 1],
    ['an edit that cannot reach the tests', (t) => void t.coverage.bypassed.push(MAIN), 0],
  ])('%s, and is kept unless it is no verdict', async ([, one, recalled]) => {
    const check = checkout(only(one));
    const { verdicts } = await check();
    expect(await check()).toMatchObject({ verdicts, engine: { recalled } });
  });

  test('every file when the command has shown it uncovered', async () => {
    const check = checkout({ code: 'a', fast: 'none', tests: { 'x.js': { passes } } });
    await check();
    expect((await check({ 'notes.txt': 'new' })).runs).toEqual(['command edit a patient']);
  });
});

test('a file with a test that is set aside is not cached', async () => {
  const check = checkout({ tests: { ...TESTS, 'y.js': { fails, three: runs('b') } } });
  await check();
  expect(await check()).toMatchObject({ judged: 'b', setAside: ['failing y.js > fails'] });
});

test('a test that is seen to vary drops the cached verdicts of its file, and the run adds none', async () => {
  const tests = (one: Test): Project['tests'] => ({
    'x.js': { one, two: runs('a', 'b') },
    'y.js': { three: runs('b') },
  });
  const check = checkout({ code: 'a b' });
  await check({}, { tests: tests(checks('a')) });
  const shown = await check({ 'y.js': 'new' }, { tests: tests(unluckyAt([2, 3, 4], checks('a'))) });
  expect([shown.told[0], shown.verdicts.a, shown.engine.recalled]).toEqual(['a Killed by x.js > one', 'Survived', 0]);
  expect((await check({}, { tests: tests(checks('a')) })).judged).toBe('a b');
});

test('a cached kill is withdrawn when its test varies in the unmutated run', async () => {
  const tests = (one: Test): Project['tests'] => ({
    'x.js': { one, two: runs('a', 'b') },
    'y.js': { three: runs('b') },
  });
  const check = checkout({ code: 'a b' });
  await check({}, { tests: tests(checks('a')) });
  const shown = await check({ 'y.js': 'new' }, { tests: tests(unluckyAt([1, 3], checks('a'))) });
  expect([shown.told[0], shown.verdicts.a, shown.setAside]).toEqual([
    'a Killed by x.js > one',
    'Survived',
    ['flaky x.js > one'],
  ]);
});

describe('placebos', () => {
  const tests = { 'x.js': { one: suspected(runs('a')), two: checks('a') } };

  test('are recalled until their file or the question changes', async () => {
    const check = checkout({ tests });
    const runsFor = async (edits = {}, changedTests: string[] = []): Promise<number> => {
      const found = await placebosOf(await check(edits), { changedTests });
      expect(found.placebos).toEqual(['x.js:1 one: it has no assertion']);
      return Math.sign(found.runs.length);
    };
    const made = [await runsFor(), await runsFor(), await runsFor({ 'x.js': 'new' }), await runsFor({}, ['x.js'])];
    expect(made).toEqual([1, 0, 1, 1]);
  });

  test.for<[string, Partial<Project>]>([
    ['a gap', { tests, fast: { hidesTests: true } }],
    ['a database', { tests: { 'x.js': { ...tests['x.js'], three: touching('shared') } } }],
  ])('are sought again after %s', async ([, project]) => {
    const check = checkout(project);
    await placebosOf(await check());
    expect((await placebosOf(await check())).runs).toContain('x.js record tests only x.js');
  });
});
