/** Groups mutants by the function that a model is asked about. */

import type { Outline } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { LineIndex, type LineRange, type Source } from '../core/source.ts';

/** A longer function is mostly a factory or a module, so the functions inside it stand for themselves. */
const LONGEST_WHOLE = 120;

export const TOP_LEVEL = 'the top level';

export interface Unit {
  file: string;
  /** As in an outline, or `TOP_LEVEL`. */
  name: string;
  /** The name, numbered where a file has it more than once. */
  key: string;
  /** Absent at the top level. */
  lines?: LineRange;
  mutants: Mutant[];
}

export function unitsOf({ file, text }: Source, { functions }: Outline, mutants: Mutant[]): Unit[] {
  const index = new LineIndex(text);
  const units = new Map<string, Unit>();
  for (const mutant of mutants.toSorted((a, b) => a.span.start - b.span.start)) {
    const { first, last } = index.lines(mutant.span);
    const around = functions.filter(({ lines }) => lines.first <= first && last <= lines.last);
    const chosen = around.find(({ lines }) => lines.last - lines.first < LONGEST_WHOLE) ?? around.at(-1);
    const { name = TOP_LEVEL, lines } = chosen ?? {};
    const nth = chosen ? functions.filter((one) => one.name === name).indexOf(chosen) : 0;
    const key = nth > 0 ? `${name} ${nth + 1}` : name;
    once(units, key, () => ({ file, name, key, lines, mutants: [] })).mutants.push(mutant);
  }
  return [...units.values()];
}

/** The names by which other code reaches it, its own first: `add` and `Cart` for `Cart.add`. */
export function wordsOf({ name }: Pick<Unit, 'name'>): string[] {
  const words = name === TOP_LEVEL ? [] : (name.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? []);
  return words.filter((word) => !/^(?:constructor|prototype|exports|module|default|__\w+__)$/.test(word)).toReversed();
}
