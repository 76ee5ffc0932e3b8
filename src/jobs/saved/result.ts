/** Reads one of testbite's JSON reports back into the result that it was written from. */

import { posix } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Verdict } from '../../core/mutant.ts';
import type { CheckResult, FileResult, Judged } from '../../core/result.ts';
import type { TestRef } from '../../core/run.ts';
import { LineIndex } from '../../core/source.ts';
import { conform, readReportJson } from './json.ts';
import { sourceHash } from './report.ts';
import { fileShape, type MutantJson, reportShape, testFileShape } from './shapes.ts';

export interface SavedResult {
  /** As the user named it. */
  path: string;
  result: CheckResult;
  /** Where the command ran, relative to the project's root. */
  folder: string;
  /** That of the testbite which wrote it. */
  version: string;
}

type TestsById = Map<string, TestRef>;

const WRITE_ONE = 'Write one with `testbite check --output report.json`.';
const NO_SECOND_COST = ' It pays for no stored answer twice. `testbite review` shows the tests that it left waiting.';
/** Each with a key that its JSON has, and that of no later one. */
const OTHER_JOBS = { hunt: 'units', harden: 'funnel', verify: 'replays', claims: 'claims', matrix: 'cells' };

export async function readSavedResult(path: string): Promise<SavedResult> {
  const json = await readReportJson(path, WRITE_ONE);
  refuseOtherKinds(path, json);
  const { files, testFiles, testbite } = conform(path, reportShape, json, [], WRITE_ONE);
  const { version, folder, placeboTests, placeboGaps, ...rest } = testbite;
  const placebos = placeboGaps && { tests: placeboTests, gaps: placeboGaps };
  const tests = testsById(path, testFiles);
  const results = Object.entries(files).map(([file, entry]) => fileResult({ path, folder, tests }, file, entry));
  return { path, folder, version, result: { ...rest, placebos, files: results } };
}

/** The shape would refuse these too, but only by naming a key. */
function refuseOtherKinds(path: string, json: unknown): void {
  const top = (json ?? {}) as Record<string, unknown>;
  const { files, testbite } = top;
  const job = testbite ? Object.entries(OTHER_JOBS).find(([, key]) => key in top)?.[0] : undefined;
  if (job) {
    throw usageError(
      `${path} is a report of \`${job}\`, and \`report\` reads only those of \`check\`.`,
      `For another format, run \`testbite ${job}\` again with --format or --output.${'funnel' in top ? NO_SECOND_COST : ''}`,
    );
  }
  if (!files || typeof files !== 'object' || Array.isArray(files)) return;
  if (testbite) return;
  throw usageError(
    `${path} was written by another tool, such as StrykerJS, and lacks what \`report\` needs.`,
    `To judge its mutants again: testbite check --mutants ${path}`,
  );
}

function testsById(path: string, testFiles: Record<string, unknown>): TestsById {
  const tests: TestsById = new Map();
  for (const [file, entry] of Object.entries(testFiles)) {
    for (const { id, name } of conform(path, testFileShape, entry, ['testFiles', file], WRITE_ONE).tests) {
      // A failure of the whole file has the file's own name as its id.
      tests.set(id, { file, name: id === file ? '' : name });
    }
  }
  return tests;
}

function fileResult(
  report: { path: string; folder: string; tests: TestsById },
  file: string,
  entry: unknown,
): FileResult {
  const { path, folder, tests } = report;
  const parsed = conform(path, fileShape, entry, ['files', file], WRITE_ONE);
  const { language, source: text, coverage, mutants } = parsed;
  const index = new LineIndex(text);
  const judged = mutants.map((saved): Judged => {
    const { id, mutatorName: operator, location, replacement, fitted, viaTests = false, order, witness } = saved;
    const [start, end] = [index.offset(location.start), index.offset(location.end)];
    if (start === undefined || end === undefined || start > end || end > text.length) {
      throw usageError(`Mutant ${id} of ${file} in ${path} lies outside that file.`, WRITE_ONE);
    }
    const mutant = { id, file: posix.join(folder, file), operator, span: { start, end }, replacement, fitted };
    return { mutant, verdict: verdictOf(saved, tests), viaTests, order, witness };
  });
  return {
    source: { file, text },
    sourceHash: parsed.sourceHash ?? sourceHash(text),
    dialect: language,
    mutants: judged,
    coverage,
  };
}

function verdictOf(saved: MutantJson, tests: TestsById): Verdict {
  switch (saved.status) {
    case 'Killed': {
      // No report keeps or shows the kind of a failure. Whichever it was, the test command would exit with one.
      const failure = {
        kind: 'exit',
        message: saved.statusReason,
        test: tests.get(saved.killedBy?.[0] ?? ''),
      } as const;
      return { status: saved.status, judgedBy: saved.judgedBy, failure };
    }
    case 'Timeout':
    case 'CompileError':
      return { status: saved.status, judgedBy: saved.judgedBy, reason: saved.statusReason };
    case 'Survived':
    case 'NoCoverage':
      return { status: saved.status, judgedBy: saved.judgedBy };
    case 'Ignored':
    case 'RuntimeError':
    case 'Pending':
      return { status: saved.status, reason: saved.statusReason };
  }
}
