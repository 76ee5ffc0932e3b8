/** Arithmetic on paths. */

import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** From `start` up to `top` or else the file system's root, both included. */
export function upwards(start: string, top?: string): string[] {
  const parent = dirname(start);
  return start === top || parent === start ? [start] : [start, ...upwards(parent, top)];
}

export function firstWith(name: string, folders: string[]): string | undefined {
  return folders.find((folder) => existsSync(join(folder, name)));
}

/** With forward slashes. Empty when the two are the same. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
