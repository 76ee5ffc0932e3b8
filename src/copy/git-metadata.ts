/** A `.git` folder for the copy: the user's history to read, and an index and references of its own to write. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../core/project.ts';
import { type Entry, type Folder, folder } from './tree.ts';

export function gitMetadata({ dir, commonDir }: NonNullable<Project['git']>): Folder {
  const alternates: Entry = { kind: 'text', text: `${join(commonDir, 'objects')}\n` };
  const metadata = folder([['objects', folder([['info', folder([['alternates', alternates]])]])]]);
  const own = readdirSync(dir).filter((name) => /^(?:HEAD|index|sharedindex\..*)$/.test(name));
  const paths = [
    ...own.map((name) => [name, dir] as const),
    ...['refs', 'reftable', 'packed-refs', 'shallow', 'info'].map((name) => [name, commonDir] as const),
  ];
  for (const [name, from] of paths) {
    if (existsSync(join(from, name))) metadata.children.set(name, readAll(join(from, name)));
  }
  // These settings would point git back at the user's files, or say that there are none.
  const config = readFileSync(join(commonDir, 'config'), 'utf8').replaceAll(/^\s*(?:worktree|bare)\s*=.*$/gim, '');
  metadata.children.set('config', { kind: 'text', text: config });
  return metadata;
}

function readAll(path: string): Entry {
  const stats = statSync(path);
  if (!stats.isDirectory()) return { kind: 'file', from: path, modifiedMs: stats.mtimeMs };
  return folder(readdirSync(path).map((name) => [name, readAll(join(path, name))]));
}
