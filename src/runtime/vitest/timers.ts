/** The timers that Vitest sets for itself. */

import { arm, disarm } from '../warm/deadlines.ts';
import { realClearTimeout, realSetTimeout } from '../warm/originals.ts';

const chores = new Set<NodeJS.Timeout>();

/** Vitest keeps the `setTimeout` that it finds as it loads, for chores such as sending results in batches. */
export async function loadWithOwnTimers<T>(load: () => Promise<T>): Promise<T> {
  const setChore = (...args: Parameters<typeof setTimeout>): NodeJS.Timeout => {
    const timer = realSetTimeout(...args);
    chores.add(timer);
    return timer;
  };
  Object.assign(globalThis, { setTimeout: setChore });
  try {
    return await load();
  } finally {
    globalThis.setTimeout = realSetTimeout;
  }
}

export function cancelChores(): void {
  for (const timer of chores) realClearTimeout(timer);
  chores.clear();
}

export function watchDeadlines(): void {
  const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) => description === 'vitest:SAFE_TIMERS');
  const timers = key && (globalThis as Record<symbol, object | undefined>)[key];
  if (!timers) throw new Error("Vitest's timers are not where testbite expects them");
  Object.assign(timers, { setTimeout: arm, clearTimeout: disarm });
}
