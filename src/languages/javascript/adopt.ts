/** Turns the edits of a saved report into mutants. */

import { usageError } from '../../core/errors.ts';
import type { Edit, Mutant } from '../../core/mutant.ts';
import type { Source } from '../../core/source.ts';
import { normalised } from '../ids.ts';
import { candidatesAt } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import { foreignIds, idOf } from './ids.ts';
import { treeOf } from './syntax/tree.ts';
import { targetOf } from './target.ts';

export function adopt(source: Source, edits: Edit[]): Mutant[] {
  const tree = treeOf(source);
  if (tree.component?.isSealed && edits.length > 0) {
    throw usageError(
      `The report has mutants in ${source.file}, whose script has a "src" or is not JavaScript or TypeScript.`,
      'Take that file out of the report, or write a new report with `testbite check`.',
    );
  }
  const foreignId = foreignIds(tree);
  const taken = new Set<Candidate>();
  return edits.map((edit) => {
    const { operator, span, replacement } = edit;
    const target = targetOf(tree, span, replacement);
    const onDisk = target?.text ?? replacement;
    const twin = candidatesAt(tree, span).find(
      (own) => !taken.has(own) && normalised(own.replacement) === normalised(onDisk),
    );
    if (twin) taken.add(twin);
    const id = twin ? idOf(tree, twin) : foreignId(edit, target?.node);
    const mutant: Mutant = { id, file: source.file, operator, span, replacement };
    return onDisk === replacement ? mutant : { ...mutant, fitted: onDisk };
  });
}
