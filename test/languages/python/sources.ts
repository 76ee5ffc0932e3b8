/** Python in, Python out. */

import type { MutantOptions } from '../../../src/core/language.ts';
import type { Mutant } from '../../../src/core/mutant.ts';
import type { Source } from '../../../src/core/source.ts';
import { ask } from '../../../src/languages/python/helper.ts';
import { python } from '../../../src/languages/python/index.ts';
import { shown } from '../sources.ts';

export const interpreter = process.env.TESTBITE_TEST_PYTHON ?? 'python3';

export function sourceOf(text: string): Source {
  return { file: 'a.py', text, interpreter };
}

export function mutantsOf(text: string, options: Partial<MutantOptions> = {}): Promise<Mutant[]> {
  return python.mutants(sourceOf(text), { lines: 'all', ignoreOperators: [], ignoreCallees: [], ...options });
}

/** Includes those that a rule drops, since a saved report can still name them. */
export async function everyMutantOf(text: string): Promise<Mutant[]> {
  const { candidates } = await ask(sourceOf(text), 'candidates', { text, callees: null });
  return python.adopt(sourceOf(text), candidates);
}

/** The mutants that would be run. */
export async function listed(text: string, options?: Partial<MutantOptions>): Promise<string[]> {
  return (await mutantsOf(text, options)).filter(({ ignored }) => !ignored).map((mutant) => shown(text, mutant));
}
