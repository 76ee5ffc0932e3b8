/** The text of the waiver file. Each line is JSON that stands alone, so a merge may keep any lines in any order. */

import { usageError, type UserError } from '../core/errors.ts';
import { isFingerprint } from '../core/fingerprint.ts';

/** Only `file` and `fingerprint` decide which mutant it waives. The rest is for people. */
export interface Waiver {
  kind: 'mutant';
  /** Relative to the project's root, with forward slashes. */
  file: string;
  within?: string;
  /** The text of the line on which the mutant started. */
  at?: string;
  original: string;
  replacement: string;
  reason: string;
  /** The mutant's, when it was waived. */
  id: string;
  fingerprint: string;
}

export interface WaiverFile {
  waivers: Waiver[];
  /** Lines of kinds that a later testbite knows, which are written back as they are. */
  others: string[];
  lineEnd: string;
}

const FORMAT_VERSION = 1;
const HEADER = JSON.stringify({ testbite: 'waivers', formatVersion: FORMAT_VERSION });
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})/;
const TEXT_FIELDS = ['file', 'original', 'replacement', 'reason', 'id', 'fingerprint'];
/** What JSON lets through, though it would end a line in an editor, or reorder or hide text in a review. */
const DECEPTIVE = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069\uFEFF]/g;

type Fields = Record<string, unknown>;

/** `name` is the file as the user is told of it. Throws a `UserError` unless every line can be kept. */
export function parseWaivers(text: string, name: string): WaiverFile {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const records = lines.map(fieldsOf);
  refuseNewerFormat(records, name);
  const marker = lines.findIndex((line) => CONFLICT_MARKER.test(line));
  if (marker !== -1) {
    throw usageError(
      `${name}:${marker + 1} is the marker of a merge conflict.`,
      'Delete the lines that start with <<<<<<<, |||||||, ======= and >>>>>>>, and keep all the others.',
    );
  }

  const file: WaiverFile = { waivers: [], others: [], lineEnd: text.includes('\r\n') ? '\r\n' : '\n' };
  for (const [at, record] of records.entries()) {
    if (lines[at] === '' || isHeader(record)) continue;
    const fault = faultOf(record);
    if (fault !== undefined) throw damaged(`${name}:${at + 1}`, fault);
    if (record!.kind === 'mutant') file.waivers.push(record as unknown as Waiver);
    else file.others.push(lines[at]!);
  }
  return file;
}

/** Sorted, and with no line twice, so that the same waivers always give the same text. */
export function printWaivers({ waivers, others, lineEnd }: WaiverFile): string {
  const lines = waivers.map((waiver) =>
    JSON.stringify(waiver).replace(DECEPTIVE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
  return [HEADER, ...new Set([...lines, ...others].toSorted())].join(lineEnd) + lineEnd;
}

function fieldsOf(line: string): Fields | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return JSON.parse(line) as Fields;
  } catch {
    return undefined;
  }
}

function isHeader(record: Fields | undefined): boolean {
  return record?.testbite === 'waivers' && Number.isInteger(record.formatVersion);
}

/** Comes before the check of the lines, whose shape a newer format may have changed. */
function refuseNewerFormat(records: (Fields | undefined)[], name: string): void {
  const newer = records.find((record) => isHeader(record) && Number(record!.formatVersion) > FORMAT_VERSION);
  if (!newer) return;
  throw usageError(
    `${name} has format version ${Number(newer.formatVersion)}, and this testbite reads up to ${FORMAT_VERSION}.`,
    'Upgrade testbite.',
  );
}

function faultOf(record: Fields | undefined): string | undefined {
  if (!record) return 'it is not one whole JSON object';
  const fields = record.kind === 'mutant' ? TEXT_FIELDS : ['kind'];
  const missing = fields.find((field) => typeof record[field] !== 'string');
  if (missing !== undefined) return `it has no text under "${missing}"`;
  // Or a mistyped kind would pass for a later one, and waive nothing in silence.
  if (!/^[a-z-]+$/.test(record.kind as string)) return 'its "kind" is not a word in lower case';
  if (record.kind !== 'mutant') return undefined;
  const { file, fingerprint } = record as unknown as Waiver;
  if (/(?:^|\/)\.{0,2}(?:\/|$)/.test(file)) return `its "file" is not a plain path from the project's root`;
  return isFingerprint(fingerprint) ? undefined : 'its "fingerprint" has been altered';
}

function damaged(where: string, fault: string): UserError {
  return usageError(
    `${where} is not a waiver: ${fault}.`,
    'Restore that line from git, or delete it and waive its mutant again. The file has not been changed.',
  );
}
