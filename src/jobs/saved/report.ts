/** Reads a saved report, testbite's or StrykerJS's, and finds its mutants in today's source. */

import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { usageError, type UserError } from '../../core/errors.ts';
import type { Edit, Status } from '../../core/mutant.ts';
import type { FileResult, TestChoice } from '../../core/result.ts';
import type { TestRef } from '../../core/run.ts';
import { LineIndex, type Position, type Source, type Span, withoutLoneReturns } from '../../core/source.ts';
import { conform, readReportJson, WRITE_ONE } from './json.ts';
import type { AnyFile } from './shapes.ts';

export interface SavedReport {
  files: SavedFile[];
  testChoice: TestChoice;
  /** The tests that judged nothing, by their paths from the project's root. */
  setAside: TestRef[];
  /** The packages whose tests the root's suite has, by their folders. */
  testedFromRoot?: string[];
  /** Where the command ran, relative to the project's root: `.`, `packages/app`. Only testbite's reports say. */
  folder?: string;
}

export interface SavedFile {
  /** The report's key: relative to the folder where the command ran. */
  file: string;
  /** The report's own, or else that of the text it holds. */
  sourceHash: string;
  mutants: SavedMutant[];
}

interface SavedMutant {
  id: string;
  operator: string;
  status: Status;
  reason?: string;
  /** As `LineIndex` counts, whichever tool wrote the report. */
  location: Location;
  replacement: string;
}

interface Location {
  start: Position;
  end: Position;
}

const BOM = /^\uFEFF/;
const LINE_BREAK = /\r?\n/g;
/** StrykerJS takes its positions from Babel, which ends a line wherever JavaScript does. */
const STRYKER_LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;

/** The same for a file's LF and CRLF checkouts, with or without a byte-order mark. */
export function sourceHash(text: string): string {
  return createHash('sha256').update(text.replace(BOM, '').replaceAll('\r\n', '\n')).digest('hex');
}

/** That of the file that was judged, whatever has been masked since. */
export function originalHash(file: FileResult): string {
  return file.sourceHash ?? sourceHash(file.source.text);
}

export async function readSavedReport(path: string): Promise<SavedReport> {
  const json = await readReportJson(path);
  // zod is slow to load, and most runs read no report.
  const { anyFileShape, anyReportShape } = await import('./shapes.ts');
  const { files, testbite } = conform(path, anyReportShape, json, []);
  const lineBreak = testbite ? LINE_BREAK : STRYKER_LINE_BREAK;
  return {
    files: Object.entries(files).map(([file, entry]) =>
      savedFile(path, file, conform(path, anyFileShape, entry, ['files', file]), lineBreak),
    ),
    testChoice: testbite?.testChoice ?? {},
    setAside: (testbite?.setAside ?? []).map(({ file, name }) => ({
      file: file && posix.join(testbite?.folder ?? '', file),
      name,
    })),
    testedFromRoot: testbite?.testedFromRoot,
    folder: testbite?.folder,
  };
}

/** One edit for each mutant, in the same order. */
export function editsOn(saved: SavedFile, source: Source): Edit[] {
  const changed = (): UserError =>
    usageError(
      `${saved.file} has changed since the report was written, so the report's mutants no longer fit it.`,
      'Restore the file, or write a new report with `testbite check`.',
    );
  if (sourceHash(source.text) !== saved.sourceHash) throw changed();
  const lines = linesOf(source.text, LINE_BREAK);
  return saved.mutants.map(({ operator, location, replacement }) => {
    const span = spanIn(lines, location);
    if (!span) throw changed();
    return { operator, span, replacement };
  });
}

function savedFile(path: string, file: string, raw: AnyFile, lineBreak: RegExp): SavedFile {
  // StrykerJS keeps a byte-order mark in `source`, and counts it in the columns of line 1.
  const lines = linesOf(raw.source, lineBreak);
  const text = withoutLoneReturns(raw.source.replace(BOM, ''));
  const bom = raw.source.length - text.length;
  const index = new LineIndex(text);

  const mutants = raw.mutants.map(({ id, mutatorName, status, statusReason, location, replacement }): SavedMutant => {
    const which = `Mutant ${id} of ${file} in ${path}`;
    if (replacement === undefined) throw usageError(`${which} has no replacement, so it cannot be run.`, WRITE_ONE);
    const span = spanIn(lines, location);
    if (!span || span.start < bom) {
      const { start, end } = location;
      const range = `${start.line}:${start.column} to ${end.line}:${end.column}`;
      throw usageError(`${which} runs from ${range}, which is not a range of that file.`, WRITE_ONE);
    }
    const recounted = { start: index.position(span.start - bom), end: index.position(span.end - bom) };
    return { id, operator: mutatorName, status, reason: statusReason, location: recounted, replacement };
  });
  return { file, sourceHash: raw.sourceHash ?? sourceHash(text), mutants };
}

/** Each line, less its ending. */
function linesOf(text: string, lineBreak: RegExp): Span[] {
  const lines: Span[] = [];
  let start = 0;
  for (const { 0: ending, index } of text.matchAll(lineBreak)) {
    lines.push({ start, end: index });
    start = index + ending.length;
  }
  return [...lines, { start, end: text.length }];
}

function spanIn(lines: Span[], location: Location): Span | undefined {
  const [start, end] = [location.start, location.end].map(({ line, column }) => {
    const span = lines[line - 1];
    return span && column >= 1 && span.start + column - 1 <= span.end ? span.start + column - 1 : undefined;
  });
  return start !== undefined && end !== undefined && start <= end ? { start, end } : undefined;
}
