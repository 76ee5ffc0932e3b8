/** Reading saved results back, and joining shards. */

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Verdict } from '../../src/core/mutant.ts';
import type { CheckResult, Gates, Shard } from '../../src/core/result.ts';
import { assess, chooseGates, gatesFor } from '../../src/jobs/gates.ts';
import { joinNotes } from '../../src/jobs/report/join-notes.ts';
import { report } from '../../src/jobs/report.ts';
import { cutShard } from '../../src/jobs/shard.ts';
import { openProject } from '../../src/project/project.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { verifyJson } from '../../src/reports/verify.ts';
import { folder, refusal } from '../project/folder.ts';
import { fileOf, fileWith, replaysOf, resultOf } from '../reports/results.ts';

const TEXT = 'const a = 1;\nif (a < b) go();\nfunction late() {\n  return c + d;\n}\n';
const EVERY_GATE = { failUnder: 100, minCoverage: 100, failOnSurvivors: true };
const CODE = { hash: 'c0de', commit: 'abc123', uncommitted: [] };

function killedBy(name: string): Verdict {
  const test = { file: 'a.test.ts', name };
  return { status: 'Killed', judgedBy: 'vitest', failure: { kind: 'assertion', message: 'no', test } };
}

function run(text = TEXT, rest: Partial<CheckResult> = {}): CheckResult {
  const verdicts = [
    killedBy('a > b'),
    killedBy(''),
    'Killed',
    'Survived',
    'Timeout',
    'CompileError',
    'Ignored',
  ] as const;
  const sketches = [
    { from: 'c + d', to: 'c - d', verdict: 'NoCoverage' } as const,
    ...verdicts.map((verdict) => ({ from: 'a < b', to: 'a <= b', verdict })),
  ];
  const file = fileOf('__proto__', text, sketches, { covered: [1, 2], uncovered: [{ line: 4, within: 'late' }] });
  file.mutants[4]!.mutant.fitted = '(a <= b)';
  return resultOf([file, fileWith({ Survived: 2, RuntimeError: 1 }, true)], {
    notes: ['Slow.'],
    skipped: [{ file: 'big.ts', reason: 'large' }],
    testChoice: { runner: 'vitest', tests: ['test'] },
    ...rest,
  });
}

function cut(whole: CheckResult, index: number, rest: Partial<Shard> = {}): CheckResult {
  const shard = { index, count: 2, code: CODE, gates: {}, ...rest };
  return cutShard(whole, ({ id }) => Number(id.split('#')[1]) % shard.count === index - 1, shard);
}

function reportOn(...contents: (CheckResult | string)[]): ReturnType<typeof report> {
  const entries = contents.map((content, at): [string, string] => [
    `${at + 1}.json`,
    typeof content === 'string' ? content : checkJson(content, '.'),
  ]);
  const { path } = folder(Object.fromEntries(entries));
  return report(entries.map(([name]) => join(path, name)));
}

function textOf(result: CheckResult): string {
  return checkText(result, assess(result, EVERY_GATE), { color: false, verbose: true });
}

/** A report holds no time, so that equal runs give equal files. */
function shown(result: CheckResult): string[] {
  return [checkJson(result, '.'), textOf({ ...result, durationMs: undefined })];
}

describe('packages', () => {
  const packages = [
    { dir: '', name: 'root', path: '..' },
    { dir: 'app', path: '' },
    { dir: 'app/plugin', path: 'plugin' },
    { dir: 'lib', path: '../lib' },
  ];
  const scoring = (file: string, killed: number) =>
    fileOf(
      file,
      'a < b',
      [0, 1].map((at) => ({ from: 'a < b', to: 'a <= b', verdict: at < killed ? 'Killed' : 'Survived' })),
    );
  const whole = resultOf(
    [scoring('../lib/a.ts', 1), scoring('../top.ts', 2), scoring('a.ts', 2), scoring('plugin/a.ts', 0)],
    { packages },
  );
  const configOf = async (settings: object) =>
    (await openProject(folder({ 'testbite.config.json': settings }).path)).config;
  const outcomes = (result: CheckResult, gates: Gates) =>
    assess(result, gates).gates.map(({ of, outcome }) => `${of} ${outcome}`);
  const LENIENT = { failUnder: 60, packages: { 'app/plugin': { failUnder: 0 } } };

  test('each has to pass a gate by itself, though together they would', async () => {
    const gates = gatesFor(whole, await configOf({}), { failUnder: 60 });
    expect(outcomes(whole, gates)).toEqual(['root passed', 'app passed', 'app/plugin failed', 'lib failed']);
  });

  test("a package's own threshold wins over the config's, and a flag over both", async () => {
    const config = await configOf(LENIENT);
    expect(outcomes(whole, gatesFor(whole, config, {})).slice(2)).toEqual(['app/plugin passed', 'lib failed']);
    expect(outcomes(whole, gatesFor(whole, config, { failUnder: 50 })).slice(2)).toEqual([
      'app/plugin failed',
      'lib passed',
    ]);
  });

  test('a join decides the gates that the shards were given for each, with no config at hand', async () => {
    const gates = gatesFor(whole, await configOf(LENIENT), {});
    const { result, deferredGates } = await reportOn(cut(whole, 1, { gates }), cut(whole, 2, { gates }));
    expect(outcomes(result, gatesFor(result, await configOf({}), {}, deferredGates))).toEqual(outcomes(whole, gates));
    expect(shown(result)).toEqual(shown(whole));
  });
});

describe('one report', () => {
  test.for([
    ['a run', run()],
    ['a stopped run', resultOf([{ ...fileWith({ Pending: 1 }), coverage: undefined }], { stopped: 'max-time' })],
    ['an empty scope', resultOf([], { emptyBecause: 'Nothing changed.' })],
  ] as const)('of %s shows as it did when it was made', async ([, result]) => {
    expect(shown((await reportOn(result)).result)).toEqual(shown(result));
  });

  test('keeps its folder, and the version that judged it', async () => {
    expect(await reportOn(checkJson(run(), 'app', '0.0.9'))).toMatchObject({ folder: 'app', version: '0.0.9' });
  });

  const json = checkJson(run(), '.');
  test.for([
    ['cut short', json.slice(0, 200), 'not valid JSON'],
    ['null', 'null', 'not a mutation report'],
    ['a package.json', '{"files": ["dist"]}', 'not a mutation report'],
    ["StrykerJS's", '{"schemaVersion": "1.0", "files": {}}', 'such as StrykerJS'],
    ["verify's", verifyJson(replaysOf([])), 'a report of `verify`'],
    [
      "harden's",
      '{"testbite": {}, "files": [], "funnel": {}}',
      'of `harden`, and `report` reads only those of `check`',
    ],
    ["hunt's", '{"testbite": {}, "files": [], "funnel": {}, "units": []}', 'a report of `hunt`,'],
    ['newer', json.replace('"formatVersion": 1', '"formatVersion": 2'), 'format version 2'],
    ['out of range', json.replaceAll('"line": 2', '"line": 99'), 'lies outside that file'],
  ] as const)('is refused when it is %s', async ([, content, cause]) => {
    expect((await refusal(() => reportOn(content))).cause).toContain(cause);
  });
});

describe('a shard', () => {
  test('says that it is a part, shows no score and decides no gate', () => {
    const shard = cut(run(), 2);
    expect(textOf(shard)).toContain('only a part of the run: shard 2 of 2, with 5 of its 11 mutants.');
    expect(textOf(shard)).toContain('Mutation score  not known until the shards are joined');
    expect(textOf(shard).match(/^Gate \w+/gm)).toEqual(Array(3).fill('Gate deferred'));
    expect(assess(shard, EVERY_GATE).exitCode).toBe(0);
    expect(JSON.parse(checkJson(shard, '.')).testbite.score).toBeNull();
  });
});

describe('a join', () => {
  test.for([1, 2, 3, 20])('of %i shards, in any order, equals the whole run', async (count) => {
    const shards = Array.from({ length: count }, (_, at) => cut(run(), count - at, { count }));
    expect(shown((await reportOn(...shards)).result)).toEqual(shown(run()));
  });

  test('takes checkouts with other line endings', async () => {
    const { result } = await reportOn(cut(run(), 1), cut(run(TEXT.replaceAll('\n', '\r\n')), 2));
    expect(shown(result)).toEqual(shown(run()));
  });

  test('is partial when a shard stopped, even before the split', async () => {
    const early = run(TEXT, { stopped: 'interrupted' });
    early.files = [{ ...early.files[0]!, coverage: undefined }];
    for (const judged of early.files[0]!.mutants) judged.verdict = { status: 'Pending', reason: 'stopped' };
    const first = cutShard(early, () => true, { index: 1, count: 2, code: CODE, gates: {} });

    const { result } = await reportOn(first, cut(run(), 2));
    expect(result).toMatchObject({ stopped: 'interrupted', notes: ['Slow.', expect.stringContaining('1/2 stopped')] });
    expect(assess(result, EVERY_GATE)).toMatchObject({
      exitCode: 3,
      summary: { counts: { Pending: 4, Killed: 2, Timeout: 1, Ignored: 1 }, lineCoverage: { part: 2, whole: 3 } },
    });
  });

  test('says so when machines saw the tests run different code', async () => {
    const other = run();
    other.files[1]!.mutants.pop();
    other.files[0]!.coverage = { covered: [1, 2, 4], uncovered: [] };
    const { result } = await reportOn(cut(other, 2), cut(run(), 1));
    expect(result.notes.join('\n')).toMatch(/ran different code.*\n.*different line coverage/);
    expect(result.files.map(({ coverage }) => coverage)).toEqual(run().files.map(({ coverage }) => coverage));
  });

  test("applies the strictest of the shards' gates, unless a flag says otherwise", async () => {
    const { deferredGates } = await reportOn(
      cut(run(), 1, { gates: { failUnder: 70, minCoverage: 50 } }),
      cut(run(), 2, { gates: { failUnder: 80, failOnSurvivors: true } }),
    );
    expect(deferredGates).toEqual({ failUnder: 80, minCoverage: 50, failOnSurvivors: true });
    expect(chooseGates({ minCoverage: 0 }, deferredGates!)).toMatchObject({ failUnder: 80, minCoverage: 0 });
  });

  test('adds up the counts in notes, and keeps their order', () => {
    const slow = 'ran the whole test command, which is slow, because of a port.';
    expect(joinNotes([['Last.'], [`1 mutant ${slow}`, 'Last.'], ['First.', `2 mutants ${slow}`, 'Last.']])).toEqual([
      'First.',
      `3 mutants ${slow}`,
      'Last.',
    ]);
  });

  const fewer = run();
  fewer.files[0]!.mutants.pop();
  const lossy = cut(run(), 2);
  lossy.files[0]!.mutants.pop();
  test.for<[string, (CheckResult | string)[], RegExp]>([
    ['a missing shard', [], /^Shard 2\/2 is missing/],
    ['a repeated shard', [cut(run(), 1), cut(run(), 2)], /1\/2 is given twice/],
    ['a whole run', [run()], /2.json is the report of a whole run/],
    ['another N', [cut(run(), 2, { count: 3 })], /different splits[^]*1\/2[^]*2\/3/],
    ['another version', [checkJson(cut(run(), 2), '.', '9.9.9')], /versions of testbite[^]*9\.9\.9/],
    ['another folder', [checkJson(cut(run(), 2), 'app')], /different folders/],
    ['other code', [cut(run(), 2, { code: { hash: 'f00', uncommitted: ['t.ts'] } })], /code[^]*abc123[^]*t\.ts/],
    ['another source', [cut(run(`${TEXT}\n`), 2)], /different code: __proto__ differs/],
    ['another scope', [cut(run(TEXT, { scope: 'src' }), 2)], /different scopes/],
    ['other tests', [cut(run(TEXT, { testChoice: {} }), 2)], /different tests[^]*--tests "test"/],
    ['another sample', [cut(run(), 2, { maxMutants: 3 })], /--max-mutants 3/],
    ['other mutants', [cut(fewer, 2)], /different sets of mutants/],
    ['a shard that lost a mutant', [lossy], /8 mutants in scope, but its shards hold 7/],
    ['a shard past the last', [cut(run(), 3)], /no higher than the count/],
  ])('refuses %s', async ([, others, cause]) => {
    expect((await refusal(() => reportOn(cut(run(), 1), ...others))).cause).toMatch(cause);
  });

  test('names only the first few of many missing shards', async () => {
    const { cause } = await refusal(() => reportOn(cut(run(), 2, { count: 999_999_999 })));
    expect(cause).toMatch(/^Shards 1\/999999999, 3\/.* and 999999988 more are missing/);
  });
});
