/** What the text report says of tests that would pass whatever the code returned. */

import type { CheckResult } from '../core/result.ts';
import { visible } from './plain.ts';
import { capped, hiddenNote, paint, section, type TextOptions } from './style.ts';

const MAX_TESTS = 20;

export function placeboSection({ placebos }: CheckResult, options: TextOptions): string[] {
  const tests = placebos?.tests ?? [];
  const lines = capped(tests, MAX_TESTS, options).map(
    ({ file, line, name, reason }) =>
      `${paint('cyan', `${visible(file)}:${line}`, options)}  ${visible(name)}: ${visible(reason)}`,
  );
  const title = 'Placebo tests: they run this code, and would pass whatever it returned';
  return section(title, [...lines, ...hiddenNote(tests.length - lines.length, options)], options);
}
