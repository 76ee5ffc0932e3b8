/** Has the guard's watcher hear of the calls that read a file without opening it first. */

import fs from 'node:fs';
import { observeCalls } from '../guard/file-calls.cts';
import { noteOpened } from '../guard/guard.cts';
import { observe } from '../guard/wrap.cts';

const realPath = fs.realpathSync.native;
const packages = new Map<string, string>();

/** `undefined` inside an installed package. A workspace's packages are only linked there, and are the project's own. */
export function ownPath(path: string): string | undefined {
  if (!path.includes('/node_modules/')) return path;
  const link = /^.*\/node_modules\/(?:@[^/]+\/)?[^@/][^/]*/.exec(path)?.[0];
  if (link === undefined) return undefined;
  if (!packages.has(link)) {
    packages.set(link, link);
    try {
      packages.set(link, realPath(link));
    } catch {
      // No such package is installed.
    }
  }
  const real = packages.get(link)!;
  return real.includes('/node_modules/') ? undefined : real + path.slice(link.length);
}

export function watchReads(): void {
  observe(process, 'loadEnvFile', ([file]) => noteOpened(file ?? '.env'));
  observeCalls(['readFile', 'copyFile', 'openAsBlob'], ([file]) => noteOpened(file));
}
