/** `.testbite/local/`: what testbite keeps for itself in a package, out of git's sight. */

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../core/project.ts';

export function localPath(project: Project, name: string): string {
  return join(project.packageDir, '.testbite', 'local', name);
}

/** A read-only project or a full disk must not cost the user the result on the screen, so this then does nothing. */
export function writeLocal(project: Project, name: string, content: string | Uint8Array): void {
  try {
    const ignoreFile = localPath(project, '.gitignore');
    if (!existsSync(ignoreFile)) writeWhole(ignoreFile, '*\n');
    writeWhole(localPath(project, name), content);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
  }
}

/** A reader, or a second run, finds the old text or the new one and never a part. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, content);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
