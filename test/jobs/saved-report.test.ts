/** Reading saved reports, and finding their mutants in the source. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editsOn, readSavedReport, type SavedReport } from '../../src/jobs/saved/report.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { temporaryFolder } from '../cli/folder.ts';
import { fileOf, resultOf } from '../reports/results.ts';

const TEXT = 'const face = "😀" + a;\nif (a < b) {\n  go();\n}\n';
const CRLF = TEXT.replaceAll('\n', '\r\n');

function read(content: string | object): Promise<SavedReport> {
  const path = join(temporaryFolder(), 'report.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return readSavedReport(path);
}

function ownReport(text: string, file = 'a.ts'): string {
  const mutants = [
    { from: 'a < b', to: 'a <= b', verdict: 'Killed' },
    { from: '"😀" + a', to: '"😀" - a', verdict: 'Survived' },
    { from: 'go();', to: '', verdict: 'Ignored' },
  ] as const;
  const testChoice = { runner: 'reference', testCommand: 'make test', tests: ['test'] };
  return checkJson(resultOf([fileOf(file, text, [...mutants])], { testChoice }), 'packages/app');
}

function strykerReport(source: string, [line, column, endLine, endColumn]: number[], rest: object = {}): object {
  const location = { start: { line, column }, end: { line: endLine, column: endColumn } };
  const mutant = { id: '7', mutatorName: 'EqualityOperator', replacement: 'x', status: 'Survived', location, ...rest };
  return { schemaVersion: '1.0', files: { 'a.ts': { language: 'typescript', source, mutants: [mutant] } } };
}

function originals({ files: [saved] }: SavedReport, text: string): string[] {
  return editsOn(saved!, { file: 'a.ts', text }).map(({ span }) => text.slice(span.start, span.end));
}

function refusal(cause: RegExp): object {
  return { problem: { exitCode: 2, cause: expect.stringMatching(cause), remedy: expect.stringMatching(/testbite/) } };
}

describe("testbite's reports", () => {
  test('read back as they were written', async () => {
    const report = await read(`\uFEFF${ownReport(TEXT)}`);
    expect(report).toMatchObject({
      folder: 'packages/app',
      testChoice: { runner: 'reference', testCommand: 'make test', tests: ['test'] },
    });
    expect(report.files[0]!.mutants[0]).toEqual({
      id: 'a.ts#0',
      operator: 'EqualityOperator',
      status: 'Killed',
      reason: 'expected 1 to be 2',
      location: { start: { line: 2, column: 5 }, end: { line: 2, column: 10 } },
      replacement: 'a <= b',
    });
  });

  test.for([
    ['LF on LF', TEXT, TEXT],
    ['LF on CRLF', TEXT, CRLF],
    ['CRLF on LF', CRLF, TEXT],
    ['a line separator in a comment', `/* \u2028 */${TEXT}`, `/* \u2028 */${TEXT}`],
  ])('give their edits in order: %s', async ([, then, now]) => {
    expect(originals(await read(ownReport(then!)), now!)).toEqual(['a < b', '"😀" + a', 'go();']);
  });

  test('know their source by its hash, even when the text they hold was masked', async () => {
    const report = await read(ownReport(TEXT).replace('const face', 'const ****'));
    expect(originals(report, TEXT)).toHaveLength(3);
    expect(() => originals(report, TEXT.replace('face', '****'))).toThrow('a.ts has changed');
  });

  test('keep a file named __proto__', async () => {
    expect((await read(ownReport(TEXT, '__proto__'))).files.map(({ file }) => file)).toEqual(['__proto__']);
  });
});

describe("StrykerJS's reports", () => {
  test('have no folder and no choice of tests', async () => {
    expect(await read(strykerReport(TEXT, [2, 5, 2, 10]))).toMatchObject({ folder: undefined, testChoice: {} });
  });

  test('count a byte-order mark on line 1, and only there', async () => {
    expect(originals(await read(strykerReport(`\uFEFF${TEXT}`, [1, 8, 1, 12])), TEXT)).toEqual(['face']);
    expect(originals(await read(strykerReport(`\uFEFF${TEXT}`, [2, 5, 2, 10])), TEXT)).toEqual(['a < b']);
  });

  test('count a line separator as the end of a line', async () => {
    const text = 'const s = "\u2028";\na < b;';
    expect(originals(await read(strykerReport(text, [3, 1, 3, 6])), text)).toEqual(['a < b']);
  });

  test('match a source whose lines end in lone carriage returns', async () => {
    expect(originals(await read(strykerReport(TEXT.replaceAll('\n', '\r'), [2, 5, 2, 10])), TEXT)).toEqual(['a < b']);
  });

  test('span lines in a checkout with other line endings', async () => {
    expect(originals(await read(strykerReport(TEXT, [2, 12, 4, 2])), CRLF)).toEqual(['{\r\n  go();\r\n}']);
  });

  test('refuse a source that changed anywhere', async () => {
    const report = await read(strykerReport(TEXT, [2, 5, 2, 10]));
    expect(() => originals(report, `${TEXT}\n`)).toThrow('a.ts has changed');
  });
});

describe('a bad report', () => {
  test('is refused when missing, or a folder', async () => {
    const folder = temporaryFolder();
    await expect(readSavedReport(join(folder, 'no.json'))).rejects.toMatchObject(refusal(/no report at .*no\.json/));
    await expect(readSavedReport(folder)).rejects.toMatchObject(refusal(/Cannot read/));
  });

  test.for<[string, string | object, RegExp]>([
    ['cut short', '{"files": {', /not valid JSON/],
    ['null', 'null', /not a mutation report. At the top/],
    ['without files', { name: 'a package' }, /At files/],
    ['with a list of files', { files: [] }, /At files/],
    ['of a newer format', { testbite: { formatVersion: 2 } }, /format version 2/],
    ['with an unknown status', strykerReport(TEXT, [1, 1, 1, 2], { status: 'Gone' }), /a.ts > mutants > 0 > status/],
    [
      'without a replacement',
      strykerReport(TEXT, [1, 1, 1, 2], { replacement: undefined }),
      /Mutant 7 .* no replacement/,
    ],
    ['past the last line', strykerReport(TEXT, [9, 1, 9, 2]), /9:1 to 9:2/],
    ['past the end of a line', strykerReport(TEXT, [3, 3, 3, 9]), /not a range/],
    ['with columns from 0', strykerReport(TEXT, [2, 0, 2, 2]), /not a range/],
    ['ending before it starts', strykerReport(TEXT, [2, 5, 2, 4]), /not a range/],
  ])('is refused when %s', async ([, content, cause]) => {
    await expect(read(content)).rejects.toMatchObject(refusal(cause));
  });
});
