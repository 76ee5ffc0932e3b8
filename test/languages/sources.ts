/** Source in, source out. */

import type { Instrumented, MutantOptions } from '../../src/core/language.ts';
import { applyMutant } from '../../src/core/mutant.ts';
import type { Edit, Mutant } from '../../src/core/mutant.ts';
import type { Lines, Source } from '../../src/core/source.ts';
import { candidatesOn } from '../../src/languages/javascript/candidates.ts';
import { javascript } from '../../src/languages/javascript/index.ts';
import { treeOf } from '../../src/languages/javascript/syntax/tree.ts';

export type Options = Partial<MutantOptions> & { file?: string };

export function mutantsOf(text: string, { file = 'a.ts', ...options }: Options = {}): Promise<Mutant[]> {
  return javascript.mutants({ file, text }, { lines: 'all', ignoreOperators: [], ignoreCallees: [], ...options });
}

/** Includes those that a rule drops, since a saved report can still name them. */
export function everyMutantOf(text: string, { file = 'a.ts' }: { file?: string } = {}): Promise<Mutant[]> {
  const source = { file, text };
  return javascript.adopt(source, candidatesOn(treeOf(source), 'all'));
}

/** The whole text as each of an operator's mutants leaves it. */
export async function edited(operator: string, text: string, file?: string): Promise<string[]> {
  const mutants = await mutantsOf(text, { file });
  return mutants.filter((mutant) => mutant.operator === operator).map((mutant) => applyMutant(text, mutant));
}

export function shown(text: string, { span, replacement }: Edit): string {
  return `${text.slice(span.start, span.end)} → ${replacement}`;
}

/** An edit of the first place that reads `original`. */
export function editOf(text: string, original: string, replacement: string, operator = 'Other'): Edit {
  const start = text.indexOf(original);
  if (start === -1) throw new Error(`${original} is not in ${text}`);
  return { operator, span: { start, end: start + original.length }, replacement };
}

export function instrumented(source: Source, mutants: Mutant[], lines: Lines = 'all'): Promise<Instrumented> {
  return javascript.instrument(source, { mutants, lines, firstSite: 0 });
}
