/** Works through a list, a few items at a time. */

import { availableParallelism } from 'node:os';
import type { BenchmarkOptions } from './options.ts';

/** The first error ends the handing out, and is thrown once the work in hand is over. */
export async function sideBySide<T>(
  items: T[],
  { workers = availableParallelism(), onProgress }: BenchmarkOptions,
  work: (item: T, index: number) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  let [taken, done] = [0, 0];
  const tell = (): void => onProgress?.({ kind: 'count', done, total: items.length, flagged: 0, noun: 'runs' });
  async function serve(): Promise<void> {
    while (taken < items.length && errors.length === 0) {
      const index = taken++;
      await work(items[index]!, index).catch((error: unknown) => void errors.push(error));
      done++;
      tell();
    }
  }
  tell();
  await Promise.all(Array.from({ length: Math.min(workers, items.length) }, serve));
  if (errors.length > 0) throw errors[0];
}
