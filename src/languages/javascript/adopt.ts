/** Turns the edits of a saved report into mutants. */

import { usageError } from '../../core/errors.ts';
import type { Identity } from '../../core/language.ts';
import type { Edit, Mutant } from '../../core/mutant.ts';
import type { Source } from '../../core/source.ts';
import { normalised, numbering, type Spot } from '../ids.ts';
import { candidatesAt } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import { foreignSpot, identitiesOf, spotOf } from './ids.ts';
import { type Tree, treeOf } from './syntax/tree.ts';
import { targetOf } from './target.ts';

export function adopt(source: Source, edits: Edit[]): Mutant[] {
  const tree = treeOf(source);
  if (tree.component?.isSealed && edits.length > 0) {
    throw usageError(
      `The report has mutants in ${source.file}, whose script has a "src" or is not JavaScript or TypeScript.`,
      'Take that file out of the report, or write a new report with `testbite check`.',
    );
  }
  return spotsOf(tree, edits).map(({ spot, onDisk }, at) => {
    const { operator, span, replacement } = edits[at]!;
    const mutant: Mutant = { id: identitiesOf(tree).idOf(spot), file: source.file, operator, span, replacement };
    return onDisk === replacement ? mutant : { ...mutant, fitted: onDisk };
  });
}

export function identify(source: Source, edits: Edit[]): Identity[] {
  const tree = treeOf(source);
  return spotsOf(tree, edits).map(({ spot }) => identitiesOf(tree).identityOf(spot));
}

function spotsOf(tree: Tree, edits: Edit[]): { spot: Spot; onDisk: string }[] {
  const numbered = numbering();
  const taken = new Set<Candidate>();
  return edits.map((edit) => {
    const target = targetOf(tree, edit.span, edit.replacement);
    const onDisk = target?.text ?? edit.replacement;
    const free = candidatesAt(tree, edit.span).filter((own) => !taken.has(own));
    const twin =
      free.find((own) => own.replacement === onDisk) ??
      free.find((own) => normalised(own.replacement) === normalised(onDisk));
    if (twin) taken.add(twin);
    return { spot: twin ? spotOf(tree, twin) : numbered(foreignSpot(tree, edit, target?.node)), onDisk };
  });
}
