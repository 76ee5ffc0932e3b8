/** What goes into the trial, and what comes out. */

import type { Mutant } from '../core/mutant.ts';
import type { Coverage, Failure } from '../core/run.ts';

/** One test, as a whole file that holds no other. */
export interface Proposal {
  /** The test's own title or function name, less those of the suites around it. */
  name: string;
  /** What it asserts, for a person to read. */
  sentence: string;
  /** Where it will stand, from the project's root. Proposals may share a file, and it may exist already. */
  file: string;
  text: string;
  aims: Mutant[];
  /** Those of other functions, which it replaces with mocks. It gets no credit for them. */
  mocked?: Mutant[];
}

/** In the order of the funnel. */
export const OUTCOMES = ['broken', 'flaky', 'finding', 'trivial', 'redundant', 'unproven', 'delivered'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Ruling {
  proposal: Proposal;
  outcome: Outcome;
  reason: string;
  /** For a delivered test: the mutants that it kills, and that neither the suite nor an earlier delivered test does. */
  kills: Mutant[];
  /** Set for a `broken` test that is faulty in itself, so that its writer may be asked to mend it. */
  isRepairable?: boolean;
  /** Set for an `unproven` test that a limit or a stop kept from a verdict. Any other has passed. */
  isUntried?: boolean;
  /** For a `finding`: how it failed in its first run and in each rerun, and the probes that it ran, if that is known. */
  seen?: { failures: Failure[]; coverage?: Coverage };
}

export function untried(proposal: Proposal, reason = 'the run was stopped first'): Ruling {
  return { proposal, outcome: 'unproven', reason, kills: [], isUntried: true };
}

/** Opens the reason of a `finding`. */
export const FAILS_NOW = 'it fails on the present code: ';

/** How a finding's test fails. */
export function failureIn({ reason }: Ruling): string {
  return reason.startsWith(FAILS_NOW) ? reason.slice(FAILS_NOW.length) : reason;
}

export type Funnel = Record<'proposed' | Outcome, number>;

export function funnelOf(rulings: { outcome: Outcome }[]): Funnel {
  const counts = OUTCOMES.map((outcome) => [outcome, rulings.filter((ruling) => ruling.outcome === outcome).length]);
  return { proposed: rulings.length, ...Object.fromEntries(counts) } as Funnel;
}
