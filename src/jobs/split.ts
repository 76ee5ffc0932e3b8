/** Deals a run's mutants out to its shards, so that machines agree on the split without talking to each other. */

import { createHash } from 'node:crypto';
import type { Mutant } from '../core/mutant.ts';

export interface Deck {
  /** Those that are to be judged, after `--max-mutants`. */
  sample: ReadonlySet<Mutant>;
  inScope: ReadonlySet<Mutant>;
  /** Every mutant of each file that was read, in scope or not. */
  targets: ReadonlyMap<string, { mutants: Mutant[] }>;
}

/** The shard of each mutant, from 1. Neighbours cost about the same, so dealing in turn also evens out the time. */
export function split({ sample, inScope, targets }: Deck, count: number): Map<Mutant, number> {
  const shards = new Map<Mutant, number>();
  const deal = (mutants: Mutant[], start: number): void => {
    for (const [at, mutant] of mutants.entries()) shards.set(mutant, ((start + at) % count) + 1);
  };

  // Those that need no run come last, so that the work is as even as the sizes.
  const scope = [...inScope].toSorted(byPlace);
  deal([...scope.filter((mutant) => sample.has(mutant)), ...scope.filter((mutant) => !sample.has(mutant))], 0);

  // Which of the others a changed test runs can differ between machines. Dealing only those, one more or fewer would
  // move every later one, so all of a file's are dealt, from a start that depends on no other file.
  for (const [file, { mutants }] of targets) {
    const others = mutants.filter((mutant) => !inScope.has(mutant) && mutant.ignored === undefined);
    deal(others.toSorted(byPlace), createHash('sha256').update(file).digest().readUInt32BE());
  }
  return shards;
}

/** By code units, since locales differ between machines. */
function byPlace(a: Mutant, b: Mutant): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.span.start - b.span.start || (a.id < b.id ? -1 : 1);
}
