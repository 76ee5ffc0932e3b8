/** How the tests of several answers are counted. */

import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Source } from '../../src/core/source.ts';
import { namesAll } from '../../src/hunt/triage/text.ts';
import { Ledger, type Seen, type Taken } from '../../src/trial/ledger.ts';
import { JS } from './drafts/drafts.ts';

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
