import { describe, expect, test } from 'vitest';
import { manyNames } from './simulated/code.ts';
import { judge, refusalOf, times } from './simulated/job.ts';
import { checks, fails, passes, reporting, runs, type Test, touching, unluckyAt, upon } from './simulated/tests.ts';

const LEFT = 'Pending: only tests that are set aside reach it';
const VARIES = 'Pending: a test that reaches it passes only some of the time';

/** It fails at every other run. */
function flipping(test: Test = passes): Test {
  let count = 0;
  return touching('variable', (t) => test(t) || ++count % 2 === 1);
}

describe('a test that always fails', () => {
  const red: Test = (t) => runs('a', 'b')(t) || true;

  test.for([{}, { hidesFiles: true }])('kills nothing, once the command has shown it red: %j', async (reference) => {
    const job = await judge({ code: 'a b c', reference, tests: { x: { red, one: checks('a') }, y: { passes } } });
    expect(job.verdicts).toEqual({ a: 'Killed by x > one', b: LEFT, c: 'NoCoverage' });
    expect(job.engine.setAside).toEqual([{ file: 'x', name: 'red', kind: 'failing', message: 'wrong' }]);
    expect(job.surveyed.filter((run) => !run.startsWith('x'))).toEqual([
      'y record coverage',
      ...times(2, 'command unmutated'),
    ]);
    expect(job.notes).toEqual([]);
    expect([1, 2, 3].map((site) => job.survey.ran(site))).toEqual([true, true, false]);
  });

  test('costs the command no further runs when the fast runner has seen it fail every time', async () => {
    const job = await judge({ tests: { x: { red: touching('variable', fails), passes } } });
    expect(job.surveyed.filter((run) => run.startsWith('command'))).toHaveLength(2);
  });

  test('does not vouch for another file that fails only in the fast runner', async () => {
    const load: Test = (t) => (t.isFast ? { kind: 'load', test: undefined } : t.runs('a'));
    const job = await judge({ tests: { x: { fails, passes }, y: { load } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['failing x > fails'], 'Killed by y > load (reference)']);
  });

  test('does not undo a kill by a command that gives only titles', async () => {
    const one: Test = (t) => t.runs('a', 'inSetup') && { title: 'one', test: undefined };
    const job = await judge({ tests: { x: { one }, y: { one: fails, passes } } });
    expect([job.setAside, job.told]).toEqual([['failing y > one'], ['a Killed by one (reference)']]);
  });

  test('leaves a flaky neighbour to itself, however many fail', async () => {
    const red = Object.fromEntries(manyNames(5).map((name) => [name, fails]));
    const flaky = Object.fromEntries(['p', 'q', 'r', 's'].map((name) => [name, unluckyAt([1, 2])]));
    const job = await judge({ tests: { x: { ...red, ...flaky, one: checks('a') } } });
    expect([job.setAside.length, job.verdicts.a]).toEqual([9, 'Killed by x > one']);
  });

  test('is found in every file, and behind another that hides it', async () => {
    const hidden: Test = (t) => !t.state.has('red has run');
    const first: Test = (t) => t.state.add('red has run').size > 0;
    const job = await judge({ tests: { x: { first, hidden, one: checks('a') }, y: { fails, passes } } });
    expect(job.setAside).toEqual(['failing x > first', 'failing x > hidden', 'failing y > fails']);
    expect([job.verdicts.a, job.notes]).toEqual(['Killed by x > one', []]);
  });

  test('takes its suite with it when it is a hook', async () => {
    const hook: Test = () => ({ kind: 'hook', test: { file: 'x', name: 'cart > "before each" hook for "adds"' } });
    const job = await judge({ tests: { x: { 'cart > adds': hook, one: checks('a') } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['failing x > cart'], 'Killed by x > one']);
  });

  test.for([
    { file: 'x', name: '' },
    { file: '', name: 'import x' },
  ])('takes its file with it when that does not load, which the command calls %j', async (named) => {
    const load: Test = (t) =>
      runs('a')(t) ??
      (t.isFast ? { kind: 'load', test: undefined } : !t.plan.skip?.length && { kind: 'load', test: named });
    const job = await judge({ code: 'a b', tests: { x: { load }, y: { two: checks('b') } } });
    expect([job.setAside[0], job.verdicts]).toEqual(['failing x', { a: LEFT, b: 'Killed by y > two' }]);
    expect(job.runs).toEqual(['y switch b', 'y unmutated']);
  });

  test('takes its file with it where the fast runner cannot pass over it', async () => {
    const job = await judge({ fast: { cannotSkip: true }, tests: { x: { fails, one: checks('a') }, y: { passes } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['failing x > fails', 'failing x'], LEFT]);
  });

  test('leaves the mutants to the command where that file shares its process', async () => {
    const fast = { cannotSkip: true, isOneGroup: true };
    const job = await judge({ fast, tests: { x: { fails }, y: { one: checks('a') } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['failing x > fails'], 'Killed by y > one (reference)']);
  });

  test('may have reached anything when it ends the process', async () => {
    const job = await judge({ code: 'a b', tests: { x: { exits: () => ({ kind: 'exit' }), one: runs('a') } } });
    expect(job.verdicts).toEqual({ a: 'Survived', b: LEFT });
  });

  test('is run three more times by the command if chance may be to blame, and its title is not said twice', async () => {
    const one = touching('variable', () => ({ message: 'one: wrong' }));
    const job = await judge({ fast: 'none', reference: { hidesFiles: true }, tests: { x: { one, two: checks('a') } } });
    expect(job.engine.setAside).toEqual([{ file: '', name: 'one', kind: 'failing', message: 'wrong' }]);
    expect(job.surveyed).toEqual([...times(5, 'command unmutated'), 'command record coverage']);
    expect(job.verdicts.a).toBe('Killed by two (reference)');
  });

  test('does not undo the kill of a test that has its title in another file', async () => {
    const job = await judge({
      reference: { hidesFiles: true },
      tests: { x: { one: checks('a') }, y: { one: fails, passes } },
    });
    expect([job.setAside, job.verdicts.a]).toEqual([['failing y > one'], 'Killed by x > one']);
  });

  test('is refused after six rounds that each show another', async () => {
    const next: Test = (t) => !t.state.has('failed') && t.state.add('failed').size > 0;
    const x = (count: number): Record<string, Test> => Object.fromEntries(manyNames(count).map((name) => [name, next]));
    expect((await judge({ fast: 'none', tests: { x: { ...x(5), passes } } })).setAside).toHaveLength(5);
    expect((await refusalOf(judge({ fast: 'none', tests: { x: { ...x(6), passes } } }))).cause).toContain('x > m5');
  });
});

describe('a test that fails in the unmutated run, and not again', () => {
  test('is flaky when nothing ran before it', async () => {
    const job = await judge({
      code: 'a b',
      tests: { x: { flaky: unluckyAt([1], checks('b')), one: touching('variable', checks('a')) } },
    });
    expect([job.setAside, job.verdicts]).toEqual([['flaky x > flaky'], { a: 'Killed by x > one', b: LEFT }]);
    expect(job.surveyed).toEqual(['x record coverage', ...times(2, 'x record coverage fresh')]);
    expect(job.runs.filter((run) => run.includes('switch a'))).toHaveLength(4);
  });

  test('is flaky wherever it stands, when every run starts clean', async () => {
    const job = await judge({
      fast: { startsClean: true },
      tests: { x: { passes }, y: { flaky: unluckyAt([1]), passes } },
    });
    expect(job.setAside).toEqual(['flaky y > flaky']);
  });

  test.for([
    [[1, 14], ['flaky y > flaky'], 14],
    [[1, 15], [], 13],
  ] as const)('has to fail in 12 more runs when another file came first: %j', async ([unlucky, setAside, fresh]) => {
    const job = await judge({ tests: { x: { passes }, y: { flaky: unluckyAt([...unlucky]), two: passes } } });
    expect(job.setAside).toEqual(setAside);
    expect(job.surveyed.slice(2)).toEqual(times(fresh, 'y record coverage fresh'));
  });

  test.for([
    [2000, 5],
    [20_000, 3],
  ] as const)('gets fewer of those runs when each takes %i ms', async ([durationMs, probes]) => {
    const job = await judge({ tests: { x: { passes }, y: { flaky: reporting({ durationMs }, unluckyAt([1])) } } });
    expect(job.surveyed).toHaveLength(3 + probes);
  });

  test.for([
    ['none', 'variable', []],
    ['shared', 'shared', [expect.stringContaining('The tests in y use a fixed port')]],
  ] as const)(
    'stays in use when another run may be to blame, and its contact is %s',
    async ([contact, taken, notes]) => {
      const disturbs: Test = (t) => void t.state.add('left');
      const one = touching(contact, (t) => t.state.has('left') || t.runs('a'));
      const job = await judge({ tests: { x: { disturbs }, y: { one } } });
      expect([job.setAside, job.verdicts.a, job.notes]).toEqual([[], 'Killed by y > one', notes]);
      expect(job.surveyed).toHaveLength(3);
      expect(job.survey.baselines[1]).toMatchObject({ contact: taken, volatile: true });
    },
  );

  test('stays set aside when another of its file always fails', async () => {
    const job = await judge({ tests: { x: { fails, flaky: unluckyAt([1, 2]), one: checks('a') } } });
    expect(job.setAside.toSorted()).toEqual(['failing x > fails', 'flaky x > flaky']);
    expect(job.verdicts.a).toBe('Killed by x > one');
  });

  test.for([
    [4, 'Killed by x > one'],
    [5, LEFT],
  ] as const)('takes its file with it when there are more than four: %i', async ([count, verdict]) => {
    const flaky = Object.fromEntries(manyNames(count).map((name) => [name, unluckyAt([1])]));
    const job = await judge({ tests: { x: { ...flaky, one: checks('a') } } });
    expect([job.verdicts.a, job.setAside.includes('flaky x')]).toEqual([verdict, count > 4]);
  });

  test('leaves all mutants pending under a command whose failures name no test', async () => {
    const one: Test = (t) => flaky(t) && { test: undefined };
    const flaky = unluckyAt([1], runs('a'));
    const job = await judge({ fast: 'none', reference: { cannotSkip: true }, tests: { x: { one } } });
    expect([job.setAside, job.verdicts.a, job.runs]).toEqual([['flaky the command'], LEFT, []]);
    expect(job.notes).toHaveLength(1);
  });
});

describe('a kill that touched the clock or chance', () => {
  test('has to go away without the mutant, and come back twice until its file has passed six times', async () => {
    const names = manyNames(6);
    const job = await judge({ code: names.join(' '), tests: { x: { one: touching('variable', checks(...names)) } } });
    expect(job.runs).toEqual(
      names.flatMap((name, at) => [
        `x switch ${name}`,
        'x unmutated',
        ...times(at < 5 ? 2 : 1, `x switch ${name} patient`),
      ]),
    );
    expect(new Set(Object.values(job.verdicts))).toEqual(new Set(['Killed by x > one']));
  });

  test.for([
    [7, 'm7 - m7 m8 m8 m9 m9 m10 - m10'],
    [undefined, 'm7 - m7 m8 m8 m9 m9 m10 m10 -'],
  ] as const)(
    'shares its unmutated run after eight in a file, or with no route in a group: %s',
    async ([route, order]) => {
      const names = manyNames(11);
      const facts = { contact: 'variable', route } as const;
      const tests = { x: { one: reporting(facts, checks(...names.slice(0, 10))) }, y: { two: checks('m10') } };
      const job = await judge({ code: names.join(' '), fast: { isOneGroup: true }, tests });
      const last = job.runs.slice(job.runs.indexOf('all switch m7'));
      expect(last.map((run) => /m\d+/.exec(run)?.[0] ?? '-').join(' ')).toBe(order);
    },
  );

  test.for([
    [400, 'm8 m8 m9 m9 -'],
    [401, 'm8 - m8 m9 - m9'],
  ] as const)(
    'keeps its own unmutated run where 40 of those are quicker than a whole one of %i ms',
    async ([ms, order]) => {
      const names = manyNames(10);
      const slow: Test = (t) => t.plan.record && reporting({ durationMs: ms })(t);
      const one = reporting({ contact: 'variable', route: 7 }, checks(...names));
      const job = await judge({ code: names.join(' '), tests: { x: { slow, one } } });
      const last = job.runs.slice(job.runs.indexOf('x switch m8'));
      expect(last.map((run) => /m\d+/.exec(run)?.[0] ?? '-').join(' ')).toBe(order);
    },
  );

  test('is looked into by the way that the runner took to it', async () => {
    const job = await judge({ tests: { x: { one: reporting({ contact: 'variable', route: 7 }, checks('a')) } } });
    expect(job.runners.plans.slice(1).map(({ route }) => route)).toEqual([undefined, 7, 7, 7]);
  });

  test('that does not come back is no kill, and has its file probed, twice at most', async () => {
    const one = touching('variable', (t) => checks('a', 'b', 'c')(t) && !t.plan.limits.patient);
    const job = await judge({ code: 'a b c', tests: { x: { one } } });
    expect([Object.values(job.verdicts), job.setAside]).toEqual([times(3, 'Survived'), []]);
    expect(job.runs.slice(0, 5)).toEqual([
      'x switch a',
      'x unmutated',
      'x switch a patient',
      'x unmutated',
      'x unmutated fresh',
    ]);
    expect(job.runs.filter((run) => run.endsWith('fresh'))).toHaveLength(24);
  });

  test('goes to the command when the runner is unsure of the second look', async () => {
    for (const isMutated of [true, false]) {
      const isSecond: Test = ({ plan, isFast }) =>
        isFast && !plan.record && plan.limits.patient && !!plan.mutant === isMutated;
      const one = touching('variable', (t) => (isSecond(t) ? { unsure: 'odd' } : t.runs('a')));
      expect((await judge({ tests: { x: { one } } })).verdicts.a).toBe('Killed by x > one (reference)');
    }
  });
});

describe('a test that is first seen to vary while mutants are judged', () => {
  /** It kills `b` by chance, and from then on fails at every other unmutated run. */
  function turning(...reached: string[]): Test {
    let hasTurned = false;
    const flips = flipping();
    return touching('variable', (t) => {
      runs(...reached)(t);
      if (t.runs('b')) return true;
      hasTurned ||= t.runs('c');
      return hasTurned && (!!t.plan.mutant || flips(t));
    });
  }

  test('has every verdict judged again in which it may have had a part, and no other', async () => {
    const job = await judge({
      code: 'a e f b c d',
      tests: {
        x: { one: checks('a'), flaky: turning('e'), two: runs('b', 'e'), three: checks('d') },
        y: { four: runs('f') },
      },
    });
    expect(job.setAside).toEqual(['flaky x > flaky']);
    expect(job.verdicts).toEqual({
      a: 'Killed by x > one',
      b: 'Survived',
      c: LEFT,
      d: 'Killed by x > three',
      e: 'Survived',
      f: 'Survived',
    });
    const toldOf = (name: string): string[] => job.told.filter((line) => line[0] === name).map((line) => line.slice(2));
    expect(['a', 'f', 'b', 'e'].map(toldOf)).toEqual([
      ['Killed by x > one'],
      ['Survived'],
      ['Killed by x > flaky', VARIES, 'Survived'],
      ['Survived', VARIES, 'Survived'],
    ]);
    expect(job.notes).toEqual([]);
    expect(job.runs).not.toContain('y record coverage');
  });

  test.for<[string, Test, number]>([
    ['a kill that names no test', (t) => t.runs('a') && { test: undefined }, 3],
    ['a hang', (t) => t.runs('a') && 'stalled', 3],
    ['a write that was stopped', upon(checks('a'), (t) => t.run.blocked.push('/etc')), 1],
  ])('may have had a part in %s, or not', async ([, one, count]) => {
    const job = await judge({ code: 'a b c', tests: { x: { one, flaky: turning(), passes } } });
    expect(job.told.filter((line) => line.startsWith('a'))).toHaveLength(count);
  });

  test.for([
    ['its title', { title: 'flaky', test: undefined }, 'a Killed by x > one (reference)'],
    ['nothing', { test: undefined }, `a ${LEFT}`],
  ] as const)(
    'under a command that names it by %s, undoes only the kills that may be its own',
    async ([, who, last]) => {
      const turns = turning();
      const flaky: Test = (t) => turns(t) && who;
      const job = await judge({ code: 'a b c', fast: 'none', tests: { x: { one: checks('a'), flaky, passes } } });
      expect(job.told.findLast((line) => line.startsWith('a'))).toBe(last);
    },
  );

  test('is passed over by the command too', async () => {
    const job = await judge({
      code: 'a b c',
      fast: 'none',
      tests: { x: { one: checks('a'), flaky: turning(), two: runs('b', 'c') } },
    });
    expect(job.setAside).toEqual(['flaky x > flaky']);
    expect(job.verdicts).toEqual({
      a: 'Killed by x > one (reference)',
      b: 'Survived (reference)',
      c: 'Survived (reference)',
    });
    expect(job.told.filter((line) => line.startsWith('a'))).toHaveLength(1);
  });

  test('under the command is left out of the fast runner as well', async () => {
    const inCommand = turning();
    const flaky: Test = (t) =>
      t.isFast ? t.runs('a') || void ['b', 'c'].map((name) => t.runs(name, 'inSetup')) : inCommand(t);
    const job = await judge({ code: 'a b c d', tests: { x: { flaky, two: runs('a') }, y: { three: runs('d') } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['flaky x > flaky'], 'Survived']);
    expect(job.told.filter((line) => /^[ad]/.test(line))).toEqual([
      'a Killed by x > flaky',
      'd Survived',
      `a ${VARIES}`,
      'a Survived',
    ]);
    expect(job.verdicts.b).not.toMatch(/^Killed/);
  });

  test('takes its file with it where the runner cannot pass over it', async () => {
    const job = await judge({
      code: 'b c d',
      fast: { cannotSkip: true },
      tests: { x: { flaky: turning() }, y: { one: checks('d') } },
    });
    expect(job.setAside).toEqual(['flaky x > flaky', 'flaky x']);
    expect(job.verdicts).toEqual({ b: LEFT, c: LEFT, d: 'Killed by y > one' });
  });

  test('needs no second failure where every run starts clean', async () => {
    const job = await judge({
      fast: { startsClean: true },
      tests: { x: { flaky: unluckyAt([2, 3], runs('a')) }, y: { passes } },
    });
    expect(job.runs.slice(0, 3)).toEqual(['x switch a', 'x unmutated', 'x record coverage fresh']);
    expect(job.setAside).toEqual(['flaky x > flaky']);
  });

  test('is found by the probe after a failure that does not repeat', async () => {
    const job = await judge({ tests: { x: { flaky: unluckyAt([2, 9], runs('a')), one: runs('a') } } });
    expect([job.setAside, job.verdicts.a]).toEqual([['flaky x > flaky'], 'Survived']);
  });

  test('does not kill by failing once, in the patient run of a mutant that was only slow', async () => {
    const slow: Test = (t) => t.runs('a') && !t.plan.limits.patient && 'timed-out';
    const job = await judge({ tests: { x: { slow, flaky: unluckyAt([3]) } } });
    expect(job.verdicts.a).toBe('Survived');
  });

  test('is set aside at once when it also fails in a new process', async () => {
    let count = 0;
    const job = await judge({ tests: { x: { breaks: (t) => t.runs('a') || ++count > 1, one: runs('a') } } });
    expect(job.runs).toEqual([
      'x switch a',
      'x unmutated',
      'x unmutated fresh',
      'x record coverage fresh',
      'x switch a',
    ]);
    expect([job.setAside, job.verdicts.a]).toEqual([['flaky x > breaks'], 'Survived']);
  });
});
