/** Matches waivers to the mutants of a file as it is now. */

import { parseFingerprint } from '../core/fingerprint.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { Source } from '../core/source.ts';
import { languageOf } from '../languages/index.ts';
import type { Waiver } from '../store/waiver-format.ts';
import { readWaivers } from '../store/waivers.ts';

/** For each waiver, the id of its mutant in this source. None means that it is stale. */
export async function followWaivers(source: Source, waivers: Waiver[]): Promise<Map<Waiver, string | undefined>> {
  if (waivers.length === 0) return new Map();
  const fingerprints = waivers.map(({ fingerprint }) => parseFingerprint(fingerprint));
  const ids = await languageOf(source.file)!.follow(source, fingerprints);
  return new Map(waivers.map((waiver, at) => [waiver, ids[at]]));
}

/** A merge can leave one mutant with several waivers, in any order, and then it has all their reasons. */
export async function withWaivers(project: Project, source: Source, mutants: Mutant[]): Promise<Mutant[]> {
  const reasons = new Map<string | undefined, Set<string>>();
  for (const [{ reason }, id] of await followWaivers(source, readWaivers(project).get(source.file) ?? [])) {
    reasons.set(id, (reasons.get(id) ?? new Set<string>()).add(reason));
  }
  return mutants.map((mutant) => {
    const own = mutant.ignored === undefined ? reasons.get(mutant.id) : undefined;
    return own ? { ...mutant, ignored: [...own].toSorted().join('; ') } : mutant;
  });
}

/** The same for two readings of one waiver. */
export function keyOf({ file, fingerprint }: Waiver): string {
  return `${file} ${fingerprint}`;
}
