/** Turns the tests that fail on the present code into findings, each with its confidence. */

import type { Finding, Requirement } from '../../core/finding.ts';
import { once } from '../../core/once.ts';
import type { Facade, Target } from '../../hunt/target.ts';
import { causeOf } from '../../hunt/triage/causes.ts';
import { idsOf } from '../../hunt/triage/ids.ts';
import type { Veil } from '../../hunt/veil.ts';
import type { Model } from '../../models/model.ts';
import type { DraftTest } from '../../trial/drafts/draft.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Seat, Sitting } from '../sitting.ts';
import { type Case, caseOf, findingOf } from './triage-cases.ts';
import { lookAgain } from './triage-look.ts';
import { classified, type Member } from './triage-opinions.ts';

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
  const groups = classifier ? await classified(merged, classifier, veil) : merged;
  const ids = idsOf(groups.map(([leader]) => leader!.finding));
  const triaged = groups.map(([leader, ...others], at) => ({
    finding: { ...leader!.finding, id: ids[at]!, alike: others.map(({ finding }) => finding.name) },
    suspects: [leader!, ...others].map(({ suspect }) => suspect),
  }));
  return triaged.toSorted((a, b) => b.finding.confidence - a.finding.confidence);
}

/** In the order in which their tests came. In each, the most confident leads, and of those the simplest. */
function groupsOf(cases: Case[]): Member[][] {
  const groups = new Map<unknown, Member[]>();
  for (const one of cases) {
    const { suspect } = one;
    const cause = causeOf(one);
    const key = cause === undefined ? one : JSON.stringify([suspect.target.file, suspect.target.name, cause]);
    once(groups, key, () => []).push({ finding: findingOf(one), suspect });
  }
  const isProperty = ({ finding }: Member): number => Number(finding.counterexample !== undefined);
  return [...groups.values()].map((members) =>
    members.toSorted(
      (a, b) =>
        b.finding.confidence - a.finding.confidence ||
        isProperty(a) - isProperty(b) ||
        a.suspect.test.code.length - b.suspect.test.code.length,
    ),
  );
}
