/** Spells a lineup out into the single suites that a mutant meets, and merges what they say of it. */

import { UserError } from '../core/errors.ts';
import type { Verdict } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { DetectedSuites } from '../runners/index.ts';
import type { Lineup, PackageTests } from './lineups/package-tests.ts';

export interface Leg {
  tests: PackageTests;
  /** An error says why they cannot run. */
  suites: DetectedSuites | UserError;
}

/** Gives one suite the same leg in every lineup. */
export class Legs {
  readonly #known = new Map<PackageTests, Leg[]>();

  of(lineup: Lineup): Leg[] {
    return lineup.flatMap((tests) => once(this.#known, tests, () => legsOf(tests)));
  }
}

function legsOf(tests: PackageTests): Leg[] {
  try {
    return tests.suites().map((suites) => ({ tests, suites }));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ tests, suites: error }];
  }
}

export function hasNoTests({ tests }: Leg, error: UserError): boolean {
  return tests.mayBeEmpty && error.problem.kind === 'no-tests';
}

export function titleOf({ tests }: Leg): string {
  return tests.pkg.dir || 'the root';
}

/** No later suite can change such a verdict. */
export function isFinal({ status }: Verdict): boolean {
  return status === 'Killed' || status === 'Timeout' || status === 'CompileError';
}

/** A mutant has survived only if every suite that runs it says so: one that could not tell might have killed it. */
export function merge(earlier: Verdict | undefined, later: Verdict): Verdict {
  const weight = (verdict: Verdict): number =>
    isFinal(verdict) ? 3 : verdict.status === 'NoCoverage' ? 0 : verdict.status === 'Survived' ? 1 : 2;
  return earlier && weight(earlier) >= weight(later) ? earlier : later;
}
