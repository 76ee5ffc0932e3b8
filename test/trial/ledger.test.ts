/** How the tests of several answers are counted. */

import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Source } from '../../src/core/source.ts';
import { namesAll } from '../../src/hunt/triage/text.ts';
import { type Intake, Ledger, type Seen, type Taken } from '../../src/trial/ledger.ts';
import type { Outcome, Proposal } from '../../src/trial/proposal.ts';
import { JS } from './drafts/drafts.ts';

const it = (name: string, code = 'add(1)'): string => `it('${name}', () => ${code});\n`;
const said = ({ rulings }: Ledger): string[] =>
  rulings.map((one) => `${one.proposal.name} is ${one.outcome}: ${one.reason}`);
const WAITING = 'is unproven: the run was stopped first';

function given(ledger: Ledger, answer: string, more: Partial<Intake> = {}): Promise<Taken> {
  return ledger.take(answer, false, { ...JS, aims: [], room: 9, limit: 'over', ...more });
}

function rule(ledger: Ledger, proposal: Proposal | undefined, outcome: Outcome): void {
  ledger.record({ proposal: proposal!, outcome, reason: 'so', kills: [], isRepairable: outcome === 'broken' });
}

test('each test of an answer is a proposal of its own, unless it can never be delivered or has no room', async () => {
  const [ledger, aims] = [new Ledger(new Map()), [{ id: 'aim' } as Mutant]];
  const tidy = (text: string): string => `// tidy\n${text}`;
  const taken = await given(ledger, `it.skip('a', f);\n${it('b')}${it('c')}`, { room: 1, aims, tidy });
  expect(taken).toEqual({ proposals: [{ name: 'b', sentence: 'b', file: JS.file, text: tidy(it('b')), aims }] });
  expect(ledger.rulings.map((ruling) => ({ ...ruling, proposal: undefined }))).toEqual([
    { outcome: 'broken', reason: 'it is skipped', kills: [] },
    { outcome: 'unproven', reason: 'the run was stopped first', kills: [], isUntried: true },
    { outcome: 'unproven', reason: 'over', kills: [], isUntried: true },
  ]);
  expect(ledger.testOf(taken.proposals[0]!)?.code).toBe(it('b').trim());
  expect(await ledger.faults(1)).toBeUndefined();
});

test('an answer lapses when it has no code, or nothing new for its folder', async () => {
  const ledger = new Ledger(new Map());
  const lapseOf = async (answer: string, file = 'test/a.test.ts'): Promise<unknown> =>
    (await given(ledger, answer, { file })).lapse;
  expect(await given(ledger, 'Sorry.')).toEqual({
    proposals: [],
    lapse: { outcome: 'no-test', reason: 'the answer holds no code' },
  });
  expect(await lapseOf(it('a'))).toBeUndefined();
  expect(await lapseOf(it('a'), 'test/bc.test.ts')).toEqual({
    outcome: 'repeated',
    reason: 'each of its tests has been proposed before',
  });
  expect(await lapseOf(it('a'), 'other/a.test.ts')).toBeUndefined();
});

test('faulty tests are sent back so often, and a repaired one takes the place of its fault', async () => {
  const ledger = new Ledger(new Map());
  expect(await ledger.faults(1)).toBeUndefined();
  const { proposals } = await given(ledger, it('a') + it('b') + it('c'));
  for (const [at, outcome] of (['broken', 'trivial', 'broken'] as const).entries())
    rule(ledger, proposals[at], outcome);
  const mends = await ledger.faults(1);
  expect([mends?.code, await ledger.faults(0)]).toEqual([it('a') + it('c'), undefined]);

  const [mended] = (await given(ledger, it('a', 'add(2)'), { mends })).proposals;
  expect(said(ledger)).toEqual(['b is trivial: so', 'c is broken: so', `a ${WAITING}`]);
  rule(ledger, mended, 'broken');
  expect([await ledger.faults(1), (await ledger.faults(2))?.code]).toEqual([undefined, it('a', 'add(2)')]);
  ledger.pass();
  expect(await ledger.faults(2)).toBeUndefined();
});

test('an answer that does not parse counts once, until any test mends it', async () => {
  const [ledger, code] = [new Ledger(new Map()), it('a', 'add(1 2)')];
  expect(await given(ledger, code)).toEqual({ proposals: [] });
  const proposal = {
    name: 'the answer for add',
    sentence: 'The answer for add in src/cart.ts.',
    file: JS.file,
    text: code,
    aims: [],
  };
  const rulings = [
    { proposal, outcome: 'broken', reason: expect.stringContaining('does not parse'), kills: [], isRepairable: true },
  ];
  const mends = await ledger.faults(1);
  expect(mends).toEqual({ rulings, code });
  expect((await given(ledger, code)).lapse?.outcome).toBe('repeated');
  await given(ledger, it('b'), { mends });
  expect(said(ledger)).toEqual([`b ${WAITING}`]);
});

test('a finding is never rewritten, though any other test may be', async () => {
  const ledger = new Ledger(new Map());
  const { proposals } = await given(ledger, it('a') + it('b'));
  rule(ledger, proposals[0], 'finding');
  await given(ledger, it('a', 'add(2)') + it('b', 'add(2)'));
  const rewrites = 'a is broken: it rewrites a test that fails on the present code, and such a test is never changed';
  expect(said(ledger).slice(2)).toEqual([rewrites, `b ${WAITING}`]);
});

test('a test that would act on those of its file is not tried', async () => {
  const ledger = new Ledger(new Map());
  await given(ledger, it('a', "vi.mock('./db')") + it('b'), { existing: it('old') });
  expect(said(ledger)).toEqual([
    expect.stringMatching(/^a is broken: it cannot be added to test\/a.test.ts: `it/),
    `b ${WAITING}`,
  ]);
});

test('gives the text of each answer with only some of its tests', async () => {
  const ledger = new Ledger(new Map());
  expect(await ledger.additionOf([{} as Proposal])).toBeUndefined();
  const [a, b] = (await given(ledger, it('a') + it('b'))).proposals as [Proposal, Proposal];
  const [, d] = (await given(ledger, it('c') + it('d'), { limit: 'last' })).proposals as [Proposal, Proposal];
  expect(await ledger.additionOf([a, d])).toMatchObject({ text: it('d'), intake: { limit: 'last' } });
  expect(await ledger.additionOf([a])).toBeUndefined();
  const answers = ledger.answersWith([a, b]);
  expect([answers.map(({ tests }) => tests), await answers[0]!.textWith([b])]).toEqual([[[a, b]], it('b')]);
});

test.for([false, true])(
  'a test goes to the subject that it is about, unless it has been tried: %s',
  async (isTried) => {
    const seen: Seen = new Map();
    const [first, second] = [new Ledger(seen), new Ledger(seen)];
    const [proposal] = (await given(first, it('a'), { isAbout: () => false })).proposals;
    if (isTried) rule(first, proposal, 'trivial');
    await given(second, it('a'));
    rule(first, proposal, 'trivial');
    expect([first.holds(proposal!), second.rulings.length]).toEqual([isTried, isTried ? 0 : 1]);
  },
);

test('a test that a limit has cut is tried when it comes again with room, and is counted once', async () => {
  const seen: Seen = new Map();
  const ledgers = [new Ledger(seen), new Ledger(seen)];
  const answer = ['a', 'b', 'c'].map((name) => `it('${name}', () => add('${name}'));\n`).join('');
  const tried: string[][] = [];
  for (const ledger of ledgers) {
    const { proposals } = await ledger.take(answer, false, { ...JS, aims: [], room: 1, limit: 'over' });
    tried.push(proposals.map(({ name }) => name));
  }
  expect(tried).toEqual([['a'], ['b']]);
  const rulings = ledgers.flatMap((ledger) => ledger.rulings);
  expect(rulings.map(({ proposal, reason }) => [proposal.name, reason === 'over'])).toEqual([
    ['a', false],
    ['c', true],
    ['b', false],
  ]);
});

test('a test that is given for two functions gets no credit for the one that it mocks', async () => {
  const seen: Seen = new Map();
  const answer = "import * as cart from '../src/cart.ts';\nit('a', () => { cart.tax(); cart.tax = () => 1; });\n";
  const take = (name: string): Promise<Taken> => {
    const intake = { ...JS, subject: { ...JS.subject, name }, aims: [{ id: name } as Mutant], room: 1, limit: '' };
    return new Ledger(seen).take(answer, false, intake);
  };
  const [proposal] = (await take('add')).proposals;
  expect((await take('tax')).proposals).toEqual([]);
  expect(proposal!.mocked).toEqual([{ id: 'tax' }]);
});

test('a test that comes for several subjects stays with the first that it is about', async () => {
  const seen: Seen = new Map();
  const answer = `import { add, sub } from '../src/cart';
it('sub', () => add(1));
it('both', () => sub(add(1)));
it('neither', () => other());
`;
  const ledgers = [];
  for (const name of ['sub', 'add', 'mul']) {
    const ledger = new Ledger(seen);
    const isAbout = (one: Source): boolean => namesAll(one, name);
    await ledger.take(answer, false, { ...JS, aims: [], room: 9, limit: 'over', isAbout });
    ledgers.push(ledger);
  }
  const names = ledgers.map(({ rulings }) => rulings.map(({ proposal }) => proposal.name));
  expect(names).toEqual([['both', 'neither'], ['sub'], []]);
});
