/** `.testbite/local/`: what testbite keeps for itself in a package, out of git's sight. */

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../core/project.ts';

export function localPath(project: Project, name: string): string {
  return join(project.packageDir, '.testbite', 'local', name);
}

export function writeLocal(project: Project, name: string, text: string): void {
  const ignoreFile = localPath(project, '.gitignore');
  if (!existsSync(ignoreFile)) writeWhole(ignoreFile, '*\n');
  writeWhole(localPath(project, name), text);
}

/** A reader, or a second run, finds the old text or the new one and never a part. */
function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
