/** How the tests of several answers are counted. */

import { expect, test } from 'vitest';
import { Ledger, type Seen } from '../../src/trial/ledger.ts';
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
