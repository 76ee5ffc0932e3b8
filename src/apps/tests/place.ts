/** Where the tests of a running program stand: in one folder, under names that no runner looks for by itself. */

import { lstatSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { Project } from '../../core/project.ts';
import { APP_TESTS } from '../../project/roles.ts';
import { textOf } from '../../project/source.ts';

const KEPT = /testbite|@playwright\/test/i;

/**
 * From the project's root, as `app-tests/http/notes.app.mjs`: a free path, or the file that `review` has kept there.
 * `ending` is the extension, with its dot.
 * Runners look for `test` or `spec` at either end of a name, so neither end is left to the slug.
 */
export function placeFor({ root, cwd }: Project, mode: string, slug: string, ending: string): string {
  const isPython = ending === '.py';
  const stem = slug.replaceAll(/[^\p{L}\p{N}]+/gu, '-').replace(/^(?=test|-|$)/i, 'on-');
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    const file = join(
      relative(root, cwd),
      APP_TESTS,
      mode,
      `${isPython ? `${name.replaceAll('-', '_')}_` : `${name}.`}app${ending}`,
    );
    const stats = lstatSync(join(root, file), { throwIfNoEntry: false });
    if (!stats || (stats.isFile() && KEPT.test(textOf(join(root, file))))) return file;
  }
}

export function beside(file: string, name: string): string {
  return posix.join(file, '..', name);
}

/** The path of a file, such as a config, that serves the tests of every mode beside this one. */
export function besideAll(file: string, name: string): string {
  return posix.join(file, '../..', name);
}
