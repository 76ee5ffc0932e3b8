/** Sees what a step wrote and read in a private copy, by the dates of its files. Those hold for native programs too. */

import { lstatSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '../../core/once.ts';
import type { Copy } from '../../core/runner.ts';
import { entriesOf } from '../../core/look.ts';

/** Absolute paths, of folders too. */
export function pathsIn(dir: string): string[] {
  return entriesOf(dir).flatMap((entry) => {
    const path = `${dir}/${entry.name}`;
    return entry.name === '.git' ? [] : [path, ...(entry.isDirectory() ? pathsIn(path) : [])];
  });
}

/** A stamp changes whenever its file is written. */
export function stampsOf(paths: string[]): Map<string, string> {
  return new Map(
    paths.flatMap((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [[path, `${stats.ino} ${stats.size} ${stats.ctimeMs}`]] : [];
    }),
  );
}

/** With that state, tsc may take what it built from other sources for up to date. Says whether there was any. */
export function dropIncrementalState({ root }: Copy): boolean {
  const found = pathsIn(root).filter((path) => path.endsWith('.tsbuildinfo'));
  for (const path of found) rmSync(path, { recursive: true });
  return found.length > 0;
}

export function markUnread(paths: Iterable<string>): void {
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) utimesSync(path, 0, stats.mtimeMs / 1000);
  }
}

/** Since `markUnread`. A file that is gone may have been. */
export function wasRead(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.atimeMs !== 0;
}

/** Those of `originals` that a product is the same as. Some file systems copy a file without reading it. */
export function clonedInto(products: string[], originals: string[]): string[] {
  const sizeOf = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.size;
  const bySize = new Map<number | undefined, string[]>();
  for (const path of products) once(bySize, sizeOf(path), () => []).push(path);
  return originals.filter((path) => {
    const size = sizeOf(path);
    return size && bySize.get(size)?.some((product) => readFileSync(product).equals(readFileSync(path)));
  });
}

/** A file system that is mounted with `noatime` does not. */
export function recordsReads({ tmp }: Copy): boolean {
  const path = join(tmp, 'read-me');
  writeFileSync(path, 'text');
  markUnread([path]);
  const isMarked = !wasRead(path);
  readFileSync(path);
  const records = isMarked && wasRead(path);
  rmSync(path);
  return records;
}
