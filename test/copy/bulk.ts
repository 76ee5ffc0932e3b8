/** Just enough files to make a project large. */

import { FILES_WORTH_KEEPING } from '../../src/process/shelf.ts';

export const BULK = Object.fromEntries(
  Array.from({ length: FILES_WORTH_KEEPING }, (_, n) => [`bulk/${n % 10}/${n}.txt`, '']),
);

/** A shell command that changes a file's text, and neither its size nor its date. */
export function slyEdit(file: string, text: string): string {
  return `touch -r ${file} date.tmp && printf '${text}' 1<>${file} && touch -r date.tmp ${file} && rm date.tmp`;
}
