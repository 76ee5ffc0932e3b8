/** Writes a plain test of a property's counterexample, in the style of the property's own file. */

import type { Finding } from '../../core/finding.ts';
import { ask } from '../../languages/python/helper.ts';
import type { DraftTest, Placing } from '../../trial/drafts/draft.ts';
import { draftOfFile } from '../../trial/drafts/index.ts';

export interface Property extends Placing {
  /** A whole file with no other test. */
  text: string;
  test: Pick<DraftTest, 'name'>;
  counterexample: string;
  /** It failed by returning `false`. */
  isFalse: boolean;
}

/** A whole file with no other test. Only a run can tell whether it fails as the property does. */
export async function plainTestOf(property: Property): Promise<Finding['plainTest']> {
  const { file, interpreter, test, counterexample, isFalse } = property;
  const isPython = file.endsWith('.py');
  const suffix = isPython ? '_counterexample' : ' (counterexample)';
  const name = test.name + suffix;
  const source = { file, interpreter, text: property.text.replaceAll('\r\n', '\n') };
  const both = isPython
    ? await ask(source, 'plain', { text: source.text, name, counterexample })
    : (await import('./plain-javascript.ts')).withPlainTest(source, { suffix, counterexample, isFalse });
  const draft = both ? await draftOfFile(both, { file, interpreter }) : undefined;
  const plain = draft && 'tests' in draft ? draft.tests.find((one) => one.name === name) : undefined;
  if (!draft || !plain || 'fault' in draft) return undefined;
  const text = await draft.textWith([plain]);
  return { name, text: property.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text };
}
