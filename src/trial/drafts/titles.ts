/** Matches a test's title as it is written with the titles that its cases get at run time. */

import { literally } from '../../core/pattern.ts';

/** `${…}` in a template, and what `.each` fills in. */
const PLACEHOLDER = /\$\{(?:[^{}]|\{[^{}]*\})*\}|%[sdifjop#$]|\$(?:[a-z_#]\w*(?:\.\w+)*|\d(?![\d.,]))/i;
/** What follows a title: parameters in pytest, a subtest in unittest or node:test, the seed of `test.prop`. */
const ENDING = String.raw`(?:$|\[|>|\(\w+=)`;

/** `path` is a test's title as a runner gives it, after those of its suites. Runners escape titles differently. */
export function isTitled(path: string, title: string): boolean {
  const fixed = title.split(PLACEHOLDER).map((part) => literally(bare(part)).replaceAll('%%', '%%?'));
  const pattern = fixed.join('.*').replaceAll(/(?<!\\)(?:\.\*)+/g, '.*');
  return new RegExp(`>${pattern}${ENDING}`).test(`>${bare(path)}`);
}

export function hasPlaceholder(title: string): boolean {
  return PLACEHOLDER.test(title);
}

/** Whether code without backslashes spells a title that is computed, as `'adds ' + a` does `adds ${a}`. */
export function spellsComputed(code: string, title: string): boolean {
  const pieces = title.split(/\$\{((?:[^{}]|\{[^{}]*\})*)\}/);
  const joint = String.raw`['"\x60+\s]*`;
  return pieces.length > 1 && new RegExp(['(', ...pieces.filter(Boolean), ','].map(literally).join(joint)).test(code);
}

function bare(title: string): string {
  return title.replaceAll(/[\\\s]/g, '').replaceAll('›', '>');
}
