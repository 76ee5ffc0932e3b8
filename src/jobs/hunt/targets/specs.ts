/** Checks the spec files that the flags and the config name. */

import { readFileSync } from 'node:fs';
import { usageError } from '../../../core/errors.ts';
import { realOf, statsOf } from '../../../core/look.ts';
import type { Project } from '../../../core/project.ts';
import { isCodeSpec } from '../../../hunt/target.ts';
import { isReadable } from '../../../project/files.ts';
import { pathFrom } from '../../../project/folders.ts';

const MEGABYTE = 1024 * 1024;

/** `path` is absolute, and `origin` says who named it. Gives the path from the project's root. */
export function checkedSpec(project: Project, path: string, origin: string): string {
  const refuse = (fault: string, remedy: string): Error =>
    usageError(`The spec ${pathFrom(project.cwd, path) || '.'}, ${origin}, ${fault}.`, remedy);
  const stats = statsOf(path);
  if (!stats) throw refuse('does not exist', `Check the spelling. It was looked for at ${path}.`);
  if (!stats.isFile())
    throw refuse(stats.isDirectory() ? 'is a folder' : 'is not a plain file', 'Name each Markdown or text file.');
  if (!isReadable(path)) throw refuse('cannot be read', 'Give yourself permission to read it, as with "chmod u+r".');
  const limit = isCodeSpec(path) ? 2 : 1;
  if (stats.size > limit * MEGABYTE) {
    const size = (stats.size / MEGABYTE).toFixed(1);
    throw refuse(`has ${size} MB, and the limit is ${limit} MB`, 'Put the part about this code in a file of its own.');
  }
  const bytes = readFileSync(path);
  if (bytes.includes(0) || bytes.toString('latin1', 0, 5) === '%PDF-') {
    throw refuse('is not UTF-8 text', 'Save or export it as Markdown or plain text, in UTF-8.');
  }
  if (bytes.toString().trim() === '') throw refuse('is empty', 'Write in it what the code should do, or leave it out.');
  return pathFrom(project.root, realOf(path) ?? path);
}
