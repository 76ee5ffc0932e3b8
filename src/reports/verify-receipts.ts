/** The part of the text report of `verify` that is about receipts. */

import { groupBy } from '../core/group.ts';
import type { Verification } from '../jobs/verify/outcome.ts';
import type { ReceiptReplay } from '../jobs/verify/receipts.ts';
import { editLine } from './diff.ts';
import { messageLines, visible } from './plain.ts';
import { indent, paint, section, spaced, type TextOptions } from './style.ts';
import { place, plural } from './words.ts';

type State = ReceiptReplay['state'];

export const WORDS: Record<State, string> = {
  holds: 'the test fails with this edit',
  'test-gone': 'the test is gone or renamed',
  'code-changed': 'this code has changed',
  'kills-no-more': 'the test no longer fails with this edit',
  'fails-now': 'the test fails with no edit',
  unknown: 'the replay gave no answer',
};
const PRUNE =
  'To drop what is stale or no longer killed, run `testbite verify --prune`. `testbite harden` writes new tests.';

export function receiptsText(
  { receipts }: Verification,
  options: TextOptions,
): { sections: string[][]; tally: string[]; advice: string[] } {
  if (!receipts) return { sections: [], tally: [], advice: [] };
  const { replays, total, notReached, isPruned } = receipts;
  const having = (...states: State[]): ReceiptReplay[] => replays.filter(({ state }) => states.includes(state));
  const [held, wrong] = [having('holds'), having('kills-no-more', 'fails-now')];
  const [stale, unknown] = [having('test-gone', 'code-changed'), having('unknown')];
  const droppable = stale.length + having('kills-no-more').length;
  const outdated = groupBy(having('fails-now', 'code-changed'), titleOf);
  const counts = [`${held.length} agreed`, `${wrong.length} disagreed`, `${stale.length} stale`];
  if (unknown.length > 0) counts.push(`${unknown.length} unknown`);
  if (notReached > 0) counts.push(`${notReached} not reached`);
  if (replays.length + notReached < total) counts.push(`${total - replays.length - notReached} outside the sample`);
  const tint = wrong.length > 0 ? 'red' : stale.length + unknown.length + notReached > 0 ? 'yellow' : 'green';
  return {
    sections: [
      section('Receipts that no longer hold', list(wrong, options), options),
      section('Stale receipts', list(stale, options), options),
      section('Receipts with no answer', list(unknown, options), options),
      section('Receipts that hold', options.verbose ? list(held, options) : [], options),
    ],
    tally: [
      paint(tint, `Receipts name ${plural(total, 'mutant')}: ${counts.join(', ')}.`, options),
      ...(isPruned ? [`Dropped ${droppable} of them from the receipts.`] : []),
    ],
    advice: [
      ...(outdated.size > 0 ? [outdatedAdvice(outdated.size)] : []),
      ...(droppable > 0 && !isPruned ? [PRUNE] : []),
    ],
  };
}

function outdatedAdvice(tests: number): string {
  return tests === 1
    ? '`harden` wrote this test, and the code has changed since. If the change is intended, delete the test.'
    : '`harden` wrote these tests, and the code has changed since. If the change is intended, delete them.';
}

function titleOf({ test }: ReceiptReplay): string {
  return visible(`${test.file} > ${test.name}`);
}

function list(replays: ReceiptReplay[], options: TextOptions): string[] {
  const byTest = groupBy(replays, titleOf);
  return spaced([...byTest].map(([title, own]) => [title, ...indent(own.flatMap((one) => entry(one, options)))]));
}

function entry({ mutant, state, detail }: ReceiptReplay, options: TextOptions): string[] {
  const where = paint('cyan', mutant.position ? place(mutant.file, mutant.position) : visible(mutant.file), options);
  return [`${where}  ${editLine(mutant)}: ${WORDS[state]}`, ...indent(detail ? messageLines(detail).slice(0, 4) : [])];
}
