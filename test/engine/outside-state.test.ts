import { describe, expect, test } from 'vitest';
import { manyNames } from './simulated/code.ts';
import { judge, type Project, times } from './simulated/job.ts';
import { checks, passes, reporting, runs, type Test, touching, unluckyAt, upon } from './simulated/tests.ts';

const SHARING =
  'use a fixed port, a server or a file outside the project, so they run one at a time and uncached. If each worker has its own, set "isolated" in the config.';
const HALTED = 'Pending: its tests use state outside the project, which was spoiled';
const RESTORE = 'now fails with no mutant. Restore that state, such as a database, and have the tests start it clean.';

/** A database whose rows the mutant `culprit` deletes. They are back after so many failures. */
function database(culprit: string, failures = Infinity): { spoils: Test; reads: Test } {
  let left = 0;
  return {
    spoils: touching(
      'shared',
      upon(checks(culprit), () => (left = failures)),
    ),
    reads: touching('shared', () => left-- > 0),
  };
}

describe('tests that share a database', () => {
  test('run unmutated before the first mutant and after each, and so do their neighbours', async () => {
    const tests = { x: { one: touching('shared', runs('a', 'b')) }, y: { two: touching('shared') }, z: { passes } };
    const job = await judge({ code: 'a b', tests });
    const after = ['x unmutated', 'y unmutated'];
    expect(job.runs).toEqual(['x unmutated', 'x switch a', ...after, 'x switch b', ...after]);
    expect(job.notes).toEqual([`The tests in x, y ${SHARING}`]);
  });

  test('run unmutated before each repeat of a kill', async () => {
    const job = await judge({ tests: { x: { one: touching('shared', checks('a')) } } });
    const repeat = ['x unmutated', 'x switch a patient'];
    expect(job.runs).toEqual(['x unmutated', 'x switch a', ...repeat, ...repeat, 'x unmutated']);
    expect(job.verdicts.a).toBe('Killed by x > one');
  });

  test('get half a second after each mutant, the stalest first', async () => {
    const slow = reporting({ contact: 'shared', durationMs: 300 });
    const job = await judge({
      code: 'a b c',
      tests: { x: { one: touching('shared', runs('a', 'b', 'c')) }, y: { slow }, z: { slow } },
    });
    expect(job.runs.map((run) => (run.includes('switch') ? '|' : run[0])).join('')).toBe('x|xyz|xy|xz');
  });

  test.for<[Omit<Project, 'tests'>, number, string]>([
    [{}, 5, 'The tests in m0, m1, m2, m3, m4'],
    [{}, 7, 'The tests in m0, m1, m2, m3, m4, and 2 more'],
    [{ fast: { isOneGroup: true } }, 2, 'The tests'],
  ])('are named in a note: %j, %i files', async ([project, count, which]) => {
    const tests = Object.fromEntries(manyNames(count).map((file) => [file, { one: touching('shared') }]));
    expect((await judge({ ...project, tests })).notes).toEqual([`${which} ${SHARING}`]);
  });

  test.for<[string, Partial<Project>, Test]>([
    ['each worker has its own', { isolated: true }, touching('shared', runs('a'))],
    [
      'each worker has its own, under the command',
      { isolated: true, fast: { refusal: 'no' } },
      touching('shared', runs('a')),
    ],
    ['nothing outside was seen to be used', {}, reporting({ contact: 'shared', selfContained: true }, runs('a'))],
  ])('need none of that when %s', async ([, project, one]) => {
    const job = await judge({ ...project, tests: { x: { one } } });
    expect(job.runs).toEqual([project.fast ? 'command edit a' : 'x switch a']);
    expect(job.notes.join()).not.toContain(SHARING);
    await job.engine.close();
    expect([...job.runners.awake]).toEqual([]);
  });
});

test("the user's word on isolation leaves other contacts as they are", async () => {
  const tests = { x: { passes }, y: { one: touching('variable') }, z: { two: touching('shared') } };
  const { survey } = await judge({ isolated: true, tests });
  expect(survey.baselines.map(({ contact }) => contact)).toEqual(['none', 'variable', 'outside']);
});

describe('a mutant that spoils the database', () => {
  test('is named, and nothing more is judged by tests that reach outside', async () => {
    const { spoils, reads } = database('b');
    const job = await judge({
      code: 'a b c d e f',
      tests: {
        x: { reads, spoils, one: runs('a', 'c') },
        y: { two: touching('outside', checks('d')) },
        z: { three: checks('e'), four: (t) => t.runs('f', 'inSetup') },
      },
    });
    expect(job.verdicts).toEqual({
      a: 'Survived',
      b: 'RuntimeError: it spoiled state outside the project, and the tests now fail without it',
      c: HALTED,
      d: HALTED,
      e: 'Killed by z > three',
      f: HALTED,
    });
    expect(job.setAside).toEqual(['failing x > reads']);
    expect(job.notes.slice(1)).toEqual([
      `This mutant spoiled state outside the project, so that x > reads ${RESTORE}\n  src/main.js:2:1 (b): \`b\` → \`b!\``,
    ]);
    expect(job.runs.slice(job.runs.indexOf('x switch b') + 1)).toEqual([
      'x unmutated',
      ...times(4, 'x unmutated fresh'),
      'z switch e',
      'z unmutated',
    ]);
    expect(await job.engine.placebos(undefined!)).toEqual({
      tests: [],
      gaps: ['a mutant has spoiled what the tests share'],
    });
  });

  test('is named in a note when the tests put it right, and judging goes on', async () => {
    const { spoils, reads } = database('a', 1);
    const job = await judge({ code: 'a b', tests: { x: { reads, spoils, one: checks('b') } } });
    expect([job.verdicts, job.setAside]).toEqual([{ a: 'Survived', b: 'Killed by x > one' }, []]);
    expect(job.notes.slice(1)).toEqual([
      'This mutant spoiled state outside the project, so that x > reads failed once with no mutant.\n  src/main.js:1:1 (a): `a` → `a!`',
    ]);
  });

  test('is not blamed for a test that turns out to be flaky', async () => {
    const one = unluckyAt([4, 6], touching('shared', runs('a')));
    const job = await judge({ tests: { x: { one, two: runs('a') } } });
    expect([job.setAside, job.verdicts.a, job.notes.length]).toEqual([['flaky x > one'], 'Survived', 1]);
  });

  test('is listed among those that ran since the failing file last did, the latest first', async () => {
    const long = 'c'.repeat(60);
    const { spoils, reads } = database('b');
    const tests = {
      x: { spoils, one: runs('a', long) },
      y: { reads: reporting({ durationMs: 600 }, reads), two: runs('d') },
    };
    const job = await judge({ code: `a b ${long} d`, tests });
    expect(job.notes[1]!.split('\n')).toEqual([
      `One of these 3 mutants spoiled state outside the project, so that y > reads ${RESTORE}`,
      '  src/main.js:4:1 (d): `d` → `d!`',
      `  src/main.js:3:1 (${long}): \`${long}\` → \`${long}…\``,
      '  src/main.js:2:1 (b): `b` → `b!`',
    ]);
    expect([job.verdicts.b, job.verdicts.d]).toEqual(['Survived', HALTED]);
  });

  test('is not blamed when the state broke before it ran', async () => {
    let count = 0;
    const one = touching('shared', (t) => t.runs('a') || (++count > 2 && { test: undefined }));
    const job = await judge({ fast: 'none', tests: { x: { one } } });
    expect([job.verdicts.a, job.setAside]).toEqual([HALTED, ['failing the command']]);
    expect(job.notes.at(-1)).toBe(`Something spoiled state outside the project, so that the test command ${RESTORE}`);
  });
});

describe('with two workers', () => {
  const names = manyNames(41);
  const code = names.join(' ');

  test.for([
    ['none', false, true],
    ['outside', false, true],
    ['shared', false, false],
    ['shared', true, true],
  ] as const)('tests whose contact is %s (isolated: %s) run side by side: %s', async ([contact, isolated, overlap]) => {
    const job = await judge({
      code,
      workers: 2,
      isolated,
      tests: { x: { one: touching(contact, runs('m0', 'm1', 'm2')) } },
    });
    expect(job.runners.overlapping.length > 0).toBe(overlap);
    expect([job.verdicts.m0, job.verdicts.m1, job.verdicts.m2]).toEqual(times(3, 'Survived'));
  });

  test('the second starts at once only for more than 40 mutants', async () => {
    const job = await judge({ code: names.slice(1).join(' '), workers: 2, tests: { x: { one: runs('m1', 'm2') } } });
    expect([...job.runners.awake]).toEqual(['fast 1']);
  });

  test.for([
    ['outside', false, false],
    ['outside', true, true],
    ['variable', false, true],
  ] as const)(
    'a kill whose contact is %s (isolated: %s) is repeated beside other runs: %s',
    async ([contact, isolated, overlap]) => {
      const job = await judge({
        code,
        workers: 2,
        isolated,
        tests: { x: { one: touching(contact, checks('m0', 'm1')) } },
      });
      expect(job.runners.overlapping.some((run) => !/switch m\d$/.test(run))).toBe(overlap);
      expect([job.verdicts.m0, job.verdicts.m1]).toEqual(times(2, 'Killed by x > one'));
    },
  );

  test('a hang is repeated alone, since a run that is cut short does not tell that it starts processes', async () => {
    const one: Test = (t) => (checks('m0', 'm1')(t) ? 'stalled' : touching('outside')(t));
    const job = await judge({ code, workers: 2, tests: { x: { one } } });
    expect(job.runners.overlapping).toEqual(['x switch m1']);
  });

  test.for([
    ['none', true],
    ['shared', false],
  ] as const)('once a file has shown the contact %s, later unmutated runs overlap: %s', async ([contact, overlap]) => {
    const tests = { v: { one: touching(contact) }, w: { passes }, x: { passes }, y: { passes }, z: { passes } };
    const job = await judge({ code, workers: 2, tests });
    expect(job.runners.overlapping.some((run) => /^[yz]/.test(run))).toBe(overlap);
  });
});
