/** Holds a tool's arguments to the folders that the user has opened to the server. */

import { closeSync, existsSync, openSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import { statsOf } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';
import { isCatchAll } from '../project/project.ts';

const PYTHON = /^(?:python|pypy)[\d.]*t?$/i;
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

/** An interpreter may lie outside the project. It is run, so it must not be just any program. */
export function refuseOtherProgram({ cwd, root, config }: Project, python: string): void {
  const path = resolve(cwd, python);
  if (config.python === python || config.python === path) return;
  const program = isEnvironment(path) ? join(path, 'bin/python') : path;
  if (program === path && PYTHON.test(python)) return;
  if (statsOf(program)?.isFile()) {
    const real = realpathSync.native(program);
    const isOwn = isWithin(real, root) && (!isEnvironment(dirname(dirname(real))) || isScript(real));
    if (PYTHON.test(basename(program)) && PYTHON.test(basename(real)) && !isOwn) return;
  }
  throw usageError(
    `\`python\` names ${python}, which is not a Python interpreter.`,
    'Give a name such as python3.12, a virtual environment, or its bin/python. Any other program goes under "python" in testbite.config.json.',
  );
}

function isScript(file: string): boolean {
  const [descriptor, head] = [openSync(file, 'r'), Buffer.alloc(64)];
  readSync(descriptor, head);
  closeSync(descriptor);
  return head.toString('latin1', 0, 2) === '#!' || !head.subarray(0, 16).includes(0);
}

/** With the links resolved in as much of it as exists. */
function realOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realOf(dirname(path)), basename(path));
}
