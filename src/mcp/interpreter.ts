/** Holds a tool's argument `python` to real interpreters. */

import { closeSync, openSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import { statsOf } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';

const PYTHON = /^(?:python|pypy)[\d.]*t?$/i;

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
