import { describe, expect, test } from 'vitest';
import { lines, MAIN, manyNames } from './simulated/code.ts';
import { judge, times } from './simulated/job.ts';
import { checks, passes, reporting, runs, type Test, touching, upon } from './simulated/tests.ts';

describe('a mutant', () => {
  test('goes only to the files that reach it, until one fails', async () => {
    const job = await judge({
      code: 'a b c',
      tests: { x: { one: checks('a') }, y: { two: runs('a', 'b') }, z: { three: passes } },
    });
    expect(job.verdicts).toEqual({ a: 'Killed by x > one', b: 'Survived', c: 'NoCoverage' });
    expect(job.surveyed).toEqual(['x record coverage', 'y record coverage', 'z record coverage']);
    expect(job.runs).toEqual(['x switch a', 'x unmutated', 'y switch b']);
    expect(job.runners.plans.map(({ bail }) => bail)).toEqual([false, false, false, true, true, true]);
    expect([job.notes, job.setAside]).toEqual([[], []]);
    expect(job.stages).toEqual([{ kind: 'stage', title: 'Running the tests unmutated' }]);
  });

  test('goes first to the file with the most tests of it, and then to the killer of its neighbour', async () => {
    const both = runs('a', 'b', 'c');
    const job = await judge({
      code: { ...lines('a b'), c: { file: 'src/other.js' } },
      tests: { x: { one: checks('a', 'b', 'c') }, y: { two: both, three: both } },
    });
    expect(job.runs.filter((run) => run.includes('switch'))).toEqual([
      'y switch a',
      'x switch a',
      'x switch b',
      'y switch c',
      'x switch c',
    ]);
  });

  test.for([
    ['next to it', '', 'x switch b'],
    ['far from it', 'z'.repeat(4000), 'y switch b'],
  ] as const)('heeds a kill the more, the nearer that is: %s', async ([, between, first]) => {
    const both = runs('a', 'b');
    const tests = { x: { one: checks('a', 'b') }, y: { two: both, three: both } };
    const job = await judge({ code: ['a', between, 'b'].filter(Boolean).join(' '), tests });
    expect(job.runs.find((run) => run.endsWith('switch b'))).toBe(first);
  });

  test('heeds only the last 12 kills', async () => {
    const [early, late] = [manyNames(42).slice(0, 30), manyNames(42).slice(30)];
    const tests = { x: { one: checks(...early, 'a') }, y: { two: checks(...late, 'a') } };
    const job = await judge({ code: [...early, ...late, 'a'].join(' '), tests });
    expect(job.verdicts.a).toBe('Killed by y > two');
  });

  test.for([
    [19, 'y switch a'],
    [21, 'x switch a'],
  ] as const)(
    'goes first to a file that starts processes only if far more of its tests run it: %i',
    async ([count, first]) => {
      const x = Object.fromEntries(manyNames(count).map((name) => [name, touching('outside', checks('a'))]));
      expect((await judge({ tests: { x, y: { one: checks('a') } } })).runs[0]).toBe(first);
    },
  );

  test('that a build rejects is a compile error', async () => {
    const job = await judge({ tests: { x: { one: (t) => t.runs('a') && { kind: 'build', message: 'TS2322' } } } });
    expect(job.verdicts).toEqual({ a: 'CompileError: TS2322' });
  });

  test('that is stopped from writing outside the copy has no verdict, unless another file kills it', async () => {
    const writes: Test = (t) => {
      if (t.runs('a') || t.runs('b')) t.run.blocked = ['/etc/x'];
      return t.run.blocked.length > 0 && 'timed-out';
    };
    const job = await judge({ code: 'a b', tests: { x: { writes }, y: { two: checks('b') } } });
    expect(job.verdicts).toEqual({
      a: 'RuntimeError: it tried to write outside the private copy, and was stopped: /etc/x',
      b: 'Killed by y > two',
    });
    expect(job.runs).toEqual(['x switch a', 'x switch b', 'y switch b', 'y unmutated']);
  });

  test("in a file that tests load from the user's own folder never survives", async () => {
    const bypasses: Test = (t) => void t.coverage.bypassed.push(MAIN);
    const job = await judge({ code: 'a b', tests: { x: { bypasses, one: checks('a'), two: runs('b') } } });
    expect(job.verdicts).toEqual({
      a: 'Killed by x > one',
      b: 'RuntimeError: the tests load this file from your own folder, where testbite makes no edits',
    });
  });
});

describe('an edit on disk', () => {
  test.for<[string, Test]>([
    ['runs in a child process', (t) => t.runs('a', 'onDisk')],
    ['is in a file that is read as text', (t) => t.coverage.read.push(MAIN) > 0 && t.loads('a')],
  ])('is made for code that %s', async ([, one]) => {
    const job = await judge({ tests: { x: { one }, y: { two: passes } } });
    expect([job.verdicts.a, job.runs]).toEqual(['Killed by x > one', ['x edit a', 'x unmutated']]);
  });

  test('waits until all switches are done, and leaves other files instrumented', async () => {
    const job = await judge({
      code: { a: { switchable: false }, b: { file: 'src/other.js' } },
      tests: { x: { one: runs('a', 'b') } },
    });
    expect(job.runs).toEqual(['x switch b', 'x edit a']);
    expect(job.verdicts).toEqual({ a: 'Survived', b: 'Survived' });
    const [switched, edited] = job.runners.plans.slice(-2);
    expect([switched!.mutant, edited!.mutant]).toEqual([{ site: 3, reach: [3] }, { reach: [1] }]);
    expect([...edited!.overlay.values()]).toEqual(['a!\n', 'b\n// instrumented 1']);
  });

  test('follows the switch where it changes how the file compiles', async () => {
    const one: Test = (t) => runs('a')(t) || t.loads('a');
    const job = await judge({ code: { a: { recompiles: 'import' } }, tests: { x: { one } } });
    expect([job.verdicts.a, job.runs]).toEqual(['Killed by x > one', ['x switch a', 'x edit a', 'x unmutated']]);
  });

  test('that drops an import goes to the files that only load it, once for each import', async () => {
    const job = await judge({
      code: {
        a: { recompiles: 'fs' },
        b: { recompiles: 'fs' },
        c: { recompiles: 'os' },
        d: { recompiles: 'os' },
        e: {},
      },
      tests: {
        x: { one: (t) => void t.loads('a') },
        y: { two: (t) => t.loads('c', 'onDisk') || t.loads('d', 'onDisk') },
        z: { three: passes },
      },
    });
    expect(job.runs.filter((run) => run.includes('edit'))).toEqual([
      'x edit a',
      'y edit a',
      'x edit c',
      'y edit c',
      'y edit d',
    ]);
    expect(Object.values(job.verdicts)).toEqual([...times(3, 'NoCoverage'), ...times(2, 'Killed by y > two')]);
  });

  test('is tried when the runner is unsure of a switch', async () => {
    const one: Test = (t) => t.runs('a') && (t.plan.mutant?.site === undefined || { unsure: 'odd' });
    const job = await judge({ tests: { x: { one } } });
    expect([job.verdicts.a, job.runs]).toEqual(['Killed by x > one', ['x switch a', 'x edit a', 'x unmutated']]);
  });
});

describe('a hang', () => {
  test.for([
    ['timed-out', 'x edit a patient', 'the tests did not finish in time'],
    ['stalled', 'x switch a patient', 'the tests were stuck in a loop or a wait that nothing would end'],
    ['out-of-memory', 'x switch a patient', 'the tests ran out of memory'],
  ] as const)('that is %s has to come back in a patient run', async ([end, second, reason]) => {
    const job = await judge({ tests: { x: { one: (t) => t.runs('a') && end } } });
    expect([job.verdicts.a, job.runs]).toEqual([`Timeout: ${reason}`, ['x switch a', 'x unmutated', second]]);
  });

  test("is given limits that grow with the file's own time", async () => {
    const job = await judge({ tests: { x: { one: reporting({ durationMs: 300 }, (t) => t.runs('a') && 'stalled') } } });
    const [quick, patient] = job.runners.plans.filter(({ mutant }) => mutant).map(({ limits }) => limits);
    expect(quick).toMatchObject({ ms: 1600, memoryMb: 750, perTest: { ms: 200, times: 3 }, stall: { turns: 8000 } });
    expect(patient).toMatchObject({ ms: 16_200, perTest: { ms: 5000, times: 10 }, stall: { ms: 550, turns: 250_000 } });
    expect(patient!.memoryMb).toBeGreaterThanOrEqual(1500);
    expect(patient!.memoryMb).toBeLessThanOrEqual(4096);
  });

  test('that was only slow survives', async () => {
    const job = await judge({ tests: { x: { one: (t) => t.runs('a') && !t.plan.limits.patient && 'timed-out' } } });
    expect([job.verdicts.a, job.runs]).toEqual(['Survived', ['x switch a', 'x unmutated', 'x edit a patient']]);
  });

  test('is decided by the switch where the runner is unsure of the edit', async () => {
    const one: Test = (t) => t.runs('a') && (t.loads('a') ? { unsure: 'odd' } : 'timed-out');
    const job = await judge({ tests: { x: { one } } });
    expect(job.runs.slice(2)).toEqual(['x edit a patient', 'x switch a patient']);
    expect(job.verdicts.a).toBe('Timeout: the tests did not finish in time');
  });

  test.for([
    ['Test timed out in 5000ms.', 5000, 'Survived'],
    ['Timeout of 2000ms exceeded.', 2500, 'Survived'],
    ['test timed out after 30 ms', 40, 'Survived'],
    ['Test timed out in 5000ms.', 4999, 'Killed by x > one'],
  ] as const)(
    'that the runner reports as %j after %i ms is tried as an edit: %s',
    async ([message, durationMs, verdict]) => {
      const one: Test = (t) => t.runs('a') && !t.loads('a') && reporting({ durationMs }, () => ({ message }))(t);
      expect((await judge({ tests: { x: { one } } })).verdicts.a).toBe(verdict);
    },
  );

  test.for([
    [1000, ['x switch b']],
    [Infinity, ['x switch b', 'x unmutated', 'x switch b patient']],
  ] as const)('for want of %d MB gets more at once next time, only if more has helped', async ([needed, later]) => {
    const one: Test = (t) => (t.runs('a') || t.runs('b')) && t.plan.limits.memoryMb < needed && 'out-of-memory';
    const job = await judge({ code: 'a b', tests: { x: { one } } });
    expect(job.runs.slice(3)).toEqual(later);
    expect(job.runners.plans[4]!.limits.memoryMb > 750).toBe(needed === 1000);
  });
});

describe('state that a run leaves in its process', () => {
  const leaks: Test = (t) => {
    const isSpoiled = t.state.has('leak');
    if (t.runs('b')) t.state.add('leak');
    return isSpoiled;
  };

  test('is looked for after the first kill, after every 40, and at the end', async () => {
    const names = manyNames(43);
    const job = await judge({ code: names.join(' '), tests: { x: { one: checks(...names) } } });
    expect(job.runs.flatMap((run, at) => (run === 'x unmutated' ? [at] : []))).toEqual([1, 42, 45]);
    expect(job.told).toEqual(names.map((name) => `${name} Killed by x > one`));
  });

  test('is not looked for where a survivor has passed after the kills', async () => {
    const job = await judge({ code: 'a b c', tests: { x: { one: checks('b'), two: runs('a', 'c') } } });
    expect(job.runs).toEqual(['x switch a', 'x switch b', 'x switch c']);
  });

  test('kills nothing: such kills are judged again in new processes', async () => {
    const job = await judge({ code: 'b c d', tests: { x: { one: runs('c'), leaks, two: checks('d') } } });
    expect(job.told).toEqual([
      'b Survived',
      'c Killed by x > leaks',
      'd Killed by x > leaks',
      'c Pending: the test that killed it also fails with no mutant',
      'd Pending: the test that killed it also fails with no mutant',
      'c Survived',
      'd Killed by x > two',
    ]);
    expect(job.runs.slice(3)).toEqual([
      'x unmutated',
      'x unmutated fresh',
      'x switch c fresh',
      'x switch d fresh',
      'x unmutated fresh',
      'x switch d patient fresh',
    ]);
    expect(job.notes).toEqual([
      'A test passed at first, later failed with no mutant, and got a new process for each run from then on: x > leaks: wrong',
    ]);
  });

  test('kills nothing even if that process ends before it is looked into', async () => {
    const retires = upon(checks('c'), (t) => t.state.add('retire'));
    const job = await judge({ code: 'b c d', tests: { x: { retires, leaks, two: checks('d') } } });
    expect(job.told).toEqual([
      'b Survived',
      'c Killed by x > leaks',
      'd Killed by x > two',
      'c Pending: its kill is yet to be confirmed',
      'c Survived',
    ]);
  });

  test('is not suspected of a kill that a second process repeats', async () => {
    const one: Test = (t) => t.runs('a') && t.state.add('retire').size > 0;
    const job = await judge({ tests: { x: { one } } });
    expect(job.runs).toEqual(['x switch a', 'x unmutated', 'x switch a', 'x unmutated']);
    expect(job.verdicts.a).toBe('Killed by x > one');
  });

  test('that hangs the tests is named by their file', async () => {
    const job = await judge({ code: 'b c', tests: { x: { one: runs('c'), two: (t) => leaks(t) && 'stalled' } } });
    expect(job.verdicts).toEqual({ b: 'Survived', c: 'Survived' });
    expect(job.notes).toEqual([expect.stringMatching(/from then on: x: it did not finish$/)]);
  });
});

describe('a runner that leaves out the tests that do not reach a mutant', () => {
  const fast = { startsClean: true, isOneGroup: true };
  const sees: Test = (t) => t.state.has('left');
  const leaves = upon(checks('c'), (t) => t.state.add('left'));

  test('needs no unmutated run for a kill, and runs all tests once for survivors that no test shares', async () => {
    const job = await judge({
      code: 'a b c',
      fast,
      tests: { x: { one: checks('a'), two: runs('b'), three: runs('c') } },
    });
    expect(job.runs).toEqual(['all switch a', 'all switch b', 'all switch c', 'all edit b+c whole']);
    expect(job.verdicts).toEqual({ a: 'Killed by x > one', b: 'Survived', c: 'Survived' });
  });

  test('gives a lesser mutant to a worker for which the others have nothing left', async () => {
    const own = manyNames(41);
    const tests = { x: { one: checks(...own, 'a'), two: runs('b') } };
    const job = await judge({ code: ['a', ...own, 'b'].join(' '), fast, tests, lesser: ['a'], workers: 2 });
    expect(job.runs.slice(-2)).toEqual(['all switch b whole', 'all switch a']);
    expect(job.runners.overlapping.at(-1)).toBe('all switch a');
  });

  test('finds by halves the survivor whose effect a later test sees', async () => {
    const tests = { x: { one: runs('a'), two: runs('b'), leaves, three: runs('d'), sees } };
    const job = await judge({ code: 'a b c d', fast, tests });
    expect(job.runs.slice(4)).toEqual([
      'all edit a+b+c+d whole',
      'all edit a+b whole',
      'all edit c+d whole',
      'all switch c whole',
      'all switch d whole',
    ]);
    expect(job.verdicts).toEqual({ a: 'Survived', b: 'Survived', c: 'Killed by x > sees', d: 'Survived' });
  });

  test('does not take a run that was stopped from writing for a pass of all', async () => {
    const writes = upon(sees, (t) => t.run.blocked.push('/etc/x'));
    const job = await judge({ code: 'a c', fast, tests: { x: { one: runs('a'), leaves, writes } } });
    expect(job.verdicts).toEqual({ a: 'Survived', c: expect.stringMatching(/^RuntimeError: it tried to write/) });
  });

  test('goes on to the other files that reach a survivor', async () => {
    const tests = { x: { one: runs('a'), two: runs('b') }, y: { three: checks('b') } };
    const job = await judge({ code: 'a b', fast: { startsClean: true }, tests });
    expect(job.runs).toEqual(['x switch a', 'x switch b', 'x edit a+b whole', 'y switch b']);
    expect(job.verdicts).toEqual({ a: 'Survived', b: 'Killed by y > three' });
  });

  test('puts no two survivors together to tests that share a database', async () => {
    const tests = { x: { one: touching('shared', runs('a')), two: touching('shared', runs('b')) } };
    const job = await judge({ code: 'a b', fast, tests });
    expect(job.runs.filter((run) => run.endsWith('whole'))).toEqual(['all switch a whole', 'all switch b whole']);
  });

  test.for([
    [fast, ['b Survived', 'a Killed by x > one']],
    [{}, ['a Killed by x > one', 'b Survived']],
  ] as const)(
    'confirms survivors before it hears mutants outside the score, unlike others: %j',
    async ([manner, told]) => {
      const tests = { x: { one: checks('a'), two: runs('b') } };
      expect((await judge({ code: 'a b', lesser: ['a'], fast: manner, tests })).told).toEqual(told);
    },
  );
});
