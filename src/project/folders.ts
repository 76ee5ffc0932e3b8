/** Arithmetic on paths. */

import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** From `start` up to `top` or else the file system's root, both included. */
export function upwards(start: string, top?: string): string[] {
  const folders = [start];
  for (let at = start; at !== top && dirname(at) !== at; at = dirname(at)) folders.push(dirname(at));
  return folders;
}

export function firstWith(name: string, folders: string[]): string | undefined {
  return folders.find((folder) => existsSync(join(folder, name)));
}

/** With forward slashes. Empty when the two are the same. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
