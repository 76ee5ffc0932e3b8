/** Each run makes a whole module graph and drops it, which V8 does not expect. */

import { createRequire } from 'node:module';
import v8 from 'node:v8';
import { runInNewContext } from 'node:vm';

/** These let most of the graph die young. */
export const HEAP_FLAGS = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=192',
  '--no-allocation-site-pretenuring',
  // Top-tier code is thrown away with each graph. Where there is a middle tier, only very hot functions get any.
  ...(Number.parseInt(process.versions.node) >= 24 ? ['--invocation-count-for-turbofan=50000'] : []),
];

const { getHeapStatistics, setFlagsFromString } = v8;
const GARBAGE_BYTES = 160 * 1024 * 1024;
const RETIRE_AT_MB = 550;
/** ts-jest and ts-node keep the types of the whole project, which take a new process many seconds to read again. */
const TYPESCRIPT_MB = 700;

const residentBytes = process.memoryUsage.rss;
const { cache } = createRequire(import.meta.url);
let holdsTypeScript = false;

let collect: (() => void) | undefined;
let liveBytes = 0;

/** With every core busy, V8's own collector falls behind, and the process grows until it has to be replaced. */
export function collectGarbageIfDue(): void {
  if (getHeapStatistics().used_heap_size < liveBytes + GARBAGE_BYTES) return;
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as () => void;
    // Or later contexts would have a `gc`, and V8 would reject the code that it has cached.
    setFlagsFromString('--no-expose-gc');
  }
  collect();
  liveBytes = getHeapStatistics().used_heap_size;
}

/** What the process may hold beyond the usual limits. */
export function compilerMb(): number {
  holdsTypeScript ||= Object.keys(cache).some((file) => file.endsWith('/typescript/lib/typescript.js'));
  return holdsTypeScript ? TYPESCRIPT_MB : 0;
}

export function hasGrownLarge(): boolean {
  return residentBytes() > (RETIRE_AT_MB + compilerMb()) * 1024 * 1024;
}
