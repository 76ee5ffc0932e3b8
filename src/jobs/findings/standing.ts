/** Tells the findings in the store that wait for no decision: those that are waived, or accepted. */

import { join } from 'node:path';
import type { Project } from '../../core/project.ts';
import { subjectKey } from '../../core/subject-key.ts';
import { textOf } from '../../project/source.ts';
import { readFindingWaivers } from '../../store/finding-waivers.ts';
import type { Item } from '../../store/proposals.ts';
import { fromCwd } from '../file-results.ts';
import { headsIn } from './accepted.ts';
import { reasonFor } from './waived.ts';

/** By id, a phrase on how each was settled. They stay in the store, so that `--try` finds them. */
export function settledAmong(project: Project, items: Item[]): Map<string, string> {
  const waivers = items.some(({ hunted }) => hunted) ? readFindingWaivers(project) : [];
  const settled = new Map<string, string>();
  for (const item of items) {
    const { id, unit, hunted } = item;
    const reason = unit && hunted && reasonFor(waivers, unit, hunted.fingerprint);
    if (isAccepted(project, item)) settled.set(id, acceptedWords(project, hunted!.acceptedIn!));
    else if (reason !== undefined) settled.set(id, `waived: ${reason}`);
  }
  return settled;
}

export function isAccepted({ root }: Project, { unit, hunted }: Item): boolean {
  if (!unit || hunted?.acceptedIn === undefined) return false;
  return headsIn(textOf(join(root, hunted.acceptedIn)), subjectKey(unit, hunted.fingerprint)).length > 0;
}

export function acceptedWords(project: Project, file: string): string {
  return `accepted as an expected failure in ${fromCwd(project, file)}`;
}
