/** The lines of the receipt file. */

import { z } from 'zod';
import { isFingerprint } from '../core/fingerprint.ts';
import { type Fields, isPlainPath, type LineFormat } from './line-file.ts';

/** From the project's root, with forward slashes. */
export const plainPath = z.string().refine(isPlainPath, "not a plain path from the project's root");
/** Only `file` and `fingerprint` decide which mutant it is. The rest is for people. */
export const kill = z.object({
  file: plainPath,
  within: z.string().optional(),
  original: z.string(),
  replacement: z.string(),
  id: z.string(),
  fingerprint: z.string().refine(isFingerprint, 'altered'),
});
const receipt = z.object({
  kind: z.literal('test'),
  file: plainPath,
  name: z.string().min(1),
  sentence: z.string(),
  kills: z.array(kill).min(1),
});

export type Kill = z.infer<typeof kill>;
export type Receipt = z.infer<typeof receipt>;

export const RECEIPTS: LineFormat<Receipt> = {
  file: '.testbite/receipts.jsonl',
  version: 1,
  noun: 'receipt',
  remedy: 'Restore that line from git, or delete it.',
  kinds: ['test'],
  read: (fields) => readAs(receipt, fields),
};

/** A text says what is wrong with it. */
export function readAs<Entry>(shape: z.ZodType<Entry>, fields: Fields): Entry | string {
  const { data, error } = shape.safeParse(fields);
  return error ? `"${error.issues[0]!.path.join('.')}": ${error.issues[0]!.message}` : data;
}
