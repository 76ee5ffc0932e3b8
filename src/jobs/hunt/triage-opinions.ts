/** Puts each merged finding to the classifier, whose opinion can only lower its confidence. */

import { join } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import { classifierPrompt, type Exhibit, opinionIn, withOpinion } from '../../hunt/triage/classifier.ts';
import { idsOf } from '../../hunt/triage/ids.ts';
import { wordsIn } from '../../hunt/triage/text.ts';
import type { Veil } from '../../hunt/veil.ts';
import { ORDINARY_WORDS } from '../../hunt/veil/words.ts';
import type { Model, Reply, Request } from '../../models/model.ts';
import { textOf } from '../../project/source.ts';
import { shownTo } from './triage-cases.ts';
import type { Suspect } from './triage.ts';

/** Below it, no answer would change what a gate or a reader does. */
const WORTH_ASKING = 0.3;
/** So that a wrong test in the lead does not take down a right one that is merged with it. */
const MOST_EXHIBITS = 5;

export interface Member {
  finding: Finding;
  suspect: Suspect;
}

/** Each group comes back with its leader classed, or doubted. The opinion may be about another member, which then leads. */
export async function classified(groups: Member[][], model: Model, veil: Veil, root: string): Promise<Member[][]> {
  const ids = idsOf(groups.map(([leader]) => leader!.finding));
  const requests = new Map<Member[], Request>();
  for (const [at, group] of groups.entries()) {
    const shown = shownOf(group);
    if (shown.length === 0) continue;
    const { target, facade, requirements } = shown[0]!.suspect;
    const written = requirements.filter(({ origin }) => origin !== 'inferred');
    const prompt = classifierPrompt(
      target.name,
      facade,
      written,
      shown.map((member) => exhibitOf(member, veil, root)),
    );
    requests.set(group, {
      kind: 'classify',
      target: `finding ${target.file} ${target.name} ${ids[at]}`,
      round: 1,
      prompt,
    });
  }
  const replies = requests.size > 0 ? await model.ask([...requests.values()]) : [];
  return groups.map((group) => {
    const request = requests.get(group);
    if (!request) return doubted(group, 'the classifier was not asked, since the confidence is low already');
    return answered(group, request, replies[[...requests.keys()].indexOf(group)]!);
  });
}

function shownOf(group: Member[]): Member[] {
  return group.filter(({ finding }) => finding.confidence >= WORTH_ASKING).slice(0, MOST_EXHIBITS);
}

function exhibitOf({ finding, suspect }: Member, veil: Veil, root: string): Exhibit {
  const { requirement, failure, expected, actual, counterexample } = finding;
  const { seen } = suspect.ruling;
  const test = suspect.mode === 'assumptions' ? withoutCode(finding.test, suspect, root) : finding.test;
  // A value that differs from run to run would make a new request of each.
  const texts = seen!.failures.map(({ thrown, message }) =>
    JSON.stringify([thrown?.text ?? message, thrown?.compared]),
  );
  const isSteady = new Set(texts.slice(0, 2)).size === 1;
  const details = Object.entries({ Input: counterexample, ...(isSteady && { Expected: expected, Actual: actual }) });
  const lines = [failure, ...details.flatMap(([label, text]) => (text === undefined ? [] : `${label}: ${text}`))];
  const veiled = (text: string): string => veil(text, test, shownTo(suspect));
  // An assumption is a model's account of the code, and may quote it.
  const cited = requirement?.origin === 'inferred' ? { ...requirement, text: veiled(requirement.text) } : requirement;
  return { test, requirement: cited, failure: lines.map(veiled).join('\n') };
}

/** A writer that has read the code may have copied from it. */
function withoutCode({ file, text }: Finding['test'], suspect: Suspect, root: string): Finding['test'] {
  const { target, facade, style } = suspect;
  const known = wordsIn([shownTo(suspect), facade.importFrom(file, style), style.sample].join('\n'));
  const inCode = wordsIn(textOf(join(root, target.file)));
  const isOfCode = (word: string): boolean =>
    inCode.has(word) && !known.has(word) && !ORDINARY_WORDS.has(word.toLowerCase());
  return { file, text: text.replaceAll(/[\p{L}\p{N}_$]{3,}/gu, (word) => (isOfCode(word) ? '…' : word)) };
}

function answered(group: Member[], { prompt }: Request, reply: Reply): Member[] {
  if (reply.outcome === 'waiting') return doubted(group, 'the classifier has yet to answer');
  if (!('text' in reply)) return doubted(group, `the classifier gave no answer (${reply.outcome})`);
  const opinion = reply.outcome === 'answered' ? opinionIn(reply.text, prompt) : undefined;
  if (!opinion) return doubted(group, "the classifier's answer could not be read");
  const leader = (opinion.class === 'spec-violation' && shownOf(group)[opinion.exhibit]) || group[0]!;
  return [{ ...leader, finding: withOpinion(leader.finding, opinion) }, ...group.filter((one) => one !== leader)];
}

function doubted([leader, ...others]: Member[], doubt: string): Member[] {
  const { finding, suspect } = leader!;
  return [{ suspect, finding: { ...finding, doubts: [...finding.doubts, doubt] } }, ...others];
}
