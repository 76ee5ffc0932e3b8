/** Files in which each line is JSON that stands alone, so that a merge may keep any lines in any order. */

import { join, posix, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { type Change, currentText } from './changes.ts';

export const ATTRIBUTES_FILE = '.testbite/.gitattributes';

/** All get their rule at once, so that two branches that each start a different one write the same rules. */
const SHARED_FILES = ['waivers.jsonl', 'receipts.jsonl', 'catches.jsonl'];
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})/;
/** What JSON lets through, though it would end a line in an editor, or reorder or hide text in a review. */
const DECEPTIVE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\uFEFF]/gu;

export type Fields = Record<string, unknown>;

export interface LineFormat<Entry> {
  /** From the project's root. Its header has the same name, less the ending. */
  file: string;
  version: number;
  /** What one line is. */
  noun: string;
  /** What to do about a damaged line. */
  remedy: string;
  kinds: string[];
  /** Reads a line of one of those kinds. A text says what is wrong with it. */
  read(fields: Fields): Entry | string;
}

export interface LineFile<Entry> {
  entries: Entry[];
  /** Lines of kinds that a later testbite knows, which are written back as they are. */
  others: string[];
  lineEnd: string;
}

/** With forward slashes, and no `..` or other way to leave the folder that it starts from. */
export function isPlainPath(file: string): boolean {
  return !/(?:^|\/)\.{0,2}(?:\/|$)|\0/.test(file);
}

/** Also gives the change that would put other entries in their place. */
export function readLines<Entry>(
  project: Project,
  format: LineFormat<Entry>,
): { entries: Entry[]; changeTo(entries: Entry[]): Change } {
  const { file } = format;
  const before = currentText(project, file);
  const parsed = parseLines(format, before ?? '', relative(project.cwd, join(project.root, file)));
  return {
    entries: parsed.entries,
    changeTo: (entries) => ({ file, before, text: printLines(format, { ...parsed, entries }) }),
  };
}

/** For a file that a team commits. Git is told to keep the lines of both sides where it would report a conflict. */
export function sharedChanges<Entry>(
  project: Project,
  format: LineFormat<Entry>,
  update: (entries: Entry[]) => Entry[],
): Change[] {
  const lines = readLines(project, format);
  return [lines.changeTo(update(lines.entries)), ...unionChanges(project, format.file)];
}

/** None when the file has a rule for merges. */
export function unionChanges(project: Project, file: string): Change[] {
  const name = posix.basename(file);
  const before = currentText(project, ATTRIBUTES_FILE);
  const isRule = (line: string): boolean => /^\/?(\S+)\s.*\bmerge\b/.exec(line)?.[1] === name;
  if (before?.split('\n').some(isRule)) return [];
  const rules = (before === undefined ? SHARED_FILES : [name]).map((one) => `${one} merge=union\n`);
  const text = (before ?? '').replace(/(?<=[^\n])$/, '\n') + rules.join('');
  return [{ file: ATTRIBUTES_FILE, before, text }];
}

/** `name` is the file as the user is told of it. Throws a `UserError` unless every line can be kept. */
export function parseLines<Entry>(format: LineFormat<Entry>, text: string, name: string): LineFile<Entry> {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const records = lines.map(fieldsOf);
  const isHeader = (record: Fields | undefined): boolean =>
    record?.testbite === headerOf(format).testbite && Number.isInteger(record?.formatVersion);
  // Comes before the check of the lines, whose shape a newer format may have changed.
  const newer = records.find((record) => isHeader(record) && Number(record!.formatVersion) > format.version);
  if (newer) {
    throw usageError(
      `${name} has format version ${Number(newer.formatVersion)}, and this testbite reads up to ${format.version}.`,
      'Upgrade testbite.',
    );
  }
  const marker = lines.findIndex((line) => CONFLICT_MARKER.test(line));
  if (marker !== -1) {
    throw usageError(
      `${name}:${marker + 1} is the marker of a merge conflict.`,
      'Delete the lines that start with <<<<<<<, |||||||, ======= and >>>>>>>, and keep all the others.',
    );
  }

  const file: LineFile<Entry> = { entries: [], others: [], lineEnd: text.includes('\r\n') ? '\r\n' : '\n' };
  const seen = new Set(['']);
  for (const [at, line] of lines.entries()) {
    if (seen.has(line) || isHeader(records[at])) continue;
    seen.add(line);
    const entry = entryOf(format, records[at]);
    if (typeof entry === 'string')
      throw usageError(`${name}:${at + 1} is not a ${format.noun}: ${entry}.`, format.remedy);
    if (entry === undefined) file.others.push(line);
    else file.entries.push(entry);
  }
  return file;
}

/** Sorted, and with no line twice, so that the same entries always give the same text. */
export function printLines<Entry>(format: LineFormat<Entry>, { entries, others, lineEnd }: LineFile<Entry>): string {
  const lines = entries.map(printLine);
  return [JSON.stringify(headerOf(format)), ...new Set([...lines, ...others].toSorted()), ''].join(lineEnd);
}

export function printLine(entry: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(entry).replaceAll(DECEPTIVE, escaped);
}

function headerOf({ file, version }: LineFormat<unknown>): Fields {
  return { testbite: posix.parse(file).name, formatVersion: version };
}

function entryOf<Entry>(format: LineFormat<Entry>, record: Fields | undefined): Entry | string | undefined {
  if (!record) return 'it is not one whole JSON object';
  if (typeof record.kind !== 'string') return 'it has no text under "kind"';
  // Or a mistyped kind would pass for a later one, and count for nothing in silence.
  if (!/^[a-z-]+$/.test(record.kind)) return 'its "kind" is not a word in lower case';
  return format.kinds.includes(record.kind) ? format.read(record) : undefined;
}

export function fieldsOf(line: string): Fields | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return JSON.parse(line) as Fields;
  } catch {
    return undefined;
  }
}
