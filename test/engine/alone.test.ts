import { describe, expect, test } from 'vitest';
import { judge, times } from './simulated/job.ts';
import { checks, passes, reporting, type Test, touching, unluckyAt, upon } from './simulated/tests.ts';

const fast = { isOneGroup: true };
const lasting = (durationMs: number): Test => reporting({ durationMs });
const inLongSuite = (one: Test, code = 'a', first: Test = passes) =>
  judge({ code, fast, tests: { x: { slow: lasting(400), first }, y: { one } } });
const [ALONE, CONTROL] = ['all switch a only one', 'all unmutated only one'];
const THE_LONG_WAY = ['all unmutated', ...times(3, 'all switch a patient')];

describe('in a long suite, a failure that may be chance', () => {
  test('is looked into with its test alone', async () => {
    const job = await inLongSuite(touching('variable', checks('a')));
    expect(job.verdicts).toEqual({ a: 'Killed by y > one' });
    expect(job.runs).toEqual(['all switch a', ALONE, CONTROL, ALONE, ALONE]);
    expect(job.runners.plans.slice(-4).map(({ isLean }) => isLean)).toEqual([true, true, true, true]);
  });

  test('earns the suite no trust by passing there', async () => {
    const code = 'b c d e f g a';
    const job = await inLongSuite(touching('variable', checks(...code.split(' '))), code);
    expect(job.runs.slice(-4)).toEqual([ALONE, CONTROL, ALONE, ALONE]);
  });

  test.for<[string, Test, string[]]>([
    ['passes alone', (t) => t.runs('a') && !t.plan.only, [ALONE]],
    ['fails alone with no mutant too', (t) => t.runs('a') || !!t.plan.only, [ALONE, CONTROL]],
    [
      'has that name only with the mutant',
      (t) => t.runs('a') || (t.plan.only && reporting({ testCount: 0 })(t)),
      [ALONE, CONTROL],
    ],
    ['fails alone in another way', (t) => t.runs('a') && { message: t.plan.only ? 'other' : 'wrong' }, [ALONE]],
    ['cannot be run alone', (t) => (t.plan.only ? { unsure: 'no' } : t.runs('a')), [ALONE]],
    ['reaches outside alone', (t) => (t.plan.only ? touching('outside', checks('a'))(t) : t.runs('a')), [ALONE]],
    ['is blocked alone', (t) => (t.plan.only ? reporting({ blocked: ['/x'] }, checks('a'))(t) : t.runs('a')), [ALONE]],
  ])('goes the long way, with one repeat more, when its test %s', async ([, one, tried]) => {
    const job = await inLongSuite(touching('variable', one));
    expect([job.verdicts, job.setAside]).toEqual([{ a: 'Killed by y > one' }, []]);
    expect(job.runs).toEqual(['all switch a', ...tried, ...THE_LONG_WAY]);
  });

  // The first run is the survey's, and the fourth the control.
  test.for([[[2, 3, 5]], [[2, 3, 6]]])('kills nothing unless it comes back every time: %j', async ([runs]) => {
    const job = await inLongSuite(unluckyAt(runs!, (t) => void t.runs('a')));
    expect(job.verdicts).toEqual({ a: 'Survived' });
  });

  test('is no longer tried alone where that keeps failing', async () => {
    const needsOthers: Test = (t) => checks('a', 'b', 'c')(t) || !!t.plan.only;
    const job = await inLongSuite(touching('variable', needsOthers), 'a b c');
    expect(job.runs.filter((run) => /switch . only/.test(run))).toEqual([ALONE, 'all switch b only one']);
  });

  test('is not tried alone when it names no test', async () => {
    const job = await inLongSuite(touching('variable', (t) => t.runs('a') && { test: undefined }));
    expect(job.runs.filter((run) => run.includes('only'))).toEqual([]);
  });

  test('vouches for no earlier kill', async () => {
    // Mutant a leaves state that fails the first test, which would then seem to kill b.
    const spoils = upon(checks('a'), (t) => t.state.add('spoiled'));
    const first: Test = (t) => (t.runs('b'), t.runs('z') || t.state.has('spoiled') || spoils(t) || t.runs('a'));
    const one = upon(checks('c'), (t) => (t.run.contact = 'variable'));
    const job = await inLongSuite(
      (t) => one(t) || t.runs('c'),
      'z a b c',
      (t) => !t.runs('c') && first(t),
    );
    expect(job.verdicts).toMatchObject({ a: 'Killed by x > first', b: 'Survived', c: 'Killed by y > one' });
  });
});

test.for<[string, Parameters<typeof judge>[0]]>([
  ['a quick suite', { fast, tests: { x: { slow: lasting(399) }, y: { one: touching('variable', checks('a')) } } }],
  ['one file', { tests: { x: { slow: lasting(400), one: touching('variable', checks('a')) } } }],
  [
    'a hook',
    {
      fast,
      tests: { x: { slow: lasting(400) }, y: { one: touching('variable', (t) => t.runs('a') && { kind: 'hook' }) } },
    },
  ],
  ['a child process', { fast, tests: { x: { slow: lasting(400) }, y: { one: touching('outside', checks('a')) } } }],
  [
    'a run with a route',
    {
      fast,
      tests: { x: { slow: lasting(400) }, y: { one: reporting({ route: 1, contact: 'variable' }, checks('a')) } },
    },
  ],
])('the failure of %s is not tried alone', async ([, project]) => {
  const job = await judge(project);
  expect(job.verdicts.a).toMatch(/^Killed/);
  expect(job.runs.filter((run) => run.includes('only'))).toEqual([]);
});
