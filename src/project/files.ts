/** Looks at what is on disk, without ever following a symbolic link. */

import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';
import { pathFrom } from './folders.ts';
import { ignoresAny, visibleFiles } from './git.ts';

export type Entry = { kind: 'file'; bytes: number } | { kind: 'folder' | 'link' | 'missing' };

export function entryAt(path: string): Entry {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return { kind: 'folder' };
    return stats.isFile() ? { kind: 'file', bytes: stats.size } : { kind: stats.isSymbolicLink() ? 'link' : 'missing' };
  } catch {
    return { kind: 'missing' };
  }
}

/** What git would find: a file whose folder has become a link is gone from its old place. */
export function projectEntry(project: Project, file: string): Entry {
  const path = join(project.root, file);
  const entry = entryAt(path);
  // macOS may spell the same name in another case or with other code points.
  const fold = (name: string): string => name.normalize().toLowerCase();
  return entry.kind === 'file' && fold(realpathSync.native(path)) !== fold(path) ? { kind: 'missing' } : entry;
}

export function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Relative to the project's root. A nested repository is listed as one entry. */
export async function filesBelow(project: Project, folder: string): Promise<string[]> {
  const prefix = pathFrom(project.root, folder);
  // Git's list lacks ignored files, which `include` or naming an ignored folder brings back.
  const askGit =
    project.git &&
    project.config.include.length === 0 &&
    !(prefix !== '' && (await ignoresAny(project.root, [prefix])));
  if (!askGit) return walk(project, folder).map((path) => pathFrom(project.root, path));
  return (await visibleFiles(folder)).map((file) => `${prefix && `${prefix}/`}${file.replace(/\/$/, '')}`);
}

function walk(project: Project, folder: string): string[] {
  if (!isReadable(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    if (!isWorthEntering(entry.name, project.config.include) || entry.name === '__pycache__' || isEnvironment(path))
      return [];
    return project.git && existsSync(join(path, '.git')) ? [path] : walk(project, path);
  });
}

/** These folders can be huge, and only a glob that spells them out can match inside them. */
function isWorthEntering(name: string, include: string[]): boolean {
  if (name === 'node_modules') return include.some((glob) => glob.includes(name));
  return !name.startsWith('.') || (name !== '.git' && include.some((glob) => /(^|[/{,])\.[^./]/.test(glob)));
}
