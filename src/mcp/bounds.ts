/** Holds a tool's arguments to the folders that the user has opened to the server. */

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import { statsOf } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { isCatchAll } from '../project/project.ts';

const MORE_ROOTS = 'Ask the user to add "--root", "FOLDER" to the arguments of `testbite mcp` in the MCP settings.';

export class Bounds {
  readonly #start: string;
  readonly #roots: string[];

  /** Some clients start every server in `/` or the home folder, which then opens nothing. */
  constructor(start: string, more: string[]) {
    this.#start = realpathSync.native(start);
    const named = more.map((root) => {
      const path = resolve(start, root);
      if (statsOf(path)?.isDirectory()) return realpathSync.native(path);
      throw usageError(`--root names ${root}, which is no folder.`, 'Give a folder that holds your projects.');
    });
    this.#roots = isCatchAll(this.#start) ? named : [this.#start, ...named];
  }

  /** The real path of the folder that a call works in. */
  folder(given = '.'): string {
    const [first] = this.#roots;
    if (first === undefined)
      throw usageError(
        `The server was started in ${this.#start}, which is no project, so it may work nowhere.`,
        `${MORE_ROOTS} Or have it started in the project's folder.`,
      );
    const path = realOf(resolve(first, given));
    if (!this.#holds(path))
      throw usageError(`${given} lies outside ${this.#roots.join(' and ')}, where this server may work.`, MORE_ROOTS);
    if (statsOf(path)?.isDirectory() && !isCatchAll(path)) return path;
    throw usageError(`${path} is not the folder of a project.`, 'Give `project` the folder that holds the code.');
  }

  /** Returns the absolute path, which need not exist. */
  inside({ cwd, root }: Project, given: string): string {
    const path = resolve(cwd, given);
    // With and without what may be a range of lines.
    const reals = [path, path.replace(/:\d+(?:-\d+)?$/, '')].map(realOf);
    if (reals.every((real) => isWithin(real, root) && this.#holds(real))) return path;
    throw usageError(`${given} lies outside the project, or leads out of it.`, `Give a path inside ${cwd}.`);
  }

  #holds(path: string): boolean {
    return this.#roots.some((root) => isWithin(path, root));
  }
}

/** With the links resolved in as much of it as exists. */
function realOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realOf(dirname(path)), basename(path));
}
