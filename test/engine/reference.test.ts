import { describe, expect, test } from 'vitest';
import { isUnsure } from '../../src/core/run.ts';
import { Reference } from '../../src/engine/reference.ts';
import { MAIN, manyNames } from './simulated/code.ts';
import { copies, judge, open, refusalOf, signal, times } from './simulated/job.ts';
import {
  checks,
  fails,
  passes,
  reporting,
  runs,
  type Test,
  type TestFiles,
  unluckyAt,
  upon,
} from './simulated/tests.ts';

const SLOW = 'Each mutant runs the whole test command, which is slow, because';

describe('with no fast runner', () => {
  const fast = 'it is odd';

  test.for([fast, { refusal: fast }])(
    'the command judges each mutant, and the unreached at once: %j',
    async (manner) => {
      const job = await judge({ code: 'a b c d', fast: manner, tests: { x: { one: checks('a'), two: runs('b') } } });
      expect(job.verdicts).toEqual({
        a: 'Killed by x > one (reference)',
        b: 'Survived (reference)',
        c: 'NoCoverage (reference)',
        d: 'NoCoverage (reference)',
      });
      expect(job.surveyed).toEqual(['command unmutated', 'command record coverage']);
      expect(job.runs).toEqual(['command edit c+d patient', 'command edit a', 'command edit b']);
      expect(job.runners.plans.map(({ bail }) => bail)).toEqual([false, false, true, true, true]);
      expect(job.notes).toEqual([`${SLOW} it is odd.`]);
      expect(job.stages[1]).toEqual({
        kind: 'stage',
        title: 'Running the plain test command, because it is odd',
        mayQuote: true,
      });
      await job.engine.rest();
      await job.engine.close();
      expect([...job.runners.awake]).toEqual([]);
    },
  );

  test('code that the command only reads is judged', async () => {
    const job = await judge({ code: 'a b', fast, tests: { x: { one: (t) => t.loads('a') } } });
    expect(job.verdicts).toEqual({ a: 'Killed by x > one (reference)', b: 'NoCoverage (reference)' });
    expect(job.runs).toEqual(['command edit a+b patient', 'command edit a', 'command edit b']);
  });

  test('coverage stays unknown when instrumented code fails twice', async () => {
    const job = await judge({ fast, tests: { x: { one: (t) => t.isInstrumented } } });
    expect(job.surveyed).toEqual(['command unmutated', ...times(2, 'command record coverage')]);
    expect([job.verdicts.a, job.runs]).toEqual(['Survived (reference)', ['command edit a']]);
    expect(job.notes[1]).toBe(
      'Coverage could not be measured, so mutants that no test reaches are listed as survivors.',
    );
  });

  test('coverage is known when it fails only once', async () => {
    const job = await judge({ fast, tests: { x: { one: unluckyAt([2]) } } });
    expect(job.verdicts.a).toBe('NoCoverage (reference)');
  });

  test('a mutant of which the command is unsure has no verdict', async () => {
    const job = await judge({ fast, tests: { x: { one: (t) => t.runs('a') && { unsure: 'fewer tests ran' } } } });
    expect(job.verdicts.a).toBe('RuntimeError: fewer tests ran');
  });

  test('being unsure with no mutant is a bug', async () => {
    await expect(judge({ fast, tests: { x: { one: () => ({ unsure: 'why' }) } } })).rejects.toThrow(
      'The reference runner was unsure with no mutant: why',
    );
  });
});

describe('the command takes over from the fast runner', () => {
  test('for code in the set-up and the teardown, once the fast runner is at rest', async () => {
    let awake: string[] = [];
    const one: Test = (t) => {
      awake = [...job.runners.awake];
      return t.runs('a', 'inSetup') || void t.runs('c');
    };
    const job = await open({ code: 'a b c', fast: { teardown: ['b'], notes: ['Warm.'] }, tests: { x: { one } } });
    await job.engine.survey(new Set());
    const statuses: string[] = [];
    await job.engine.judge(job.mutants, ({ id }, { status }) => void statuses.push(`${id} ${status}`));
    expect(statuses).toEqual(['c Survived', 'a Killed', 'b Survived']);
    expect(job.runners.log.slice(1)).toEqual(['x switch c', 'command unmutated', 'command edit a', 'command edit b']);
    expect(awake).toEqual(['reference 1']);
    expect([...new Set(job.engine.notes)]).toEqual([
      'Warm.',
      "2 mutants ran the whole test command, which is slow, because the code runs in the test runner's config or global set-up.",
    ]);
  });

  test('for mutants of which it is unsure, and counts them by reason', async () => {
    const one: Test = (t) => {
      const name = ['a', 'b', 'c', 'd'].find((each) => t.runs(each));
      return name !== undefined && t.isFast && { unsure: name === 'a' ? 'of this' : 'of that' };
    };
    const job = await judge({ code: 'a b c d', tests: { x: { one }, y: { two: checks('d') } } });
    expect(job.verdicts).toMatchObject({ a: 'Survived (reference)', d: 'Killed by y > two' });
    expect(job.notes).toEqual([
      '1 mutant ran the whole test command, which is slow, because of this.',
      '2 mutants ran the whole test command, which is slow, because of that.',
    ]);
  });

  const changes = upon(checks('a'), (t) => t.run.altered.push('data'));
  const always = reporting({ altered: ['data'] }, runs('a'));
  test.for<[string, TestFiles, boolean]>([
    ['only with the mutant', { x: { changes }, y: { passes } }, true],
    ['only with the mutant, and there is no other test file', { x: { changes } }, false],
    [
      'always, and another test file reads it',
      { x: { always }, y: { two: reporting({ inputs: ['data'] }) }, z: {} },
      true,
    ],
    ['always, and no other test file reads it', { x: { always }, y: { passes } }, false],
  ])('for a survivor whose tests change a file %s', async ([, tests, isSlow]) => {
    const job = await judge({ tests });
    expect(job.verdicts.a).toBe(isSlow ? 'Survived (reference)' : 'Survived');
    expect(job.notes).toEqual(
      isSlow
        ? [
            '1 mutant ran the whole test command, which is slow, because a mutant changes data, which other tests may read.',
          ]
        : [],
    );
  });

  test('for what a file reaches that fails only there, unless another file kills it', async () => {
    const one: Test = (t) => t.isFast || checks('a', 'b')(t);
    const job = await judge({ code: 'a b c', tests: { x: { one }, y: { two: checks('b') } } });
    expect(job.verdicts).toEqual({ a: 'Killed by x > one (reference)', b: 'Killed by y > two', c: 'NoCoverage' });
    expect(job.notes).toEqual([
      '1 mutant ran the whole test command, which is slow, because x fails in the fast runner.',
    ]);
    expect(job.setAside).toEqual([]);
    expect(job.surveyed.slice(-3)).toEqual([
      'x record coverage plain fresh',
      'command unmutated',
      'command record coverage',
    ]);
  });

  test('for all, when it finds no test', async () => {
    const one = upon(
      (t) => t.isFast,
      (t) => (t.run.testCount = 0),
    );
    const job = await judge({ tests: { x: { one } } });
    expect(job.notes).toEqual([`${SLOW} the fast runner found no test.`]);
    expect([...job.runners.awake]).toEqual(['reference 1']);
  });

  test.for([
    ['one reason stops the first few, and the rest are not tried', (): string => 'no worker starts', 3],
    ['each has a reason of its own, and all are tried', (file: string): string => `${file} is odd`, 6],
  ] as const)('for all, when it is unsure of test files: %s', async ([, reasonFor, count]) => {
    const one: Test = (t) => t.isFast && { unsure: reasonFor(t.plan.group.id) };
    const job = await judge({ tests: Object.fromEntries(manyNames(6).map((file) => [file, { one }])) });
    expect(job.notes).toEqual([`${SLOW} ${reasonFor('m0')}.`]);
    expect(new Set(job.surveyed.flatMap((run) => run.match(/^m\d/) ?? [])).size).toBe(count);
  });
});

describe('a file that passes only on plain source', () => {
  test.for<[string, Test]>([
    ['fails', (t) => t.loads('a') || t.isInstrumented],
    ['leaves the runner unsure', (t) => t.loads('a') || (t.isInstrumented && { unsure: 'odd' })],
    ['starts processes', reporting({ inputs: 'unknown' }, (t) => t.isInstrumented || t.loads('a'))],
  ])('gets plain edits of all that it may reach, when it otherwise %s', async ([, one]) => {
    const job = await judge({ tests: { x: { one } } });
    expect(job.surveyed).toEqual(['x record coverage', 'x record coverage fresh', 'x record coverage plain fresh']);
    expect([job.verdicts.a, job.runs]).toEqual(['Killed by x > one', ['x edit a', 'x unmutated plain']]);
  });

  test('gets no mutant of a file that it does not load', async () => {
    const code = { a: { file: MAIN }, b: { file: 'src/other.js' } };
    const job = await judge({ code, tests: { x: { one: (t) => t.runs('a') || t.isInstrumented } } });
    expect(job.verdicts).toEqual({ a: 'Killed by x > one', b: 'NoCoverage' });
    expect(job.runs).not.toContain('x edit b');
  });
});

describe('nothing is judged', () => {
  const RED = 'before any mutation, so they cannot judge a mutant.';
  const FIX = 'Fix or skip those tests, then run testbite again. To see them fail: npm test';
  const plain = { fast: 'none', reference: { cannotSkip: true } };

  test('when no test runs', async () => {
    expect(await refusalOf(judge({ tests: { x: {} } }))).toEqual({
      cause: 'No test ran: `npm test` found none, or skipped them all.',
      remedy: 'Add a test, or choose the tests with --tests PATH or --test-command "…".',
      exitCode: 3,
      kind: 'no-tests',
    });
  });

  test.for<[Test, string]>([
    [() => ({ message: 'first\nsecond' }), `The tests fail ${RED}\n  x > one: first`],
    [() => ({ test: { file: 'x', name: '' } }), `The tests fail ${RED}\n  x: wrong`],
    [() => ({ test: undefined, message: 'first\nsecond' }), `The tests fail ${RED}\n  first\n  second`],
    [() => 'timed-out', `The tests do not finish ${RED}`],
  ])('when a command that cannot pass over a test is red: %#', async ([one, cause]) => {
    const problem = await refusalOf(judge({ ...plain, tests: { x: { one } } }));
    expect(problem).toEqual({ cause, remedy: FIX, exitCode: 3, kind: 'broken' });
  });

  test.for([
    [20, '  x > m19: wrong'],
    [23, '  and 3 more'],
  ] as const)('and of %i red tests, the first 20 are named', async ([count, last]) => {
    const x = Object.fromEntries(manyNames(count).map((name) => [name, fails]));
    const { cause } = await refusalOf(judge({ ...plain, tests: { x } }));
    expect(cause.split('\n').slice(20)).toEqual([...new Set(['  x > m19: wrong', last])]);
  });

  test('when a build fails', async () => {
    const one: Test = () => ({ kind: 'build', test: undefined, message: 'tsc failed' });
    expect(await refusalOf(judge({ fast: 'none', tests: { x: { one } } }))).toMatchObject({
      cause: 'A step before the tests fails with no mutant.\n  tsc failed',
      remedy: 'Make that step pass, or leave it out with --test-command "…".',
      kind: 'broken',
    });
  });

  test.for(['build', 'assertion'] as const)('when a write outside the copy is behind a failed %s', async (kind) => {
    const one = reporting({ blocked: ['/var/a', '/var/b'] }, () => ({ kind }));
    expect(await refusalOf(judge({ tests: { x: { one, two: passes } } }))).toEqual({
      cause: `The tests fail ${RED}\n  x > one: wrong\nThey were stopped from writing outside their private copy:\n  /var/a\n  /var/b`,
      remedy: expect.stringContaining('"sandbox.allow"'),
      exitCode: 3,
    });
  });
});

test('a replay takes a command that is green without the tests that the report names, and no other', async () => {
  const { suites } = await open({ tests: { x: { red: fails, one: checks('a') } } });
  expect((await refusalOf(Reference.open(suites, copies, signal))).cause).toContain('x > red: wrong');
  const reference = await Reference.open(suites, copies, signal, [{ file: 'x', name: 'red' }]);
  const made = [await reference.run(), await reference.run(new Map([[MAIN, 'a!']]))];
  expect(made.map((run) => isUnsure(run) || run.end)).toEqual(['passed', 'failed']);
});
