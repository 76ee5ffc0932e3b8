/** Turns the tests that fail on the present code into findings, each with its confidence. */

import type { Finding, Requirement } from '../../core/finding.ts';
import type { Facade, Target } from '../../hunt/target.ts';
import type { Veil } from '../../hunt/veil.ts';
import type { Model } from '../../models/model.ts';
import type { DraftTest } from '../../trial/drafts/draft.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Seat, Sitting } from '../sitting.ts';

export interface Suspect {
  /** Its outcome is `finding`, or `flaky`. */
  ruling: Ruling;
  test: DraftTest;
  mode: string;
  target: Target;
  seat: Seat;
  facade: Facade;
  requirements: Requirement[];
}

export interface Triaged {
  finding: Finding;
  /** The one whose test it shows, and then those that are alike. */
  suspects: Suspect[];
}

/** The most confident first. With a `classifier` whose answers are still open, those findings are unclassified. */
export function triage(
  _suspects: Suspect[],
  _means: { sitting: Sitting; veil: Veil; classifier?: Model },
): Promise<Triaged[]> {
  throw new Error('not built');
}
