/** Records the files that a host reads for itself: its config, and whatever its plugins look at. */

import { createRequire } from 'node:module';
import { watcher } from '../guard/guard.cts';
import { callerFile } from '../warm/caller.ts';
import { ownPath, watchReads } from '../warm/reads.ts';

const { cache } = createRequire(import.meta.url);

/** Runners read these to index or compile them, and a test that then loads one reports it. */
const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;

/** What it returns gives the files that are new since its last call, less those that were `served` to a tester. */
export function watchInputs(): (served?: string[]) => string[] {
  const read = new Set<string>();
  const imported = new Set<string>();
  const known = new Set<string>();
  watchReads();
  watcher.onOpen = (given) => {
    const path = ownPath(given);
    if (path === undefined) return;
    if (!CODE.test(path)) read.add(path);
    else if (callerFile().startsWith('node:internal/modules/')) imported.add(path);
  };
  return (served) => {
    for (const file of served ?? []) known.add(file);
    const required = served ? [] : Object.keys(cache).filter((file) => !file.includes('/node_modules/'));
    const news = [...imported, ...[...read, ...required].filter((file) => !known.has(file))];
    for (const file of news) known.add(file);
    read.clear();
    imported.clear();
    return news;
  };
}
