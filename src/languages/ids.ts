/** Mutant ids. They say nothing of position, so they outlive moved lines and changed indentation. */

import { createHash } from 'node:crypto';
import type { Edit } from '../core/mutant.ts';
import type { Source } from '../core/source.ts';

/** 48 bits: two of 100,000 mutants share an id in about one project of 50,000. */
const ID_LENGTH = 12;

/** Describes edits, numbering equal ones. `within` names the part of the file that holds the edit. */
export function identifier({ file, text }: Source): (edit: Edit, within: string) => string {
  const counts = new Map<string, number>();
  return ({ operator, span, replacement }, within) => {
    const key = `${within}\0${operator}\0${normalised(`${text.slice(span.start, span.end)}\0${replacement}`)}`;
    const occurrence = counts.get(key) ?? 0;
    counts.set(key, occurrence + 1);
    return `${file}\0${key}\0${occurrence}`;
  };
}

export function ownId(identity: string): string {
  return createHash('sha1').update(identity).digest('hex').slice(0, ID_LENGTH);
}

/** For an edit that no operator here makes. */
export function foreignId(identity: string): string {
  return ownId(`adopted\0${identity}`);
}

/** Drops what a formatter may change. */
export function normalised(code: string): string {
  return code.replace(/\s+/g, '').replaceAll('"', "'");
}
