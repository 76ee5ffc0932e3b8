/** The JSON report of `check`. */

import { createHash } from 'node:crypto';
import { Ajv } from 'ajv';
import { schema } from 'mutation-testing-report-schema';
import { expect, test } from 'vitest';
import type { Verdict } from '../../src/core/mutant.ts';
import type { CheckResult } from '../../src/core/result.ts';
import { VERSION } from '../../src/core/version.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { fileOf, fileWith, resultOf } from './results.ts';

const ajv = new Ajv({ validateFormats: false });
const validate = ajv.compile(schema);

interface Report {
  testbite: { uncoveredLines: object };
  files: Record<string, { source: string; sourceHash: string; mutants: object[] }>;
  testFiles: object;
}

/** Every report that a test looks at is also held against the public schema. */
function reportOf(result: CheckResult): Report {
  const report: unknown = JSON.parse(checkJson(result, '.'));
  expect(validate(report) || ajv.errorsText(validate.errors)).toBe(true);
  return report as Report;
}

function killedBy(name: string): Verdict {
  return {
    status: 'Killed',
    judgedBy: 'vitest',
    failure: { kind: 'assertion', message: 'no', test: { file: 'a.test.ts', name } },
  };
}

test('gives each status its judge and its reason', () => {
  const counts = {
    Killed: 1,
    Timeout: 1,
    Survived: 1,
    NoCoverage: 1,
    Ignored: 1,
    CompileError: 1,
    RuntimeError: 1,
    Pending: 1,
  };
  const edit = {
    id: expect.any(String),
    mutatorName: 'EqualityOperator',
    replacement: 'a <= b',
    location: { start: { line: 1, column: 1 }, end: { line: 1, column: 6 } },
  };
  expect(reportOf(resultOf([fileWith(counts)])).files['src/a.ts']!.mutants).toEqual([
    { ...edit, status: 'Killed', judgedBy: 'vitest', statusReason: 'expected 1 to be 2' },
    { ...edit, status: 'Timeout', judgedBy: 'reference', statusReason: 'why it is Timeout' },
    { ...edit, status: 'Survived', judgedBy: 'vitest' },
    { ...edit, status: 'NoCoverage', judgedBy: 'vitest' },
    { ...edit, status: 'Ignored', statusReason: 'why it is Ignored' },
    { ...edit, status: 'CompileError', judgedBy: 'reference', statusReason: 'why it is CompileError' },
    { ...edit, status: 'RuntimeError', statusReason: 'why it is RuntimeError' },
    { ...edit, status: 'Pending', statusReason: 'why it is Pending' },
  ]);
});

test("holds testbite's own fields at the top", () => {
  const file = { ...fileWith({ Killed: 3, Survived: 1 }), coverage: { covered: [1], uncovered: [{ line: 2 }] } };
  const rest = { notes: ['Slow.'], skipped: [{ file: 'big.ts', reason: 'large' }], testChoice: { tests: ['test'] } };
  const report = reportOf(resultOf([file, fileWith({ Survived: 1 }, true)], { ...rest, stopped: 'max-time' }));
  expect(report.testbite).toEqual({
    ...rest,
    setAside: [],
    staleWaivers: [],
    version: VERSION,
    formatVersion: 1,
    folder: '.',
    scope: 'changes since main',
    stopped: 'max-time',
    score: 75,
    lineCoverage: 50,
    uncoveredLines: { 'src/a.ts': [2] },
    placeboTests: [],
  });
  expect(report.files['src/reached.ts']!.mutants).toMatchObject([{ viaTests: true }]);
});

test('an empty scope has no score, and says why', () => {
  const { testbite } = reportOf(resultOf([], { emptyBecause: 'Nothing changed.' }));
  expect(testbite).toMatchObject({ score: null, lineCoverage: null, emptyBecause: 'Nothing changed.' });
});

test('lists each killing test once', () => {
  const sketches = ['adds', 'adds', ''].map((name) => ({ from: 'a', to: 'b', verdict: killedBy(name) }));
  const { files, testFiles } = reportOf(resultOf([fileOf('a.ts', 'a', sketches)]));
  const ids = ['a.test.ts > adds', 'a.test.ts > adds', 'a.test.ts'];
  expect(files['a.ts']!.mutants).toMatchObject(ids.map((id) => ({ killedBy: [id] })));
  expect(testFiles).toEqual({
    'a.test.ts': {
      tests: [
        { id: 'a.test.ts > adds', name: 'adds' },
        { id: 'a.test.ts', name: '(the whole file)' },
      ],
    },
  });
});

test('keeps CRLF in the source, and hashes it as LF', () => {
  expect(reportOf(resultOf([fileOf('a.ts', 'a\r\nb\r\n', [])])).files['a.ts']).toMatchObject({
    source: 'a\r\nb\r\n',
    sourceHash: createHash('sha256').update('a\nb\n').digest('hex'),
  });
});

test('takes any name as a key', () => {
  const names = ['__proto__', 'constructor', 'toJSON'];
  const report = reportOf(
    resultOf(names.map((name) => fileOf(name, 'a', [], { covered: [], uncovered: [{ line: 1 }] }))),
  );
  expect(Object.keys(report.files)).toEqual(names);
  expect(Object.keys(report.testbite.uncoveredLines)).toEqual(names);
});

test('prints no control character or CI command, and loses none', () => {
  const source = '\u001B[2J \u009B2J ###[error]';
  const result = resultOf([fileOf('a.ts', source, [])]);
  expect(checkJson(result, '.').replaceAll('\n', '')).not.toMatch(/\p{Cc}|##\[/u);
  expect(reportOf(result).files['a.ts']!.source).toBe(source);
});
