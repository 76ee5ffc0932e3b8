/** Asks the syntax helper for the calls to start from, and for where each survivor lies. */

import type { Mutant } from '../../core/mutant.ts';
import { ask } from '../../languages/python/helper.ts';
import type { Ground } from '../prober.ts';
import type { Call, Literal } from '../terms.ts';
import type { Layout } from './layout.ts';

/** Lines of the mutant's file. */
export interface Spot {
  /** Those of its statement. */
  lines: number[];
  /** For a default or a constant, those that use it. */
  uses: number[];
  /** Those of the function around it. */
  near: number[];
  /** Otherwise it runs as its module loads. */
  isInBody: boolean;
  constants: Literal[];
}

export interface Seeded {
  /** Those with survivors. */
  files: string[];
  seeds: Call[];
  spots: Map<Mutant, Spot>;
}

export async function findSeeds(
  { project, targets, mutants, copies: { isConfined } }: Ground,
  { paths, lastPaths, tests, read, beside }: Layout,
): Promise<Seeded> {
  const files = [...new Set(mutants.map(({ file }) => file))];
  const sources = files.map((file) => ({
    ...targets.get(file)!.source,
    edits: mutants.filter((mutant) => mutant.file === file),
  }));
  const request = { root: project.root, paths: [...paths, ...lastPaths], tests, read, beside, sources, isConfined };
  const { seeds, spots } = (await ask(sources[0]!, 'seeds', request)) as { seeds: Call[]; spots: Spot[] };
  const placed = sources.flatMap(({ edits }) => edits).map((mutant, at) => [mutant, spots[at]!] as const);
  return { files, seeds, spots: new Map(placed) };
}
