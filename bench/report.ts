/** Reads and compares reports in mutation-testing-report-schema, as far as the benchmark needs them. */

import { readJson } from './files.ts';

interface Position {
  line: number;
  column: number;
}

export interface Mutant {
  id: string;
  mutatorName: string;
  location: { start: Position; end: Position };
  replacement?: string;
  status: string;
  judgedBy?: string;
  witness?: object;
}

export interface Report {
  files: Record<string, { mutants: Mutant[] }>;
}

export interface Difference {
  file: string;
  line: number;
  column: number;
  replacement: string;
  theirs: string;
  /** `missing` when testbite's report lacks the mutant. */
  ours: string;
}

export function readReport(path: string): Report {
  return readJson(path) as Report;
}

export function mutantsOf(report: Report): Mutant[] {
  return Object.values(report.files).flatMap(({ mutants }) => mutants);
}

export function isDetected(status: string): boolean {
  return status === 'Killed' || status === 'Timeout';
}

export function isUndetected(status: string): boolean {
  return status === 'Survived' || status === 'NoCoverage';
}

/** Whether a tool did the work for this mutant. A time means little unless it did for all. */
export function isJudged(status: string): boolean {
  return isDetected(status) || isUndetected(status) || status === 'CompileError';
}

/** The peer's mutants that only one tool detects, or only one misses. Killed and Timeout count as equal. */
export function differences(theirs: Report, ours: Report): Difference[] {
  return Object.entries(theirs.files).flatMap(([file, { mutants }]) => {
    const statuses = new Map(ours.files[file]?.mutants.map((mutant) => [identity(mutant), mutant.status]));
    return mutants.flatMap((mutant) => {
      const status = statuses.get(identity(mutant)) ?? 'missing';
      if ([isDetected, isUndetected].every((is) => is(status) === is(mutant.status))) return [];
      const { line, column } = mutant.location.start;
      return [{ file, line, column, replacement: mutant.replacement ?? '', theirs: mutant.status, ours: status }];
    });
  });
}

/** A copy of the report, with every other field as it was. */
export function keepOnly(report: Report, kept: Set<Mutant>): Report {
  const files = Object.entries(report.files).map(
    ([file, entry]) => [file, { ...entry, mutants: entry.mutants.filter((mutant) => kept.has(mutant)) }] as const,
  );
  return { ...report, files: Object.fromEntries(files) };
}

// Ids are each tool's own, so mutants are matched by their edit.
function identity({ location: { start, end }, mutatorName, replacement }: Mutant): string {
  return JSON.stringify([start.line, start.column, end.line, end.column, mutatorName, replacement]);
}
