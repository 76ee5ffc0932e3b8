/** Drops the bytecode that Python has cached in a copy, where its source has gone or changed. */

import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { removeTree } from '../process/remove-tree.ts';

export const BYTECODE = '__pycache__';

/** The next run may write another module of this name and size within the same second. */
export function dropBytecodeOf(path: string): void {
  if (path.endsWith('.py')) dropBytecode(dirname(path), (source) => source === basename(path));
}

export function dropBytecode(dir: string, isStale: (source: string) => boolean): void {
  const cache = join(dir, BYTECODE);
  const stats = lstatSync(cache, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory() || (stats.mode & 0o700) !== 0o700) return removeTree(cache);
  for (const name of readdirSync(cache)) {
    if (isStale(`${name.split('.')[0]}.py`)) removeTree(join(cache, name));
  }
}
