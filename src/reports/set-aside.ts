/** What the text report says of tests that fail or vary with no mutant. */

import type { CheckResult } from '../core/result.ts';
import { messageLines, visible } from './plain.ts';
import { capped, hiddenNote, paint, section, type TextOptions } from './style.ts';
import { testTitle } from './words.ts';

const MAX_TESTS = 20;
const TITLES = {
  failing: 'Set aside: these tests fail with no mutant',
  flaky: 'Set aside: these tests pass only some of the time',
};

export function setAsideSections({ setAside }: Pick<CheckResult, 'setAside'>, options: TextOptions): string[][] {
  return Object.entries(TITLES).map(([wanted, title]) => {
    const tests = setAside.filter(({ kind }) => kind === wanted);
    const lines = capped(tests, MAX_TESTS, options).map(({ file, name, message }) => {
      const test = visible(testTitle({ file, name }));
      return `${paint('cyan', test, options)}: ${messageLines(message)[0] ?? ''}`;
    });
    return section(title, [...lines, ...hiddenNote(tests.length - lines.length, options)], options);
  });
}

export function redLine(options: TextOptions): string {
  return paint(
    'red',
    'Some tests fail with no mutant. Fix or skip them, or accept that with --allow-failing.',
    options,
  );
}
