/** Has the guard's watcher hear of the calls that read a file without opening it first. */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { noteOpened } from '../guard/guard.cts';
import { observe } from '../guard/wrap.cts';

export function watchReads(): void {
  observeCalls(['readFile', 'copyFile', 'openAsBlob'], ([file]) => noteOpened(file));
}

/** Each name stands for its callback, `Sync` and promise forms. */
export function observeCalls(names: string[], notice: (args: unknown[]) => void): void {
  for (const name of names) {
    observe(fs, name, notice);
    observe(fs, `${name}Sync`, notice);
    observe(fs.promises, name, notice);
  }
  syncBuiltinESMExports();
}
