/** Writes files into the user's project: each whole or not at all, none outside it, and none over another's edit. */

import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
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
import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';

const LOCK = '.testbite/write.lock';
/** A writer holds the lock for milliseconds. */
const LOCK_WAIT_MS = 10_000;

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
    // A byte that was misread would be lost at the next write.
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

/**
 * Every file is checked and drafted before the first takes its place, and they do so in order. When one has changed
 * since `plan` read it, `plan` is asked again.
 */
export async function writeChanges(project: Project, plan: () => Change[] | Promise<Change[]>): Promise<void> {
  for (let earlier: Change | undefined; ;) {
    const changes = await plan();
    if (changes.length === 0) return;
    const outdated = await whileLocked(project, () => replace(project, changes));
    if (!outdated) return;
    if (outdated.file === earlier?.file && outdated.before === earlier.before) {
      const name = relative(project.cwd, join(project.root, outdated.file));
      throw usageError(`${name} has changed while testbite ran, so nothing was written.`, 'Run the command again.');
    }
    earlier = outdated;
  }
}

/** Adds what `more` makes of the file's text, while no other testbite writes. What the file holds is never written again. */
export function appendTo(project: Project, file: string, more: (text: string) => string): Promise<void> {
  const path = join(project.root, file);
  return whileLocked(project, () => {
    prepare(project, path);
    const added = more(existsSync(path) ? readFileSync(path, 'utf8') : '');
    if (added !== '') appendFileSync(path, added);
  });
}

/** Whether the way to a path, which need not exist, leaves the project or ends in a link. */
function leadsOutside({ root }: Project, path: string): boolean {
  let folder = dirname(path);
  while (!lstatSync(folder, { throwIfNoEntry: false })) folder = dirname(folder);
  return !isWithin(realpathSync(folder), root) || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

/** `work` is synchronous, so that no handler of a signal runs while the lock is held. */
async function whileLocked<T>(project: Project, work: () => T): Promise<T> {
  const lock = join(project.root, LOCK);
  try {
    prepare(project, lock);
    const started = Date.now();
    while (!tryLock(lock)) {
      // An old lock is left for the user to delete: two commands that each broke it could both go on.
      const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - taken > LOCK_WAIT_MS || Date.now() - started > 6 * LOCK_WAIT_MS) {
        throw usageError(
          `${relative(project.cwd, lock)} is in the way: another testbite is writing, or was killed while it wrote.`,
          'If none is running, delete that file. Then run the command again.',
        );
      }
      await sleep(10);
    }
    try {
      return work();
    } finally {
      rmSync(lock, { force: true });
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw usageError(
      `Cannot write to the project: ${error.message}`,
      'Make that folder writable, on a disk with room.',
    );
  }
}

function tryLock(lock: string): boolean {
  try {
    writeFileSync(lock, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Writes nothing, and returns the change, if its file is no longer as it expects. */
function replace(project: Project, changes: Change[]): Change | undefined {
  const drafts = new Map<string, string>();
  try {
    for (const change of changes) {
      const path = join(project.root, change.file);
      prepare(project, path);
      if (currentText(project, change.file) !== change.before) return change;
      if (change.text === change.before) continue;
      const draft = `${path}.${randomUUID()}.tmp`;
      drafts.set(draft, path);
      writeFileSync(draft, change.text, { flag: 'wx', mode: change.text.startsWith('#!/bin/sh\n') ? 0o777 : 0o666 });
      if (change.before !== undefined) chmodSync(draft, statSync(path).mode);
    }
    for (const [draft, path] of drafts) renameSync(draft, path);
    return undefined;
  } finally {
    for (const draft of drafts.keys()) rmSync(draft, { force: true });
  }
}

function prepare(project: Project, path: string): void {
  if (leadsOutside(project, path)) {
    throw usageError(
      `${relative(project.cwd, path)} is a link, or lies outside the project, so nothing was written.`,
      'Put a plain file or folder in its place.',
    );
  }
  mkdirSync(dirname(path), { recursive: true });
}
