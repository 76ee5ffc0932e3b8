/** Records the files that a run reads and writes. */

import { resolve } from 'node:path';
import { observeCalls, pathOf } from '../guard/file-calls.cts';
import { watcher } from '../guard/guard.cts';
import { callerFile, STACK_FORMATTER } from './caller.ts';
import { isCompiling } from './compiling.ts';
import { beforeEffect } from './read-only.ts';
import { ownPath, watchReads } from './reads.ts';

export interface FileUse {
  written: Set<string>;
  /** Read by the tests themselves, and not by a module loader. */
  read: Set<string>;
  /** Opened by anyone, or listed or asked about by the tests. */
  seen: Set<string>;
  /** Whether the tests searched folders, so that any file may have mattered. */
  searched: boolean;
  byCompiler: Set<string>;
}

let use = unused();
let isLoader: (caller: string) => boolean = () => true;

/** Call it before the runner loads, which may keep a copy of `fs`. */
export function watchFiles(): void {
  watcher.beforeWrite = beforeEffect;
  watchReads();
  observeCalls(['access', 'exists', 'lstat', 'stat', 'readlink', 'realpath', 'readdir', 'opendir'], noteLook);
  observeCalls(['glob', 'cp'], () => (use.searched = true));
}

/** What it returns fills up as the run goes. Only with `record` does it tell who read a file. */
export function startFileUse(record: boolean, isRunner: (file: string) => boolean): FileUse {
  isLoader = (caller) => caller.startsWith('node:internal/modules/') || caller === STACK_FORMATTER || isRunner(caller);
  use = unused();
  watcher.onWrite = (path) => use.written.add(path);
  watcher.onOpen = (given) => {
    const path = ownPath(given);
    if (path === undefined) return;
    (isCompiling() ? use.byCompiler : use.seen).add(path);
    if (record && !isCompiling() && !isLoader(callerFile())) use.read.add(path);
  };
  return use;
}

function noteLook([file, options]: unknown[]): void {
  const given = pathOf(file);
  const path = given === undefined ? given : ownPath(resolve(given));
  if (path === undefined || isCompiling() || isLoader(callerFile())) return;
  use.seen.add(path);
  use.searched ||= (options as { recursive?: unknown } | null | undefined)?.recursive === true;
}

function unused(): FileUse {
  return { written: new Set(), read: new Set(), seen: new Set(), searched: false, byCompiler: new Set() };
}
