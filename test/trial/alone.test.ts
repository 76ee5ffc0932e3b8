/** The ruling on one proposed test, for each thing that it may do. */

import { describe, expect, test } from 'vitest';
import { CHECK, HEAD, held, lineOf, opened, type Proposed, type Setting } from './simulated/court.ts';
import type { Act, Scene } from './simulated/runner.ts';

type Case = [what: string, Proposed, Setting?];

const FAILS: Act = { fails: 'assertion' };
const AT = `at \`${lineOf('a').trim()}\``;
const [WITNESS, SLOW] = [{ isStrict: false }, { isSlow: true }];

/** It would be delivered, but for this. */
const killer = (does: Proposed['does'], more?: Proposed): Proposed => ({ kills: ['minus'], does, ...more });
const always = (act: Act, more?: Proposed): Proposed => killer(() => act, more);
const failing = (when: (scene: Scene) => boolean, more?: Proposed): Proposed =>
  killer((scene) => when(scene) && FAILS, more);
const underMinus = (act: Act, more?: Proposed): Proposed => ({ does: (s) => s.mutant === 'minus' && act, ...more });
const VARIABLE: Proposed = { contact: 'variable' };
const OUTSIDE: Proposed = { contact: 'outside' };

const RULINGS: Record<string, Case[]> = {
  'delivered: it kills a mutant that the suite missed': [
    ['kills by an assertion', { kills: ['minus'] }],
    ['kills by a crash of the code', underMinus({ fails: 'crash' })],
    ['has no assertion of its own, yet fails one', { kills: ['minus'], code: 'add(1, 2)' }],
    ['is a witness with no assertion', underMinus({ fails: 'crash' }, { code: 'add(1, 2)' }), WITNESS],
    ['looks at the clock, to no effect', { kills: ['minus'], ...VARIABLE }],
    ['starts a process', { kills: ['minus'], ...OUTSIDE }],
    ['has no fast runner', { kills: ['minus'] }, SLOW],
    ['is in a file that only the plain command runs', { kills: ['minus'], file: 'new.spec.js' }],
    ['makes the fast runner unsure', killer((s) => !s.isPlain && { unsure: 'lost' })],
    ['makes the fast runner unsure of a switch', killer((s) => s.isSwitched && { unsure: 'lost' })],
    ['reads a file that is out of scope', always({ covers: { read: ['data.json'], printedBy: ['other.test.js'] } })],
    ['leaves only the files of tools', always({ created: ['node_modules/.cache/a', 'a/__pycache__/b.pyc'] })],
    ['runs beside a timer of another file', always({ leftTimers: ['other.test.js'] })],
    ['is a witness that leaves a timer', always({ leftTimers: ['new.test.js'] }), WITNESS],
    ['is a witness, and so meets no trick', failing((s) => s.trick !== undefined, VARIABLE), WITNESS],
    [
      'fails with probes, as the suite does',
      failing((s) => s.source === 'probed', { aims: ['minus'] }),
      { bearsInstrumenting: false },
    ],
    ['hangs with probes', killer((s) => s.source === 'probed' && { end: 'timed-out' }, { aims: ['minus'] })],
    ['runs its aim unseen', always({ covers: { byTest: undefined } }, { calls: [], aims: ['minus'] })],
    [
      'is slow once, on a busy machine',
      killer((s) => s.source === 'edited' && !s.plan.limits.patient && { end: 'timed-out' }),
    ],
    [
      'feels only an edit',
      killer((s) => s.isSwitched && { fails: false }),
      { placed: { minus: { switchable: false } } },
    ],
    ['runs the code in a thread too', killer((s) => (s.isSwitched ? { fails: false } : { covers: { onDisk: [0] } }))],
    [
      'aims at an edit that changes what is compiled',
      killer((s) => s.isSwitched && { fails: false }, { calls: [], aims: ['minus'] }),
      { placed: { minus: { recompiles: 'import' } } },
    ],
    [
      'runs an edit that changes what is compiled',
      killer((s) => s.isSwitched && { fails: false }),
      { placed: { minus: { recompiles: 'import' } } },
    ],
  ],
  'delivered: it kills 2 mutants that the suite missed': [
    ['kills more than its aim', { kills: ['minus', 'atLeast', 'half'], aims: ['minus'] }],
  ],
  [`finding: it fails on the present code: no; ${AT}`]: [
    ['always fails', always(FAILS)],
    ['always fails, whatever the clock', always(FAILS, VARIABLE)],
    ['always fails, with no fast runner', always(FAILS), SLOW],
    ['fails beside a red suite', always(FAILS), { unprovable: 'the suite is red' }],
    ['fails, and so cleans nothing up', always({ ...FAILS, created: ['out.txt'], leftProcess: true })],
    ['fails before the totals are printed', { does: (s) => s.isPlain && { ...FAILS, totalRun: undefined } }, SLOW],
    ['fails on a constant', always(FAILS, { calls: [] })],
    ['fails, unless there are probes', failing((s) => s.source !== 'probed')],
  ],
  [`finding: it fails on the present code: no; thrown in cart.js; ${AT}`]: [
    ['crashes the code', always({ fails: 'crash' })],
  ],
  [`finding: it fails on the present code: got … for 3; ${AT}`]: [
    ['fails in other words each time', killer((s) => ({ ...FAILS, says: `got id${s.nth} for 3` }), VARIABLE)],
  ],
  'flaky: its result varies from run to run, or with the clock or chance': [
    ['fails on another day', failing((s) => s.trick === 'later', VARIABLE)],
    ['fails on the lowest draws', failing((s) => s.trick === 'lowest', VARIABLE)],
    ['fails on the highest draws', failing((s) => s.trick === 'highest', VARIABLE)],
    ['fails in the last of its further runs', failing((s) => s.nth === 8, VARIABLE)],
    ['fails on another day, with no fast runner', failing((s) => s.trick === 'later'), SLOW],
    ['passes only on another day', failing((s) => s.trick !== 'later', VARIABLE)],
    ['passes only on the highest draws, with no fast runner', failing((s) => s.trick !== 'highest'), SLOW],
    ['passes in the last of its further runs', failing((s) => s.nth !== 8, VARIABLE)],
    ['fails only in a warm process', failing((s) => !s.plan.fresh)],
    ['slips only once', killer((s) => s.nth === 0 && { fails: 'slip' })],
    ['is called flaky by a property tester', always({ fails: 'slip', error: 'FlakyFailure' })],
    ['fails once, by chance with probes', failing((s) => s.nth === 1)],
    ['fails once, by chance with other spacing', failing((s) => s.nth === 2)],
    ['fails from its third run on', failing((s) => s.nth >= 2)],
    ['fails three times with other spacing, by chance', failing((s) => s.source === 'respaced' && s.nth < 7, VARIABLE)],
  ],
  'broken: it does not finish': [
    ['hangs', always({ end: 'timed-out' })],
    ['loops', always({ end: 'stalled' })],
    ["meets the runner's own timeout", always({ fails: 'slip', says: 'Test timed out in 5000ms.' })],
  ],
  'broken: it runs out of memory': [['eats memory', always({ end: 'out-of-memory' })]],
  'broken: it ends the test process': [
    ['exits', always({ exitedEarly: true })],
    ['exits before the totals are printed', always({ totalRun: undefined }), SLOW],
  ],
  'broken: the sandbox stopped it: /etc/a': [['is blocked', always({ ...FAILS, blocked: ['/etc/a', '/etc/b'] })]],
  'broken: it could not be judged: no way': [['makes every runner unsure', always({ unsure: 'no\nway' })]],
  'broken: it changes a.json': [
    ['changes files', always({ altered: ['b.json', 'a.json'] })],
    ['changes files, with no fast runner', always({ altered: ['b.json', 'a.json'] }), SLOW],
    ['is a witness that changes a file', always({ altered: ['a.json'] }), WITNESS],
  ],
  'broken: it leaves a.txt behind': [['leaves files', always({ created: ['b.txt', 'a.txt'] })]],
  'broken: it writes outside the project': [['writes outside', always({ wroteOutside: true })]],
  'broken: it reads the text of cart.js': [
    ['is seen to read the source', always({ covers: { read: ['data.json', 'cart.js'] } })],
    ['reads the source, and fails', always({ ...FAILS, covers: { read: ['cart.js'] } })],
    [
      'asks for hidden text',
      killer((s) => s.trick === 'blind' && { fails: 'slip', says: 'The text of [cart.js] is hidden from this test.' }),
    ],
    [
      'meets the blindfold of an earlier test',
      always({ fails: 'slip', says: 'The text of [cart.js] is hidden from this test.' }),
    ],
  ],
  'broken: it reads the text or the bytecode of a function': [
    ['prints a function', always({ covers: { printedBy: ['new.test.js'] } })],
  ],
  'broken: it fails when probes are added to the source, which behaves the same': [
    ['hashes the source', failing((s) => s.source !== 'plain')],
  ],
  'broken: it fails when only the spacing of the source changes, or its text is hidden': [
    ['searches the source', failing((s) => s.source === 'respaced')],
    ['searches the source through a process', failing((s) => s.source === 'respaced', OUTSIDE)],
    ['is a witness that searches the source', failing((s) => s.source === 'respaced'), WITNESS],
    ['needs the text of a function', failing((s) => s.trick === 'blind')],
    [
      'wants the text of an edit to be absent',
      failing((s) => s.plan.overlay.get('cart.js')?.includes('a - b') === true),
    ],
  ],
  'broken: it notices an edit only by the text of the source': [
    ['searches in disguise', { does: (s) => s.source === 'edited' && FAILS }, SLOW],
    [
      'searches through a process',
      { does: (s) => s.source === 'edited' && FAILS, ...OUTSIDE },
      { placed: { minus: { switchable: false } } },
    ],
  ],
  'repairable: it depends on testbite': [
    ['imports testbite', killer(undefined, { head: `${HEAD}import 'testbite';\n` })],
    ['asks for a variable of testbite', killer(undefined, { code: 'expect(process.env.TESTBITE_MUTANT).toBe(1)' })],
  ],
  'repairable: it is marked `only`, which turns other tests off': [
    ['is focused', killer(undefined, { head: `${HEAD}describe.only('s', f);\n` })],
  ],
  'repairable: it is skipped, or runs no test': [
    ['is skipped', always({ testCount: 0 })],
    ['skips itself when it sees probes', killer((s) => s.source === 'probed' && { testCount: 0 })],
  ],
  [`repairable: it throws in its own code: no; ${AT}`]: [['slips', always({ fails: 'slip' })]],
  'repairable: it fails outside the test: no': [['cannot load', always({ fails: 'load' })]],
  "repairable: it fails, but runs none of the project's code: no; at `it('a', () => { assert(false); });`": [
    ['fails for nothing', always(FAILS, { calls: [], code: 'assert(false)' })],
  ],
  'repairable: it leaves a process running': [['leaves a process', always({ leftProcess: true })]],
  'repairable: it leaves a timer running': [['leaves a timer', always({ leftTimers: ['new.test.js'] })]],
  'trivial: it kills no mutant': [
    ['checks too little', {}],
    ['checks too little, with no fast runner', {}, SLOW],
    ['checks too little, where the suite misses nothing', { calls: ['tax'] }, { missed: [] }],
    ['throws in its own line under a mutant', underMinus({ fails: 'slip' })],
    ['hangs under a mutant', underMinus({ end: 'timed-out' })],
    ['is blocked under a mutant', underMinus({ ...FAILS, blocked: ['/etc/a'] })],
    ['cannot be judged under a mutant', underMinus({ unsure: 'lost' })],
    ['fails under a switch, and not under the edit', { does: (s) => s.isSwitched && FAILS }],
    ['fails under the edit of code that it does not run', { kills: ['minus'], calls: [], aims: ['minus'] }],
    ['kills once, by chance', { does: (s) => s.mutant === 'minus' && s.nth < 11 && FAILS, ...VARIABLE }],
    ['kills once, by chance, with no fast runner', { does: (s) => s.mutant === 'minus' && s.nth === 9 && FAILS }, SLOW],
    ['kills only until it is delivered', killer((s) => s.source === 'edited' && s.nth > 5 && { fails: false })],
    ['may kill, unseen, what it does not aim at', always({ covers: { byTest: undefined } }, { calls: [] })],
  ],
  'trivial: it kills no mutant: it has no assertion': [
    ['only lets the code crash', underMinus({ fails: 'crash' }, { code: 'add(1, 2)' })],
  ],
  'trivial: it kills no mutant: it replaces the code under test with a mock': [
    ['mocks what it would kill', { kills: ['minus'], mocked: ['minus'] }],
  ],
  'redundant: the suite kills its mutant already': [
    ['kills what the suite does', { kills: ['half'] }],
    ['kills what the suite does, with no fast runner', { kills: ['half'] }, SLOW],
    ['kills where the suite misses nothing', { kills: ['half'] }, { missed: [] }],
  ],
  'redundant: an earlier delivered test or the suite kills its mutant already': [
    ['comes after a delivery', { kills: ['half'] }, { earlier: new Map([['first.test.js', lineOf('first')]]) }],
  ],
  'unproven: there is no mutant for it to face': [['has no mutant', {}, { missed: [], caught: [] }]],
  'unproven: the suite is red': [
    ['passes beside a red suite', { kills: ['minus'] }, { unprovable: 'the suite is red' }],
  ],
};

describe.for(Object.entries(RULINGS))('%s', ([ruling, cases]) => {
  test.for(cases)('a test that %s', async ([, a, setting]) => {
    const { said, files } = await held({ a }, setting);
    expect(said).toEqual({ a: ruling });
    expect([...files.keys()]).toEqual(ruling.startsWith('delivered') ? [a.file ?? 'new.test.js'] : []);
  });
});

test('a finding keeps each of its failures, and what it ran', async () => {
  const { rulings } = await held({ a: killer((s) => ({ ...FAILS, says: `run ${s.nth}` })), b: {} });
  expect(rulings[0]!.seen!.failures.map(({ message }) => message)).toEqual(['run 0', 'run 2']);
  expect([...rulings[0]!.seen!.coverage!.switchable.keys()]).toEqual([0, 1]);
  expect(rulings[1]).not.toHaveProperty('seen');
});

test('a trial that is cut short keeps its rulings, and leaves the rest untried', async () => {
  const stop = (): never => {
    throw new Error('stopped');
  };
  const { trial } = opened({ a: always({ end: 'timed-out' }), b: killer(stop), c: { code: CHECK } });
  await expect(trial.hold()).rejects.toThrow('stopped');
  const untried = { outcome: 'unproven', reason: 'the run was stopped first', kills: [], isUntried: true };
  expect(trial.rulings).toMatchObject([{ outcome: 'broken', kills: [] }, untried, untried]);
  expect(trial.files.size).toBe(0);
});
