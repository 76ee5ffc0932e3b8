/** Reads a saved report, testbite's or StrykerJS's, and finds its mutants in today's source. */

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { ZodType } from 'zod';
import { usageError, type UserError } from '../core/errors.ts';
import type { Edit, Status } from '../core/mutant.ts';
import type { FileResult, TestChoice } from '../core/result.ts';
import type { TestRef } from '../core/run.ts';
import { LineIndex, type Position, type Source, type Span, withoutLoneReturns } from '../core/source.ts';
import { REPORT_FORMAT_VERSION } from '../core/version.ts';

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

interface RawReport {
  files: Record<string, unknown>;
  testbite?: { folder?: string; testChoice?: TestChoice; setAside?: TestRef[]; testedFromRoot?: string[] };
}

interface RawFile {
  source: string;
  sourceHash?: string;
  mutants: {
    id: string;
    mutatorName: string;
    status: Status;
    statusReason?: string;
    location: Location;
    replacement?: string;
  }[];
}

const BOM = /^\uFEFF/;
const LINE_BREAK = /\r?\n/g;
/** StrykerJS takes its positions from Babel, which ends a line wherever JavaScript does. */
const STRYKER_LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;
const WRITE_ONE = "Write one with `testbite check --output report.json`, or with StrykerJS's json reporter.";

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
  const shapes = await loadShapes();
  const { files, testbite } = conform(path, shapes.report, json, []);
  const lineBreak = testbite ? LINE_BREAK : STRYKER_LINE_BREAK;
  return {
    files: Object.entries(files).map(([file, entry]) =>
      savedFile(path, file, conform(path, shapes.file, entry, ['files', file]), lineBreak),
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

/** `remedy` says how to get a report that would do. */
export async function readReportJson(path: string, remedy = WRITE_ONE): Promise<unknown> {
  const json = await readJson(path, remedy);
  refuseNewerFormat(path, json);
  return json;
}

async function readJson(path: string, remedy: string): Promise<unknown> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? `There is no report at ${path}.` : `Cannot read ${path}: ${error.message}`;
    throw usageError(cause, `Name the JSON file of a report. ${remedy}`);
  });
  try {
    return JSON.parse(text.replace(BOM, '')) as unknown;
  } catch (error) {
    throw usageError(`The report ${path} is not valid JSON: ${(error as Error).message}`, remedy);
  }
}

/** Comes before the check of the shape, which a newer format may have changed. */
function refuseNewerFormat(path: string, json: unknown): void {
  const version = (json as { testbite?: { formatVersion?: unknown } } | null)?.testbite?.formatVersion;
  if (typeof version !== 'number' || version <= REPORT_FORMAT_VERSION) return;
  throw usageError(
    `The report ${path} has format version ${version}, and this testbite reads up to ${REPORT_FORMAT_VERSION}.`,
    'Upgrade testbite, or write the report again with this version.',
  );
}

/** zod is slow to load, and most runs read no report. */
async function loadShapes(): Promise<{ report: ZodType<RawReport>; file: ZodType<RawFile> }> {
  const { z } = await import('zod');
  const text = z.string().optional();
  const position = z.object({ line: z.int(), column: z.int() });
  const mutant = z.object({
    id: z.string(),
    mutatorName: z.string(),
    status: z.enum(
      'Killed Timeout Survived NoCoverage Ignored CompileError RuntimeError Pending'.split(' ') as Status[],
    ),
    statusReason: text,
    location: z.object({ start: position, end: position }),
    replacement: text,
  });
  const testChoice = z.object({ runner: text, testCommand: text, python: text, tests: z.array(z.string()).optional() });
  return {
    report: z.object({
      // Not `z.record`, which would drop a file named `__proto__`.
      files: z.custom<RawReport['files']>(
        (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
        'expected an object with an entry for each file',
      ),
      testbite: z
        .object({
          folder: text,
          testChoice: testChoice.optional(),
          setAside: z.array(z.object({ file: z.string(), name: z.string() })).optional(),
          testedFromRoot: z.array(z.string()).optional(),
        })
        .optional(),
    }),
    file: z.object({ source: z.string(), sourceHash: text, mutants: z.array(mutant) }),
  };
}

export function conform<T>(path: string, shape: ZodType<T>, value: unknown, keys: string[], remedy = WRITE_ONE): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  const where = [...keys, ...issue.path].join(' > ') || 'the top';
  throw usageError(`${path} is not a mutation report. At ${where}: ${issue.message}.`, remedy);
}

function savedFile(path: string, file: string, raw: RawFile, lineBreak: RegExp): SavedFile {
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
