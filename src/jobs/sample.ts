/** Chooses the mutants that a `check` judges. */

import type { Mutant, Status, Verdict } from '../core/mutant.ts';
import { evenSample } from '../core/sample.ts';

/** One changed test can run most of a project, and that code counts in no score. */
const MOST_VIA_TESTS = 200;
/** Beside changed code it is a side matter, and must not hold up the answer. `tests` is for all of them together. */
const BESIDE_CODE = { least: 5, most: 50, tests: 5000 };

/** Counted in tests and not in time, so that every machine takes the same sample. */
export interface Cost {
  /** The tests that must run to show that a mutant survives, and those of them that reach it. */
  toRun: number;
  reaching: number;
}

export interface Sample {
  mutants: Set<Mutant>;
  /** The `--max-mutants` that was given, or else the sample's size. */
  limit: number;
  note?: string;
}

/** `viaTests` are the mutants that only changed tests bring in. */
export function sampleOf(own: Mutant[], viaTests: ReadonlyMap<Mutant, Cost>, maxMutants: number | undefined): Sample {
  const all = [...viaTests.keys()];
  if (maxMutants !== undefined) {
    const first = evenSample(own, maxMutants);
    return { mutants: new Set([...first, ...evenSample(all, maxMutants - first.length)]), limit: maxMutants };
  }
  const taken = own.length > 0 ? cheapest(viaTests) : evenSample(all, MOST_VIA_TESTS);
  const mutants = new Set([...own, ...taken]);
  const which =
    own.length > 0 ? `the ${taken.length} that need the fewest tests were` : `a sample of ${taken.length} was`;
  const note = `The changed tests run code with ${all.length} more mutants, of which ${which} judged. For all, pass --max-mutants ${own.length + all.length}.`;
  return { mutants, limit: mutants.size, note: taken.length < all.length ? note : undefined };
}

/** Code that few tests run is also where the changed ones count for most. */
function cheapest(costs: ReadonlyMap<Mutant, Cost>): Mutant[] {
  const ranked = [...costs].toSorted(([, a], [, b]) => a.toRun - b.toRun || a.reaching - b.reaching);
  const taken = new Set<Mutant>();
  let tests = 0;
  for (const [mutant, { toRun }] of ranked.slice(0, BESIDE_CODE.most)) {
    tests += toRun;
    if (taken.size < BESIDE_CODE.least || tests <= BESIDE_CODE.tests) taken.add(mutant);
  }
  // Neighbours are judged sooner in their order.
  return [...costs.keys()].filter((mutant) => taken.has(mutant));
}

export function leftOutBy({ limit }: Sample): Verdict {
  return { status: 'Ignored', reason: `over --max-mutants ${limit}` };
}

/** Whether a sample left it out. */
export function isUnsampled({ status, reason }: { status: Status; reason?: string }): boolean {
  return status === 'Ignored' && /^over --max-mutants \d+$/.test(reason ?? '');
}
