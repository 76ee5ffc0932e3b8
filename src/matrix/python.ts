/** Asks the Python helper for the marks of tests, and for the traits of code. */

import type { DeclaredTest, TestSetting } from '../core/placebo.ts';
import type { Source } from '../core/source.ts';
import { ask } from '../languages/python/helper.ts';
import type { Traits } from './code.ts';
import type { Marked } from './place.ts';

const PROPERTY = /^\s*@[\w.]*property\s*(?:#|$)/;

/** One for each test. `undefined` for one that no runner collects, as in a mixin. */
export async function marksOf(
  source: Source,
  tests: DeclaredTest[],
  { root, ran = [] }: TestSetting,
): Promise<(Marked | undefined)[]> {
  const request = { text: source.text, file: source.file, root, ran };
  const byName = new Map((await ask(source, 'marks', request)) as [string, Marked | null][]);
  return tests.map(({ name }) =>
    byName.has(name) ? (byName.get(name) ?? undefined) : { marks: [], isSkipped: false },
  );
}

export async function traitsOf(source: Source): Promise<Traits> {
  const { traits, signatures } = (await ask(source, 'traits', { text: source.text })) as Traits;
  const rows = source.text.split('\n');
  const isProperty = (line: number): boolean => {
    const above = rows[line - 2] ?? '';
    return /^\s*@/.test(above) && (PROPERTY.test(above) || isProperty(line - 1));
  };
  return { traits, signatures: signatures.map((one) => ({ ...one, isGetter: isProperty(one.line) })) };
}
