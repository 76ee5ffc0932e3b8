/** Finds the mutants of some items in today's code, as the scope of a `check` that judges nothing else. */

import { parseFingerprint } from '../../core/fingerprint.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import { LineIndex, type Source } from '../../core/source.ts';
import type { Subject } from '../../engine/target.ts';
import { languageOf } from '../../languages/index.ts';
import type { Aim, Item } from '../../store/proposals.ts';
import { isGone } from '../stale-waivers.ts';
import { mutantsOf, sourceOf } from '../subjects.ts';

export interface OwnMutants {
  subjects: Subject[];
  /** By item id. */
  aims: Map<string, Mutant[]>;
}

export async function ownMutants(project: Project, items: Item[], python: string | undefined): Promise<OwnMutants> {
  const found: OwnMutants = { subjects: [], aims: new Map(items.map(({ id }) => [id, []])) };
  for (const file of new Set(items.flatMap(({ proof }) => Object.keys(proof.sources)))) {
    const language = languageOf(file);
    if (!language || isGone(project, file)) continue;
    const source = await sourceOf(project, file, python);
    const all = (await mutantsOf(project, source, 'all')).filter(({ ignored }) => ignored === undefined);
    const wanted = new Set<Mutant>();
    for (const { id, mutants } of items) {
      const aims = mutants.filter((aim) => aim.file === file);
      for (const mutant of await heirsOf(aims, source, all)) {
        wanted.add(mutant);
        found.aims.get(id)!.push(mutant);
      }
    }
    const [mutants, index] = [all.filter((mutant) => wanted.has(mutant)), new LineIndex(source.text)];
    const lines = mutants.length > 0 ? mutants.map(({ span }) => index.lines(span)) : 'all';
    found.subjects.push({ source, language, mutants, lines });
  }
  return found;
}

/** A mutant whose code has changed, as when a bug was fixed, gives its place to those of the function that held it. */
async function heirsOf(aims: Aim[], source: Source, all: Mutant[]): Promise<Mutant[]> {
  if (aims.length === 0) return [];
  const language = languageOf(source.file)!;
  const ids = await language.follow(
    source,
    aims.map(({ fingerprint }) => parseFingerprint(fingerprint)),
  );
  const changed = aims.filter((_, at) => ids[at] === undefined).map(({ within = '' }) => within);
  const identities = changed.length > 0 ? await language.identify(source, all) : [];
  return all.filter(({ id }, at) => ids.includes(id) || changed.some((within) => within === identities[at]!.within));
}
