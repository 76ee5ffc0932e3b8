/** Takes out of a failure's words what would differ in the next run. */

import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { literally } from '../../core/pattern.ts';
import type { Copy } from '../../core/runner.ts';
import { withoutCopyPaths } from '../../runners/output.ts';

const PASSING: [RegExp, string][] = [
  [/\b\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT|(?<=async_id_symbol\)\]?: )\d+/g, '…'],
  [/(\/\/[\w.-]+|\blocalhost|\b\d+(?:\.\d+){3}|\[[\da-f:]+\]|::1)(:|', )\d{2,5}\b/g, '$1$2…'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '…'],
  [/\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(?:Z|[-+]\d\d:\d\d)?/g, '…'],
];

/** The program runs in another copy, whose folder stands beside this one's. */
export function withoutPlaces(text: string, copy: Pick<Copy, 'root' | 'tmp'>): string {
  const own = dirname(dirname(copy.tmp));
  const anyCopy = new RegExp(`(?:file://)?${literally(dirname(own))}/[^/\\s]+(?=/files/)`, 'g');
  return withoutCopyPaths(
    stripVTControlCharacters(text).replaceAll(anyCopy, () => own),
    copy,
  );
}

/** For a message, which may go into a prompt. */
export function steady(message: string): string {
  return PASSING.reduce((left, [pattern, mask]) => left.replaceAll(pattern, mask), message);
}
