/** Reads the project's files as text. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../core/look.ts';
import type { Project } from '../core/project.ts';
import { type Source, withoutLoneReturns } from '../core/source.ts';

export function readSource(project: Project, file: string): Source {
  return { file, text: readText(join(project.root, file)) };
}

/** As a `Source` has it, so not for a text that is to be written back. */
export function readText(path: string): string {
  return withoutLoneReturns(new TextDecoder().decode(readFileSync(path)));
}

/** Empty for a file that cannot be read. */
export function textOf(path: string): string {
  return attempt(() => readText(path)) ?? '';
}
