/** Decides which of the tests that wait give way to those of a later job. */

import { parseFingerprint } from '../../core/fingerprint.ts';
import type { Mutant, Verdict } from '../../core/mutant.ts';
import type { Targets } from '../../engine/target.ts';
import type { Aim, Item, Waiting } from '../../store/proposals.ts';
import type { Outcome, Ruling } from '../../trial/proposal.ts';
import { idOf } from './items.ts';

export interface News {
  waiting: Waiting;
  rulings: Ruling[];
  targets: Targets;
  verdicts?: ReadonlyMap<Mutant, Verdict>;
}

/** A finding gives way only to a trial in which that very test passed, or failed again. */
const OVERRULING: Record<Item['kind'], Outcome[]> = {
  unproven: [],
  delivered: ['delivered', 'finding', 'trivial', 'redundant', 'broken', 'flaky'],
  finding: ['delivered', 'finding', 'trivial', 'redundant'],
};

/** What the user has edited gives way to nothing. */
export async function merged(old: Waiting, news: News): Promise<Waiting> {
  const outcomes = news.rulings.map(({ proposal, outcome }) => ({ id: idOf(proposal), outcome }));
  const killed = new Set([
    ...news.rulings.flatMap(({ kills }) => kills.map(({ id }) => id)),
    ...[...(news.verdicts ?? [])].flatMap(([{ id }, { status }]) => (status === 'Killed' ? id : [])),
  ]);
  const givesWay = async ({ id, kind, file, name, mutants, isEdited, attempt }: Item): Promise<boolean> => {
    if (isEdited) return false;
    if (outcomes.some((one) => one.id === id && OVERRULING[kind].includes(one.outcome))) return !attempt;
    if (kind !== 'delivered' || attempt) return false;
    const ids = await Promise.all(mutants.map((aim) => idNow(aim, news.targets)));
    const isTwin = (one: Item): boolean =>
      one.kind === kind && one.file === file && one.name === name && one.mutants.some((aim) => ids.includes(aim.id));
    return news.waiting.items.some(isTwin) || ids.every((one) => one === undefined || killed.has(one));
  };

  const items = new Map<string, Item>();
  for (const item of old.items) if (!(await givesWay(item))) items.set(item.id, item);
  for (const item of news.waiting.items) {
    const earlier = items.get(item.id);
    if (!earlier?.isEdited) items.set(item.id, { ...item, attempt: earlier?.attempt });
  }
  const sheets = new Map([...old.sheets, ...news.waiting.sheets].map((sheet) => [sheet.id, sheet]));
  return { items: [...items.values()], sheets: [...sheets.values()] };
}

/** None when its code has changed. */
async function idNow({ id, file, fingerprint }: Aim, targets: Targets): Promise<string | undefined> {
  const target = targets.get(file);
  return target ? (await target.language.follow(target.source, [parseFingerprint(fingerprint)]))[0] : id;
}
