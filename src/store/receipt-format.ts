/** The text of the receipt file. As with waivers, each line stands alone, so a merge may keep any lines in any order. */

import { z } from 'zod';
import { usageError } from '../core/errors.ts';
import { isFingerprint } from '../core/fingerprint.ts';

const FORMAT_VERSION = 1;
const HEADER = JSON.stringify({ testbite: 'receipts', formatVersion: FORMAT_VERSION });

/** From the project's root, with forward slashes. */
const path = z
  .string()
  .refine((file) => !/(?:^|\/)\.{0,2}(?:\/|$)/.test(file), "not a plain path from the project's root");
/** Only `file` and `fingerprint` decide which mutant it is. The rest is for people. */
const kill = z.object({
  file: path,
  within: z.string().optional(),
  original: z.string(),
  replacement: z.string(),
  id: z.string(),
  fingerprint: z.string().refine(isFingerprint, 'altered'),
});
const receipt = z.object({
  kind: z.literal('test'),
  file: path,
  name: z.string().min(1),
  sentence: z.string(),
  kills: z.array(kill).min(1),
});
const header = z.object({ testbite: z.literal('receipts'), formatVersion: z.int() });
const laterKind = z.object({ kind: z.string().regex(/^(?!test$)[a-z-]+$/) });

export type Kill = z.infer<typeof kill>;
export type Receipt = z.infer<typeof receipt>;

export interface ReceiptFile {
  receipts: Receipt[];
  /** Lines of kinds that a later testbite knows, which are written back as they are. */
  others: string[];
  lineEnd: string;
}

/** `name` is the file as the user is told of it. Throws a `UserError` unless every line can be kept. */
export function parseReceipts(text: string, name: string): ReceiptFile {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const records = lines.map(jsonOf);
  const version = Math.max(...records.map((record) => header.safeParse(record).data?.formatVersion ?? 0));
  if (version > FORMAT_VERSION) {
    const cause = `${name} has format version ${version}, and this testbite reads up to ${FORMAT_VERSION}.`;
    throw usageError(cause, 'Upgrade testbite.');
  }

  const file: ReceiptFile = { receipts: [], others: [], lineEnd: text.includes('\r\n') ? '\r\n' : '\n' };
  for (const [at, line] of lines.entries()) {
    if (line === '' || lines.indexOf(line) < at || header.safeParse(records[at]).success) continue;
    const { data, error } = receipt.safeParse(records[at]);
    if (data) file.receipts.push(data);
    else if (laterKind.safeParse(records[at]).success) file.others.push(line);
    else {
      const [issue] = error.issues;
      const fault = records[at] ? `"${issue!.path.join('.')}": ${issue!.message}` : 'it is not one whole JSON object';
      throw usageError(
        `${name}:${at + 1} is not a receipt: ${fault}.`,
        'Restore that line from git, or delete it. After a merge conflict, delete only the markers.',
      );
    }
  }
  return file;
}

/** Sorted, and with no line twice, so that the same receipts always give the same text. */
export function printReceipts({ receipts, others, lineEnd }: ReceiptFile): string {
  // JSON lets through marks that would hide or reorder text in a review.
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = receipts.map((one) =>
    JSON.stringify(one).replaceAll(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escaped),
  );
  return [HEADER, ...new Set([...lines, ...others].toSorted()), ''].join(lineEnd);
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
