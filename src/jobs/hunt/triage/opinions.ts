/** Puts each merged finding to the classifier, whose opinion can only lower its confidence. */

import type { Finding, Requirement } from '../../../core/finding.ts';
import type { Facade } from '../../../hunt/target.ts';
import { classifierPrompt, type Exhibit, opinionIn, withOpinion } from '../../../hunt/triage/classifier.ts';
import { idsOf } from '../../../hunt/triage/ids.ts';
import type { Model, Reply, Request } from '../../../models/model.ts';

/** Below it, no answer would change what a gate or a reader does. */
const WORTH_ASKING = 0.3;
/** So that a wrong test in the lead does not take down a right one that is merged with it. */
const MOST_EXHIBITS = 5;

export interface Member {
  finding: Finding;
  suspect: { facade: Pick<Facade, 'text' | 'neighbours'>; requirements: Requirement[] };
}

/** Each group comes back with its leader classed, or doubted. The opinion may be about another member, which then leads. */
export async function classified<One extends Member>(
  groups: One[][],
  model: Model,
  exhibitOf: (member: One) => Exhibit,
  gistOf?: (member: One) => Exhibit,
): Promise<One[][]> {
  const ids = idsOf(groups.map(([leader]) => leader!.finding));
  const requests = new Map<Member[], Request>();
  for (const [at, group] of groups.entries()) {
    const shown = shownOf(group);
    if (shown.length === 0) continue;
    const { facade, requirements } = shown[0]!.suspect;
    const { unit } = shown[0]!.finding;
    const written = requirements.filter(({ origin }) => origin !== 'inferred');
    const prompt = classifierPrompt(unit.name, facade, written, shown.map(exhibitOf));
    requests.set(group, {
      kind: 'classify',
      target: `finding ${unit.file} ${unit.name} ${ids[at]}`,
      round: 1,
      prompt,
      basis: gistOf && classifierPrompt(unit.name, facade, written, shown.map(gistOf)),
    });
  }
  const replies = requests.size > 0 ? await model.ask([...requests.values()]) : [];
  return groups.map((group) => {
    const request = requests.get(group);
    if (!request) return doubted(group, 'the classifier was not asked, since the confidence is low already');
    return answered(group, request, replies[[...requests.keys()].indexOf(group)]!);
  });
}

function shownOf<One extends Member>(group: One[]): One[] {
  return group.filter(({ finding }) => finding.confidence >= WORTH_ASKING).slice(0, MOST_EXHIBITS);
}

function answered<One extends Member>(group: One[], { prompt }: Request, reply: Reply): One[] {
  if (reply.outcome === 'waiting') return doubted(group, 'the classifier has yet to answer');
  if (!('text' in reply)) return doubted(group, `the classifier gave no answer (${reply.outcome})`);
  const opinion = reply.outcome === 'answered' ? opinionIn(reply.text, prompt) : undefined;
  if (!opinion) return doubted(group, "the classifier's answer could not be read");
  const leader = (opinion.class === 'spec-violation' && shownOf(group)[opinion.exhibit]) || group[0]!;
  return [{ ...leader, finding: withOpinion(leader.finding, opinion) }, ...group.filter((one) => one !== leader)];
}

function doubted<One extends Member>([leader, ...others]: One[], doubt: string): One[] {
  const { finding } = leader!;
  return [{ ...leader!, finding: { ...finding, doubts: [...finding.doubts, doubt] } }, ...others];
}

/** Gives each group's leader its id, and puts the most confident first. */
export function named<One extends Member>(groups: One[][]): { finding: Finding; members: One[] }[] {
  const ids = idsOf(groups.map(([leader]) => leader!.finding));
  const all = groups.map((members, at) => ({
    finding: { ...members[0]!.finding, id: ids[at]!, alike: members.slice(1).map(({ finding }) => finding.name) },
    members,
  }));
  return all.toSorted((a, b) => b.finding.confidence - a.finding.confidence);
}
