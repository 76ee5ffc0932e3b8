/** Edits as small diffs. */

import { expect, test } from 'vitest';
import { editDiff } from '../../src/reports/diff.ts';

function diffOf(text: string, from: string, to: string): string[] {
  const start = text.indexOf(from);
  return editDiff(text, { start, end: start + from.length }, to, { color: false, verbose: false });
}

test('shows the whole line, less its indent', () => {
  expect(diffOf('a;\n\t\tif (a < b) go();\nb;', 'a < b', 'true')).toEqual(['- if (a < b) go();', '+ if (true) go();']);
});

test('shows only the lines of a long expression that change', () => {
  const sum = 'first +\n  second +\n  third';
  expect(diffOf(`x = ${sum};`, sum, 'first +\n  second -\n  third')).toEqual(['- second +', '+ second -']);
});

test('shows a line that goes as just that', () => {
  const chain = 'list\n  .sort()\n  .reverse()';
  expect(diffOf(`${chain};`, chain, 'list\n  .reverse()')).toEqual(['- .sort()']);
});

test('cuts a long block short', () => {
  const body = `{\n${'  step();\n'.repeat(20)}}`;
  expect(diffOf(`function run() ${body}\n`, body, '{}')).toEqual([
    '- function run() {',
    '-   step();',
    '-   step();',
    '- … 19 more lines',
    '+ function run() {}',
  ]);
});

test('keeps the change in view on a long line, with both sides lined up', () => {
  const [removed, added] = diffOf(`${'x, '.repeat(200)}a < b${', y'.repeat(200)}`, 'a < b', 'a > b');
  expect(removed).toMatch(/^- ….{20,40}a < b.{50,70}…$/);
  expect(added).toBe(removed!.replace('-', '+').replace('<', '>'));
});

test('never cuts a character in half', () => {
  const faces = '😀'.repeat(100);
  for (const gap of ['', ' ']) {
    expect(diffOf(`${faces}${gap}a < b${faces}`, 'a < b', 'a > b').join('')).not.toMatch(/\p{Surrogate}/u);
  }
});
