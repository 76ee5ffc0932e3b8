/** Writes files into the user's project: each whole or not at all, none outside it, and none over another's edit. */

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';

const LOCK = '.testbite/write.lock';

export interface Change {
  /** From the project's root. */
  file: string;
  /** The text on which `text` builds. Absent for a new file. */
  before?: string;
  text: string;
}

/** With any byte-order mark. `undefined` when there is no such file. */
export function currentText({ root, cwd }: Project, file: string): string | undefined {
  const path = join(root, file);
  try {
    return existsSync(path)
      ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
      : undefined;
  } catch (error) {
    throw usageError(
      `Cannot read ${relative(cwd, path)}: ${(error as Error).message}`,
      'Make it a readable file, saved as UTF-8.',
    );
  }
}

/** `plan` is asked while no other command is writing. Every file is checked and drafted before the first takes its place. */
export function writeChanges(project: Project, plan: () => Change[]): void {
  const made: string[] = [];
  const create = (path: string, text: string): void => {
    refuseOutside(project, path);
    writeFileSync(path, text, { flag: 'wx' });
    made.push(path);
  };
  try {
    const lock = join(project.root, LOCK);
    mkdirSync(dirname(lock), { recursive: true });
    create(lock, '');
    const drafts = plan().map(({ file, before, text }) => {
      const path = join(project.root, file);
      refuseOutside(project, path);
      if (currentText(project, file) !== before) {
        const cause = `${relative(project.cwd, path)} has changed while testbite ran, so nothing was written.`;
        throw usageError(cause, 'Run the command again.');
      }
      const draft = `${path}.${process.pid}.tmp`;
      create(draft, text);
      if (before !== undefined) chmodSync(draft, statSync(path).mode);
      return { draft, path };
    });
    for (const { draft, path } of drafts) renameSync(draft, path);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const { code, path = '', message } = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' || !path.endsWith(LOCK))
      throw usageError(`Cannot write to the project: ${message}`, 'Make that folder writable, on a disk with room.');
    throw usageError(
      `${relative(project.cwd, path)} is in the way: another testbite is writing, or was killed while it wrote.`,
      'If none is running, delete that file. Then run the command again.',
    );
  } finally {
    for (const path of made) rmSync(path, { force: true });
  }
}

function refuseOutside({ root, cwd }: Project, path: string): void {
  if (isWithin(realpathSync(dirname(path)), root) && !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    return;
  throw usageError(
    `${relative(cwd, path)} is a link, or lies outside the project, so nothing was written.`,
    'Put a plain file or folder in its place.',
  );
}
