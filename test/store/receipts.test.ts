/** The receipt file, and the writing of tests with it. */

import { readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Project } from '../../src/core/project.ts';
import { currentText, writeChanges } from '../../src/store/changes.ts';
import { parseLines, printLines } from '../../src/store/line-file.ts';
import { type Receipt, RECEIPTS } from '../../src/store/receipt-format.ts';
import { readReceipts, receiptChanges, updateReceipts } from '../../src/store/receipts.ts';
import { folder } from '../project/folder.ts';

const KILL = {
  file: 'a.js',
  original: '1',
  replacement: '2',
  id: 'a',
  fingerprint: 'a7055b85b636.d4fc621ea283...46757f..8e53d5.-.0.0.0.1.1',
};
const receipt = (name: string): Receipt => ({
  kind: 'test',
  file: 'a.test.js',
  name,
  sentence: 'It gives 1.',
  kills: [KILL],
});
const print = (...receipts: Receipt[]): string =>
  printLines(RECEIPTS, { entries: receipts, others: [], lineEnd: '\n' });
const projectIn = (files: Record<string, string>): Project => {
  const { path } = folder(files);
  return { root: path, cwd: path } as Project;
};

test('reads the union of two branches, and keeps lines of later kinds', () => {
  const later = '{"kind":"property","seed":1}';
  const file = parseLines(
    RECEIPTS,
    `\uFEFF${print(receipt('b'), receipt('a\u202E'))}${later}\n${print(receipt('b'))}`.replaceAll('\n', '\r\n'),
    'r',
  );
  expect(file.entries).toEqual([receipt('a\u202E'), receipt('b')]);
  expect(printLines(RECEIPTS, file)).toMatch(
    /^\{"testbite":"receipts","formatVersion":1\}\r\n\{"kind":"property".*\r\n.*a\\u202e.*\r\n.*\r\n$/,
  );
});

test.for([
  ['{"testbite":"receipts","formatVersion":2}', 'r has format version 2'],
  ['<<<<<<< HEAD', 'r:3 is the marker of a merge conflict'],
  ['{"kind":', 'r:3 is not a receipt: it is not one whole JSON object'],
  [JSON.stringify({ ...receipt('a'), file: '../a.js' }), '"file": not a plain path'],
  [JSON.stringify({ ...receipt('a'), kills: [{ ...KILL, fingerprint: 'a' }] }), '"kills.0.fingerprint": altered'],
])('refuses %s', ([line, words]) => {
  expect(() => parseLines(RECEIPTS, print(receipt('a')) + line!, 'r')).toThrow(words);
});

test("adds its rule for merges beside the waivers' rule", async () => {
  const project = projectIn({ '.testbite/.gitattributes': 'waivers.jsonl merge=union' });
  await Promise.all(['a', 'b'].map((name) => updateReceipts(project, (known) => [...known, receipt(name)])));
  expect(readReceipts(project)).toEqual([receipt('a'), receipt('b')]);
  expect(readFileSync(join(project.root, '.testbite/.gitattributes'), 'utf8')).toBe(
    'waivers.jsonl merge=union\nreceipts.jsonl merge=union\n',
  );
});

test.for([
  ['has been edited meanwhile', { file: 'old.js', before: 'older' }, 'old.js has changed'],
  ['has appeared meanwhile', { file: 'old.js' }, 'old.js has changed'],
  ['lies outside', { file: 'out/new.js' }, 'lies outside the project'],
  ['is a link', { file: 'link.js', before: 'old' }, 'is a link'],
] as const)('writes nothing at all when one file %s', async ([, change, words]) => {
  const [project, outside] = [projectIn({ 'old.js': 'old' }), folder()];
  symlinkSync(outside.path, join(project.root, 'out'));
  symlinkSync('old.js', join(project.root, 'link.js'));
  const changes = [
    { file: 'new.js', text: 'new' },
    { ...change, text: 'new' },
  ];
  await expect(writeChanges(project, () => [...changes, ...receiptChanges(project, [receipt('a')])])).rejects.toThrow(
    words,
  );
  expect(readdirSync(project.root, { recursive: true })).toEqual(['.testbite', 'link.js', 'old.js', 'out']);
  expect(readFileSync(join(project.root, 'old.js'), 'utf8')).toBe('old');
});

test("leaves another writer's lock alone", async () => {
  const project = projectIn({ '.testbite/write.lock': '' });
  utimesSync(join(project.root, '.testbite/write.lock'), 0, 0);
  await expect(updateReceipts(project, () => [receipt('a')])).rejects.toThrow('write.lock is in the way');
  expect(readdirSync(join(project.root, '.testbite'))).toEqual(['write.lock']);
});

test('plans again for each writer that came between, and makes a missing folder', async () => {
  const project = projectIn({});
  const append = (text: string): Promise<void> =>
    writeChanges(project, () => {
      const before = currentText(project, 'new/log');
      return [{ file: 'new/log', before, text: (before ?? '') + text }];
    });
  await Promise.all(['a', 'b', 'c', 'd'].map(append));
  expect(currentText(project, 'new/log')!.split('').toSorted()).toEqual(['a', 'b', 'c', 'd']);
});
