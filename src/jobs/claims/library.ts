/** Reads each file of one language once, for the linker, and keeps track of those that cannot be read. */

import { setImmediate as nextTurn } from 'node:timers/promises';
import { UserError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import type { Project } from '../../core/project.ts';
import { type Lines, overlaps, type Source } from '../../core/source.ts';
import { Linker } from '../../languages/claims/linker.ts';
import type { Reader } from '../../languages/claims/shape.ts';
import { isReadable } from '../../project/files.ts';
import type { JobOptions } from '../options.ts';

export interface Library {
  isPython: boolean;
  reader: Reader;
  linker: Linker;
  sourceOf(file: string): Promise<Source>;
  /** Files out of scope that were needed, each with the cause. One in scope ends the job. */
  unread: Map<string, string>;
}

export async function openLibrary(
  project: Project,
  isPython: boolean,
  scoped: Map<string, Lines>,
  { python, signal }: JobOptions,
): Promise<Library> {
  const reader: Reader = isPython
    ? new (await import('../../languages/python/claims/reader.ts')).PythonReader(project, python)
    : new (await import('../../languages/javascript/claims/reader.ts')).JavaScriptReader(project);
  const sources = new Map<string, Promise<Source>>();
  // Parsing never waits, so without a pause no Ctrl-C would be heard.
  const read = (file: string): Promise<Source> =>
    once(sources, file, () => nextTurn(undefined, { signal }).then(() => reader.read(file)));
  const unread = new Map<string, string>();
  const linker = new Linker({
    resolve: (specifier, from) => reader.resolve(specifier, from),
    isInScope: (file, lines) => overlaps(scoped.get(file) ?? [], lines),
    async shapeOf(file) {
      if (!isReadable(`${project.root}/${file}`)) return void unread.set(file, 'no permission to read it');
      try {
        // A copy, or the syntax tree of every file would be held for as long as its text is.
        return await reader.shapeOf({ ...(await read(file)) });
      } catch (error) {
        if (!(error instanceof UserError) || scoped.has(file)) throw error;
        return void unread.set(file, error.problem.cause);
      }
    },
  });
  return { isPython, reader, linker, sourceOf: read, unread };
}
