/** Records the files that a run reads and writes. */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { noteOpened, watcher } from '../guard/guard.cts';
import { observe } from '../guard/wrap.cts';
import { callerFile } from './caller.ts';
import { beforeEffect } from './read-only.ts';

export interface FileUse {
  written: Set<string>;
  /** Read by the tests themselves, and not by a module loader. */
  read: Set<string>;
}

export function watchFiles(): void {
  watcher.beforeWrite = beforeEffect;
  for (const name of ['readFile', 'copyFile']) {
    for (const [owner, form] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as const) {
      observe(owner, form, ([file]) => noteOpened(file));
    }
  }
  syncBuiltinESMExports();
}

/** What it returns fills up as the run goes. Reads are recorded only when `isRunner` is given. */
export function startFileUse(isRunner?: (file: string) => boolean): FileUse {
  const use: FileUse = { written: new Set(), read: new Set() };
  watcher.onWrite = (path) => use.written.add(path);
  watcher.onOpen =
    isRunner &&
    ((path) => {
      if (path.includes('/node_modules/')) return;
      const caller = callerFile();
      if (!caller.startsWith('node:internal/modules/') && !isRunner(caller)) use.read.add(resolve(path));
    });
  return use;
}
