/** Takes the paths of the private copies out of a failure's words. */

import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { literally } from '../../core/pattern.ts';
import type { Copy } from '../../core/runner.ts';
import { withoutCopyPaths } from '../../runners/output.ts';

/** The program runs in another copy, whose folder stands beside this one's. */
export function withoutPlaces(text: string, copy: Pick<Copy, 'root' | 'tmp'>): string {
  const own = dirname(dirname(copy.tmp));
  const anyCopy = new RegExp(`(?:file://)?${literally(dirname(own))}/[^/\\s]+(?=/files/)`, 'g');
  return withoutCopyPaths(
    stripVTControlCharacters(text).replaceAll(anyCopy, () => own),
    copy,
  );
}
