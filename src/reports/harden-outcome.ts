/** What both reports of `harden` say of its mutants: which are killed now, which are left, and the score. */

import type { Mutant } from '../core/mutant.ts';
import { type Ratio, summarise } from '../jobs/gates.ts';
import type { HardenResult } from '../jobs/harden.ts';
import { locate, type Located } from './located.ts';

const NO_WITNESS = 'no witness was found';
const STOPPED_FIRST = 'the run was stopped first';

export interface Hardened {
  placeOf: (mutant: Mutant) => Located;
  /** The mutants that no test notices even now. */
  left: (Located & { why: string })[];
  /** Those that were not judged, since `--max-mutants` cut them. */
  skipped: (Located & { why: string })[];
  score: { before: Ratio; after: Ratio };
}

export function hardened({ before, rulings, stopped, model }: HardenResult): Hardened {
  const mutants = locate(before.files);
  const places = new Map(mutants.map((located) => [located.mutant, located]));
  const killed = new Set(rulings.flatMap(({ kills }) => kills));
  const whyLeft = ({ mutant, verdict }: Located): string => {
    if (model) return model.whyLeft.get(mutant) ?? (model.quotes ? 'this is a dry run' : STOPPED_FIRST);
    const ruling = rulings.find(({ proposal }) => proposal.aims.includes(mutant));
    if (ruling?.outcome === 'delivered' || ruling?.outcome === 'redundant')
      return 'the test of its witness does not kill it';
    if (ruling) return `the test of its witness was not delivered (${ruling.outcome})`;
    if (verdict.status === 'NoCoverage') return 'no test runs its code';
    return stopped ? STOPPED_FIRST : NO_WITNESS;
  };
  const { score } = summarise(before);
  const gained = mutants.filter(({ mutant, viaTests }) => !viaTests && killed.has(mutant)).length;
  return {
    placeOf: (mutant) => places.get(mutant)!,
    left: mutants
      .filter(
        ({ mutant, verdict: { status } }) => (status === 'Survived' || status === 'NoCoverage') && !killed.has(mutant),
      )
      .map((located) => ({ ...located, why: whyLeft(located) })),
    skipped: mutants.flatMap((located) => {
      const { verdict, mutant } = located;
      return verdict.status === 'Ignored' && mutant.ignored === undefined ? { ...located, why: verdict.reason } : [];
    }),
    score: { before: score, after: { ...score, part: score.part + gained } },
  };
}
