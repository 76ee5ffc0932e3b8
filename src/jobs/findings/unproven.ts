/** Decides which passing tests of a running program wait on after a later hunt. */

import type { Item } from '../../store/proposals.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { idOf } from '../review/items.ts';
import { isUsers } from './keeping.ts';

interface News {
  fresh: Item[];
  rulings: Ruling[];
  /** Those for which the hunt has a whole new set of tests, by the file of those. */
  surfaces: { mode: string; file: string }[];
}

/** A file gets one test of each name, and the latest. What the user has edited gives way to nothing. */
export function mergedUnproven(old: Item[], { fresh, rulings, surfaces }: News): Item[] {
  const keyOf = ({ file, name }: Item): string => JSON.stringify([file, name]);
  const latest = new Map(fresh.map((item) => [keyOf(item), item]));
  const judged = new Set(rulings.flatMap(({ proposal, isUntried }) => (isUntried ? [] : idOf(proposal))));
  const givesWay = (item: Item): boolean =>
    judged.has(item.id) ||
    latest.has(keyOf(item)) ||
    surfaces.some(({ mode, file }) => mode === item.outside?.mode && file === item.file);
  const left = old.filter((item) => item.kind !== 'unproven' || isUsers(item) || !givesWay(item));
  const isTaken = (item: Item): boolean =>
    left.some((one) => one.id === item.id || (one.kind === 'unproven' && keyOf(one) === keyOf(item)));
  // Two surfaces of one folder may have got the very same test.
  return [
    ...left,
    ...new Map([...latest.values()].filter((item) => !isTaken(item)).map((item) => [item.id, item])).values(),
  ];
}
