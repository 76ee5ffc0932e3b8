/** Where answers and the agent's prompts are kept. */

import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { localPath, writeLocal } from '../store/local.ts';

export function promptsFolder(project: Project): string {
  return localPath(project, 'requests');
}

export function answersFolder(project: Project, answers: string | undefined, model: string): string {
  // The hash keeps apart the names that differ only in case or punctuation.
  const slug = /^[a-z]+$/.test(model) ? model : `${model.replaceAll(/\W+/g, '-').slice(0, 60)}-${shortHash(model)}`;
  return join(answers === undefined ? localPath(project, 'answers') : resolve(project.cwd, answers), slug);
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/** Before any slow work, and before anything is paid for. */
export function prepareFolder(project: Project, dir: string): void {
  writeLocal(project, '.gitignore', '*\n');
  storing(() => {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
  });
}

export function storing(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw usageError(
      `Cannot store the model's requests and answers: ${error.message}`,
      'Make that folder writable, with room on its disk. --answers DIR keeps the answers in another.',
    );
  }
}
