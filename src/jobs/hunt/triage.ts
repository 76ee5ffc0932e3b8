/** Turns the tests that fail on the present code into findings, each with its confidence. */

import type { Finding, Requirement } from '../../core/finding.ts';
import type { Facade, Target } from '../../hunt/target.ts';
import { byCause } from '../../hunt/triage/causes.ts';
import type { Veil } from '../../hunt/veil.ts';
import type { Model } from '../../models/model.ts';
import type { DraftTest } from '../../trial/drafts/draft.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Seat, Sitting } from '../sitting.ts';
import type { Stand } from './ground.ts';
import { type Case, caseOf, findingOf } from './triage/cases.ts';
import { lookAgain } from './triage/look.ts';
import { type Accused, exhibitOf } from './triage/exhibits.ts';
import { classified, named } from './triage/opinions.ts';

export interface Suspect {
  /** Its outcome is `finding`, or `flaky`. */
  ruling: Ruling;
  test: DraftTest;
  mode: string;
  target: Target;
  seat: Seat;
  facade: Facade;
  /** How its writer was told to write. */
  style: Pick<Stand, 'sample' | 'isCommonJs'>;
  requirements: Requirement[];
}

export interface Triaged {
  finding: Finding;
  /** The one whose test it shows, and then those that are alike. */
  suspects: Suspect[];
}

/**
 * The most confident first. With a `classifier` whose answers are still open, those findings are unclassified.
 * A flaky test stays in quarantine: it could pass or block by luck.
 */
export async function triage(
  suspects: Suspect[],
  { sitting, veil, classifier }: { sitting: Sitting; veil: Veil; classifier?: Model },
): Promise<Triaged[]> {
  const cases = suspects.filter(({ ruling }) => ruling.seen).map((suspect) => caseOf(suspect, sitting.setting));
  await lookAgain(cases, sitting);
  const merged = groupsOf(cases);
  const { root } = sitting.setting.project;
  const groups = classifier ? await classified(merged, classifier, (one) => exhibitOf(one, veil, root)) : merged;
  return named(groups).map(({ finding, members }) => ({ finding, suspects: members.map(({ suspect }) => suspect) }));
}

/** In the order in which their tests came. In each, the most confident leads, and of those the simplest. */
function groupsOf(cases: Case[]): Accused[][] {
  const units = [...new Set(cases.map(({ suspect }) => suspect.target))];
  const groups = units
    .flatMap((target) => byCause(cases.filter(({ suspect }) => suspect.target === target)))
    .map((group) => group.map((one) => ({ finding: findingOf(one), suspect: one.suspect })));
  const isProperty = ({ finding }: Accused): number => Number(finding.counterexample !== undefined);
  return groups.map((members) =>
    members.toSorted(
      (a, b) =>
        b.finding.confidence - a.finding.confidence ||
        isProperty(a) - isProperty(b) ||
        a.suspect.test.code.length - b.suspect.test.code.length,
    ),
  );
}
