/** The mutants of some lines of a file. */

import type { MutantOptions } from '../../core/language.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { Source } from '../../core/source.ts';
import { isRedundant } from '../redundancy.ts';
import { candidatesOn } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import { filters } from './filters/index.ts';
import { idOf } from './ids.ts';
import { proofFor } from './rules/index.ts';
import { treeOf } from './syntax/tree.ts';

export function mutants(source: Source, options: MutantOptions): Mutant[] {
  const tree = treeOf(source);
  const reasons = filters.map((filter) => filter(tree, options));
  const reasonOf = ({ node, operator }: Candidate): string | undefined => {
    let ignored: string | undefined;
    for (const reason of reasons) ignored ??= reason(node, operator);
    return ignored;
  };
  return candidatesOn(tree, options.lines)
    .filter((candidate) => !isRedundant(candidate, proofFor(candidate, tree)?.sameAs, reasonOf))
    .map((candidate) => {
      const { operator, span, replacement } = candidate;
      const mutant: Mutant = { id: idOf(tree, candidate), file: source.file, operator, span, replacement };
      const ignored = reasonOf(candidate);
      return ignored === undefined ? mutant : { ...mutant, ignored };
    });
}
