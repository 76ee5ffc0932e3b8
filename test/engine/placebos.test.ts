import { describe, expect, test } from 'vitest';
import type { Suspicion } from '../../src/core/placebo.ts';
import type { Failure } from '../../src/core/run.ts';
import type { Inquiry } from '../../src/engine/placebos/search.ts';
import { MAIN, manyNames } from './simulated/code.ts';
import { judge, placebosOf, type Project } from './simulated/job.ts';
import { checks, passes, runs, suspected, type Test, touching, upon } from './simulated/tests.ts';

const sound = checks('a', 'b');
const idle = suspected(runs('a'));
const NAMED = ['x:2 idle: it has no assertion'];

async function seek(project: Project, inquiry?: Partial<Inquiry>): ReturnType<typeof placebosOf> {
  return placebosOf(await judge({ code: 'a b', ...project }), inquiry);
}

test('a suspect runs alone against the mutants that it reaches, and is named if it notices none', async () => {
  const job = await judge({ code: 'a b', tests: { x: { sound, idle } } });
  expect(await placebosOf(job)).toEqual({
    placebos: NAMED,
    gaps: [],
    runs: ['x record tests only x', 'x unmutated only idle', 'x switch a only idle'],
  });
  expect(job.stages.at(-1)).toEqual({ kind: 'stage', title: 'Trying the tests that may be placebos' });
  expect(job.runners.plans.at(-1)).toMatchObject({ bail: false, mutant: { reach: [1] }, limits: { memoryMb: 750 } });
});

test.for<[string, Project, string[]]>([
  ['no test is a suspect', { tests: { x: { sound } } }, []],
  ['its file reaches no mutant', { tests: { x: { sound }, y: { idle: suspected(passes) } } }, []],
  ['it is known to reach none', { tests: { x: { sound, idle: suspected(passes) } }, changedTests: ['x'] }, []],
  ['it turns out to reach none', { tests: { x: { sound, idle: suspected(passes) } } }, ['x record tests only x']],
  ['it has killed one', { tests: { x: { idle: suspected(sound) } } }, ['x record tests only x']],
])('nothing is named or tried when %s', async ([, project, made]) => {
  expect(await seek(project)).toEqual({ placebos: [], gaps: [], runs: made });
});

test('a survivor needs no run', async () => {
  const tests = { x: { passes, idle } };
  expect(await seek({ tests, changedTests: ['x'] })).toEqual({ placebos: NAMED, gaps: [], runs: [] });
});

test("a mutant with no verdict, such as another shard's, is put to it", async () => {
  const found = await seek({ tests: { x: { passes, idle } } }, { verdicts: new Map() });
  expect([found.placebos, found.runs.at(-1)]).toEqual([NAMED, 'x switch a only idle']);
});

test('a suspect that is cleared faces no more mutants, and its neighbour goes on', async () => {
  const found = await seek({
    code: 'a b c',
    tests: { x: { sound: checks('a', 'b', 'c'), idle, good: suspected(checks('b', 'c')) } },
  });
  expect(found.placebos).toEqual(NAMED);
  expect(found.runs.slice(2)).toEqual(['x switch a only idle+good', 'x switch b only idle+good']);
});

test('each suspect faces 16 mutants, of which 4 at least are its own', async () => {
  const names = manyNames(40);
  const x = { sound: checks(...names), idle: suspected(runs(...names.slice(0, 20))), wide: suspected(runs(...names)) };
  const found = await seek({ code: names.join(' '), tests: { x } });
  expect(found.runs.filter((run) => run.includes('switch'))).toHaveLength(20);
  expect(found.placebos).toHaveLength(2);
});

test.for<[string, Project, string]>([
  [
    'those before it',
    {
      tests: {
        x: {
          sound: (t) => t.state.add('set').size > 0 && sound(t),
          idle: suspected((t) => idle(t) || !t.state.has('set')),
        },
      },
      fast: { startsClean: true },
    },
    'x switch a only x',
  ],
  [
    'its name is another in each run',
    {
      tests: {
        x: {
          sound,
          idle: suspected(
            upon(
              (t) => idle(t) || !!t.plan.only?.[0]?.name,
              (t) => (t.run.testCount = 0),
            ),
          ),
        },
      },
    },
    'x switch a only x',
  ],
  [
    'another file',
    {
      tests: {
        w: { sound: (t) => t.state.add('set').size > 0 && sound(t) },
        x: { passes, idle: suspected((t) => idle(t) || !t.state.has('set')) },
      },
      fast: { startsClean: true, isOneGroup: true },
    },
    'all switch a only w+x',
  ],
])('a suspect runs with other tests when it needs %s', async ([, project, last]) => {
  const found = await seek(project);
  expect([found.placebos, found.runs.at(-1)]).toEqual([NAMED, last]);
});

test.for([false, true])(
  'a mutant that no switch can make is put to it as an edit (clean start: %s)',
  async (startsClean) => {
    const code = { a: { switchable: false }, b: { file: 'src/other.js' } };
    const job = await judge({ code, fast: { startsClean }, tests: { x: { sound, good: suspected(checks('a')) } } });
    const found = await placebosOf(job);
    expect([found.placebos, found.runs.at(-1)]).toEqual([[], 'x edit a only good']);
    expect(job.runners.plans.at(-1)!.overlay.size).toBe(startsClean ? 1 : 2);
  },
);

test('an arrow function is reached by the tests that run its lines', async () => {
  const job = await judge({
    code: { a: { operator: 'ArrowFunction' }, b: {} },
    tests: { x: { sound, idle: suspected(runs('b')) } },
  });
  const [arrow] = job.mutants;
  expect((await placebosOf(job, { inScope: [arrow!] })).placebos).toEqual([]);
  arrow!.span.end = 3;
  expect(
    (await placebosOf(job, { inScope: [arrow!], verdicts: new Map([[arrow!, { status: 'Survived', judgedBy: '' }]]) }))
      .placebos,
  ).toEqual(NAMED);
});

test('tests that share a database run unmutated after the trial', async () => {
  const found = await seek({ tests: { x: { sound: touching('shared', sound), idle } } });
  expect(found.runs.slice(-2)).toEqual(['x switch a only idle', 'x unmutated only x']);
});

test.for([
  [['x'], ['x']],
  [['helper'], ['x', 'y']],
  [
    ['x', 'helper'],
    ['x', 'y'],
  ],
  [[], []],
])('code that the changed tests %j brought in counts for the files %j', async ([changedTests, named]) => {
  const job = await judge({ tests: { x: { idle }, y: { idle } } });
  const found = await placebosOf(job, { inScope: [], viaTests: job.mutants, changedTests });
  expect(found.placebos.map((line) => line[0])).toEqual(named);
});

test('namesakes are told apart by the line that the runner gives for a failure', async () => {
  const job = await judge({ tests: { x: { sound: (t) => t.runs('a') && { line: 1 }, idle } }, changedTests: ['x'] });
  for (const run of job.survey.baselines[0]!.coverage!.byTest!) run.name = 'sound';
  const declared = [undefined, idle.suspicion].map((suspicion, at) => ({
    name: 'sound',
    pattern: '^sound$',
    lines: { first: at + 1, last: at + 1 },
    suspicion,
  }));
  const found = await placebosOf(job, { read: () => Promise.resolve(declared) });
  expect([found.placebos, job.runners.plans.at(-1)!.record]).toEqual([['x:2 sound: it has no assertion'], 'tests']);
});

test('where files share a process, only those are read whose own tests reach the scope', async () => {
  const asked: unknown[] = [];
  const project = { fast: { isOneGroup: true }, changedTests: ['y'], tests: { x: { sound, idle }, y: { passes } } };
  await seek(project, { read: (...question) => Promise.resolve(void asked.push(question)) });
  expect(asked).toEqual([['x', ['sound', 'idle']]]);
});

describe('a failure under a mutant', () => {
  const crash = { kind: 'throw', message: 'no' } as const;
  const hook = (name: string): Partial<Failure> => ({ kind: 'hook', test: { file: 'x', name }, message: 'expect(a)' });
  const late = { flaw: 'unawaited' } as const;

  test.for<[string, Partial<Failure>, Partial<Suspicion>?]>([
    ['an assertion', {}],
    ['an AssertionError', { ...crash, error: 'AssertionError' }],
    ["Python's assertion", { ...crash, message: 'AssertionError: 1 != 2' }],
    ["pytest's failure", { ...crash, message: 'Failed: DID NOT RAISE' }],
    ["Jest's assertion", { ...crash, message: 'expect(received).toBe(expected)' }],
    ['an assertion in its hook', hook('cart > "after each" hook for "idle"')],
    ['an error that a test file throws', { ...crash, origin: 'helper' }],
    [
      'an error that the code throws on purpose, if it may rely on that',
      { ...crash, origin: MAIN },
      { mayRelyOnThrow: true },
    ],
    [
      'an error from a library, if it cannot be read in full',
      { ...crash, origin: 'src/library' },
      { isUncertain: true },
    ],
    ['a late assertion that names no test', { ...crash, test: undefined }, late],
  ])('clears a suspect when it is %s', async ([, failure, suspicion]) => {
    const found = await seek({
      tests: { x: { sound, 'cart > idle': suspected((t) => t.runs('a') && failure, suspicion) } },
    });
    expect([found.placebos, found.gaps]).toEqual([[], []]);
  });

  test.for<[string, Partial<Failure>, Partial<Suspicion>?]>([
    ['a crash', crash],
    ['a message that only mentions an assertion', { ...crash, message: 'no expect(x)' }],
    ['an `assert` in the code', { origin: MAIN }],
    ['an error from a library', { ...crash, origin: 'src/library' }],
    ['an accident in a test file', { ...crash, error: 'TypeError', origin: 'helper' }],
    ["one of Python's accidents", { ...crash, message: 'KeyError: 1' }, { mayRelyOnThrow: true }],
    ['a timeout', { ...crash, message: 'Test timed out' }, { mayRelyOnThrow: true }],
    ["an assertion in another test's hook", hook('"after each" hook for "sound"')],
    ['an assertion of a test that is named like its hook', { ...hook('waits for "idle"'), kind: 'assertion' }],
    ['an assertion of its namesake in another file', { test: { file: 'y', name: 'idle' } }],
    ['an assertion that names no test', { test: undefined }],
    ['its own crash, though it may assert late', crash, late],
    ['a file that does not load, though it may assert late', { kind: 'load', test: undefined }, late],
    ['a hook, though it may assert late', { kind: 'hook', test: undefined }, late],
  ])('does not clear a suspect when it is %s', async ([, failure, suspicion]) => {
    const found = await seek({ tests: { x: { sound, idle: suspected((t) => t.runs('a') && failure, suspicion) } } });
    expect(found.placebos).toEqual([expect.stringMatching(/^x:2 idle: /)]);
  });

  test('that comes late clears only the suspect that ran alone', async () => {
    const asserts = suspected((t) => t.runs('a') && { test: undefined }, late);
    const found = await seek({ tests: { x: { asserts, idle, silent: suspected(runs('a'), late) } } });
    expect(found.placebos).toEqual([...NAMED, 'x:3 silent: its assertion is never awaited']);
    expect(found.runs.filter((run) => run.includes('switch'))).toEqual(
      ['idle', 'asserts', 'silent'].map((name) => `x switch a only ${name}`),
    );
  });
});

describe('a gap is reported', () => {
  const UNTOLD = 'x holds a suspect, and the runner cannot tell what each of its tests runs';
  const UNTRIED = 'no mutant could be put to x > idle';
  const when = (outcome: ReturnType<Test>): Test => suspected((t) => t.runs('a') && outcome);
  const uncertain = suspected((t) => t.runs('a') && { kind: 'throw', origin: MAIN }, { isUncertain: true });

  test.for<[string, Project, string]>([
    ['the runner does not tell of single tests', { tests: { x: { sound, idle } }, fast: { hidesTests: true } }, UNTOLD],
    [
      'the file passes only on plain source',
      { tests: { x: { one: (t) => t.isInstrumented, idle: suspected(passes) } } },
      UNTOLD,
    ],
    ['the suspect hangs in its trial', { tests: { x: { sound, idle: when('stalled') } } }, UNTRIED],
    ['the runner is unsure of its trial', { tests: { x: { sound, idle: when({ unsure: 'odd' }) } } }, UNTRIED],
    [
      'it cannot be read in full',
      { tests: { x: { sound, idle: uncertain } } },
      'x > idle was not seen to notice a mutant, and its checks cannot be read',
    ],
  ])('when %s', async ([, project, gap]) => {
    expect(await seek(project)).toMatchObject({ placebos: [], gaps: [gap] });
  });

  test.for<Test>([
    (t) => t.runs('a') && 'stalled',
    (t) => t.runs('a') && { kind: 'build' },
    upon(checks('a'), (t) => t.run.blocked.push('/etc')),
  ])('when its only mutant would show nothing: %#', async (one) => {
    expect(await seek({ tests: { x: { one, idle } } })).toEqual({
      placebos: [],
      gaps: [UNTRIED],
      runs: ['x record tests only x'],
    });
  });

  test('when a file cannot be parsed', async () => {
    const found = await seek({ tests: { x: { sound } } }, { read: () => Promise.resolve(undefined) });
    expect(found.gaps).toEqual(['x cannot be parsed']);
  });

  test.for<[Test, string | undefined, string[]]>([
    [runs('a'), 'a doubt', ['a doubt']],
    [runs('a'), undefined, []],
    [passes, 'a doubt', []],
  ])('under the command, only when it runs the scope and reading leaves a doubt: %#', async ([one, doubt, gaps]) => {
    const found = await seek({ fast: 'none', tests: { x: { one } } }, { doubtUnseen: () => Promise.resolve(doubt) });
    expect(found).toEqual({ placebos: [], gaps, runs: [] });
  });
});
