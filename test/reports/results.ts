/** Builds the results that reports and gates are tested on. */

import type { Status, Verdict } from '../../src/core/mutant.ts';
import type { CheckResult, FileResult, Judged, Replay, VerifyResult } from '../../src/core/result.ts';

export interface Sketch {
  /** The mutant replaces the first place where this stands. */
  from: string;
  to: string;
  verdict: Status | Verdict;
  operator?: string;
  viaTests?: boolean;
}

export function fileOf(file: string, text: string, sketches: Sketch[], coverage?: FileResult['coverage']): FileResult {
  const mutants = sketches.map(
    ({ from, to, verdict, operator = 'EqualityOperator', viaTests = false }, index): Judged => {
      const start = text.indexOf(from);
      if (start === -1) throw new Error(`${file} does not hold ${from}`);
      return {
        mutant: { id: `${file}#${index}`, file, operator, span: { start, end: start + from.length }, replacement: to },
        verdict: typeof verdict === 'string' ? verdictOf(verdict) : verdict,
        viaTests,
      };
    },
  );
  return { source: { file, text }, dialect: 'typescript', mutants, coverage };
}

function verdictOf(status: Status): Verdict {
  switch (status) {
    case 'Killed':
      return { status, judgedBy: 'vitest', failure: { kind: 'assertion', message: 'expected 1 to be 2' } };
    case 'Survived':
    case 'NoCoverage':
      return { status, judgedBy: 'vitest' };
    case 'Timeout':
    case 'CompileError':
      return { status, judgedBy: 'reference', reason: `why it is ${status}` };
    default:
      return { status, reason: `why it is ${status}` };
  }
}

/** A file with so many mutants of each status, and one covered line. */
export function fileWith(counts: Partial<Record<Status, number>>, viaTests = false): FileResult {
  const sketches = Object.entries(counts).flatMap(([status, count]) =>
    Array.from({ length: count }, (): Sketch => ({ from: 'a < b', to: 'a <= b', verdict: status as Status, viaTests })),
  );
  return viaTests
    ? fileOf('src/reached.ts', 'a < b;\n', sketches)
    : fileOf('src/a.ts', 'a < b;\n', sketches, { covered: [1], uncovered: [] });
}

export function resultOf(files: FileResult[], rest: Partial<CheckResult> = {}): CheckResult {
  return {
    scope: 'changes since main',
    files,
    skipped: [],
    setAside: [],
    staleWaivers: [],
    notes: [],
    testChoice: {},
    durationMs: 1234,
    ...rest,
  };
}

export function replaysOf(sketches: Partial<Replay>[], rest: Partial<VerifyResult> = {}): VerifyResult {
  const replays = sketches.map((sketch, index): Replay => ({
    file: 'src/a.ts',
    position: { line: index + 1, column: 3 },
    original: 'a < b',
    replacement: 'a <= b',
    reported: 'Survived',
    observed: 'passed',
    agrees: true,
    ...sketch,
  }));
  return {
    command: 'vitest run',
    replayable: replays.length,
    chosen: replays.length,
    replays,
    durationMs: 65_000,
    ...rest,
  };
}
