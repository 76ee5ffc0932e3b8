/** The timers that Vitest sets for itself. */

import { arm, disarm } from '../warm/deadlines.ts';
import { realClearTimeout, realSetTimeout } from '../warm/originals.ts';

const chores = new Set<NodeJS.Timeout>();

function setChore(...args: Parameters<typeof arm>): NodeJS.Timeout {
  const timer = realSetTimeout(...args);
  chores.add(timer);
  return timer;
}

/** Vitest keeps the `setTimeout` that it finds as it loads, for chores such as sending results in batches. */
export async function loadWithOwnTimers<T>(load: () => Promise<T>): Promise<T> {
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
  // Vitest 2 sends its results with these timers too, and that is no sign that a test depends on the clock.
  const setTimeout: typeof arm = (callback, ...rest) =>
    (String(callback).includes('sendTasksUpdate') ? setChore : arm)(callback, ...rest);
  Object.assign(timers, { setTimeout, clearTimeout: disarm });
}
