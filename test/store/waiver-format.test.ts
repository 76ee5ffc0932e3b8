/** The waiver file as editors, merges and other versions of testbite leave it. */

import { expect, test } from 'vitest';
import { parseLines, printLines } from '../../src/store/line-file.ts';
import { type Waiver, WAIVERS } from '../../src/store/waiver-format.ts';
import { refusal } from '../project/folder.ts';

const HEADER = '{"testbite":"waivers","formatVersion":1}';

function waiver(file: string, rest: object = {}): Waiver {
  const fingerprint = '91621bc3bc08.e1739c35e029.....719b89.-.0.0.0.1.1';
  return { kind: 'mutant', file, original: '1', replacement: '2', reason: 'why', id: 'id', fingerprint, ...rest };
}

const [A, B] = [JSON.stringify(waiver('a.ts')), JSON.stringify(waiver('b.ts'))];
const CLEAN = `${HEADER}\n${A}\n${B}\n`;

function rewritten(text: string): string {
  return printLines(WAIVERS, parseLines(WAIVERS, text, 'w'));
}

test.for([
  ['a byte-order mark, also one that a merge moved', `\uFEFF${HEADER}\n${A}\n\uFEFF${HEADER}\n${B}\n`],
  ['lines twice and in any order', `${B}\n${A}\n${HEADER}\n${B}\n${HEADER}`],
  ['blank lines and indentation', `\n${HEADER}\n\n  ${A} \n\t${B}\n\n`],
  ['no header', `${A}\n${B}\n`],
])('tidies %s', ([, text]) => {
  expect(rewritten(text!)).toBe(CLEAN);
});

test('keeps CRLF', () => {
  expect(rewritten(CLEAN.replaceAll('\n', '\r\n'))).toBe(CLEAN.replaceAll('\n', '\r\n'));
});

test('keeps kinds and fields that it does not know', () => {
  const text = `${HEADER}\n{"kind":"finding", "n":1.0}\n${JSON.stringify(waiver('a.ts', { ticket: 7 }))}\n`;
  expect(parseLines(WAIVERS, text, 'w').entries).toHaveLength(1);
  expect(rewritten(text)).toBe(text);
});

test('a reason stays text, on one plain line', () => {
  const waivers = [waiver('a.ts', { reason: 'é 😀 "q" \\ \r\n<<<<<<< x\n\u001B[2J\u009B\u2028\u202E' })];
  const text = printLines(WAIVERS, { entries: waivers, others: [], lineEnd: '\n' });
  expect(text).toMatch(/^(?:[ -~é😀]+\n){2}$/u);
  expect(parseLines(WAIVERS, text, 'w').entries).toEqual(waivers);
});

test.for([
  [`<<<<<<< HEAD\n${A}\n=======\n${B}\n>>>>>>> x`, 'w:2 is the marker of a merge conflict', 'keep all the others'],
  [A.slice(0, -9), 'w:2 is not a waiver: it is not one whole JSON object', 'Restore that line'],
  ['null', 'not one whole JSON object', 'Restore'],
  ['{}', 'no text under "kind"', 'Restore'],
  [A.replace('mutant', 'Mutant '), 'not a word in lower case', 'Restore'],
  [A.replace('"why"', '7'), 'no text under "reason"', 'Restore'],
  [A.replace('.719b89', ''), '"fingerprint" has been altered', 'Restore'],
  [A.replace('a.ts', '../a.ts'), 'not a plain path', 'Restore'],
  [A.replace('a.ts', '/a.ts'), 'not a plain path', 'Restore'],
  [`new syntax\n${HEADER.replace('1', '2')}`, 'w has format version 2, and this testbite reads up to 1', 'Upgrade'],
])('refuses %j', async ([lines, cause, remedy]) => {
  expect(await refusal(() => parseLines(WAIVERS, `${HEADER}\n${lines}\n`, 'w'))).toEqual({
    cause: expect.stringContaining(cause!),
    remedy: expect.stringContaining(remedy!),
  });
});
