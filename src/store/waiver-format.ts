/** The lines of the waiver file. */

import { isFingerprint } from '../core/fingerprint.ts';
import { isPlainPath, type LineFormat } from './line-file.ts';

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

const TEXT_FIELDS = ['file', 'original', 'replacement', 'reason', 'id', 'fingerprint'];

export const WAIVERS: LineFormat<Waiver> = {
  file: '.testbite/waivers.jsonl',
  version: 1,
  noun: 'waiver',
  remedy: 'Restore that line from git, or delete it and waive its mutant again. The file has not been changed.',
  kinds: ['mutant'],
  // Without zod, which every `check` would otherwise have to load.
  read(fields) {
    const missing = TEXT_FIELDS.find((field) => typeof fields[field] !== 'string');
    if (missing !== undefined) return `it has no text under "${missing}"`;
    const waiver = fields as unknown as Waiver;
    if (!isPlainPath(waiver.file)) return `its "file" is not a plain path from the project's root`;
    return isFingerprint(waiver.fingerprint) ? waiver : 'its "fingerprint" has been altered';
  },
};
