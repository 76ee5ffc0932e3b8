/** An answer or a file in, a draft out. */

import type { AnswerPlacing, Draft, Unreadable } from '../../../src/trial/drafts/draft.ts';
import { draftOfAnswer } from '../../../src/trial/drafts/index.ts';
import { interpreter } from '../../languages/python/sources.ts';

const PLAIN = { isCutOff: false, sample: '', interpreter };
export const JS: AnswerPlacing = { ...PLAIN, file: 'test/a.test.ts', subject: { file: 'src/cart.ts', name: 'add' } };
export const PY: AnswerPlacing = {
  ...PLAIN,
  file: 'tests/test_a.py',
  subject: { file: 'src/shop/cart.py', name: 'add' },
};

export function readable<Value extends Draft | string>(result: Value | Unreadable): Value {
  if (typeof result === 'object' && 'fault' in result) throw new Error(`${result.fault}\n${result.code}`);
  return result;
}

export async function drafted(answer: string, placing: AnswerPlacing): Promise<Draft> {
  return readable(await draftOfAnswer(answer, placing));
}

export function namesIn({ tests }: Draft): string[] {
  return tests.map(({ name }) => name);
}

/** With the tests of these names, or with all. */
export async function textOf(answer: string, placing: AnswerPlacing, ...names: string[]): Promise<string> {
  const draft = await drafted(answer, placing);
  return draft.textWith(draft.tests.filter(({ name }) => names.length === 0 || names.includes(name)));
}

export function lines(...all: string[]): string {
  return `${all.join('\n')}\n`;
}

export const FENCE = '```';

export function fenced(code: string, tag = ''): string {
  return `${FENCE}${tag}\n${code}${FENCE}\n`;
}
