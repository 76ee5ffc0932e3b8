/** Overlooks the failures of tests that are set aside, as far as the output shows that nothing else went wrong. */

import { type Failure, isAmong, type Plan, type TestRef, testOf, type Unsure } from '../../core/run.ts';
import { totalsIn } from './totals.ts';

/** For one step of a script. */
export class Excuses {
  /** The fewest tests that it has run with no mutant. */
  #usualCount = Infinity;

  /** The failures that count. A step that passed has none, and is still to be shown here. */
  sift(failures: Failure[], output: string, { skip = [], mutant }: Plan): Failure[] | Unsure {
    const totals = totalsIn(output);
    if (totals && !mutant) this.#usualCount = Math.min(this.#usualCount, totals.ran);
    const unused = new Set(skip);
    const left = failures.filter((failure) => !useUp(failure, unused));
    if (left.length > 0 || failures.length === 0) return left;
    if (!mutant) return totals && totals.passed > 0 ? [] : failures;
    if (totals && totals.ran >= this.#usualCount) return [];
    return { unsure: 'fewer tests ran with it than without, and a test that is set aside hides the exit code' };
  }
}

/** With no file to tell them apart, a second failure of one name is another test's. */
function useUp(failure: Failure, unused: Set<TestRef>): boolean {
  const excuse = [...unused].find((test) => isAmong(failure, [test]));
  if (excuse && !failure.test && testOf(failure)?.name === excuse.name) unused.delete(excuse);
  return excuse !== undefined;
}
