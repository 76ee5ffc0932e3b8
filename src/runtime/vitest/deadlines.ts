/**
 * Follows the timers with which Vitest times out tests and hooks. They tell the host that tests are moving on and
 * how long the present one may take, and they can be rung early when nothing else could ever happen.
 */

import { touch } from '../warm/contact.ts';
import { now, realClearTimeout, realSetTimeout } from '../warm/originals.ts';
import { send } from './channel.ts';

const ALIVE_EVERY_MS = 100;
const armed = new Map<NodeJS.Timeout, { due: number; ring: () => void }>();
const chores = new Set<NodeJS.Timeout>();
let exact = false;
let lastAlive = 0;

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

export function watchDeadlines(): void {
  const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) => description === 'vitest:SAFE_TIMERS');
  const timers = key && (globalThis as Record<symbol, object | undefined>)[key];
  if (!timers) throw new Error("Vitest's timers are not where testbite expects them");
  Object.assign(timers, { setTimeout: arm, clearTimeout: disarm });
}

/** With `tellExactly`, the host hears of every deadline. That costs a message a test, so most runs do without. */
export function startDeadlines(tellExactly: boolean): void {
  for (const timer of [...armed.keys(), ...chores]) realClearTimeout(timer);
  chores.clear();
  armed.clear();
  exact = tellExactly;
  lastAlive = now();
}

/** Returns false when there is none. */
export function ringNextDeadline(): boolean {
  const [next] = [...armed].toSorted(([, a], [, b]) => a.due - b.due);
  if (!next) return false;
  disarm(next[0]);
  realSetTimeout(next[1].ring);
  return true;
}

function arm(callback: (...args: unknown[]) => void, delay = 0, ...args: unknown[]): NodeJS.Timeout {
  const ring = (): void => callback(...args);
  const timer = realSetTimeout(() => {
    if (delay > 0) touch('variable');
    disarm(timer);
    ring();
  }, delay);
  armed.set(timer, { due: now() + delay, ring });
  // Vitest lets go of the timer of a deadline at once, and holds on to those of its pauses, as in `vi.waitFor`.
  timer.unref = () => {
    delete (timer as Partial<NodeJS.Timeout>).unref;
    timer.unref();
    tell();
    return timer;
  };
  return timer;
}

function disarm(timer: NodeJS.Timeout): void {
  realClearTimeout(timer);
  if (armed.delete(timer) && exact) tell();
}

function tell(): void {
  if (exact) {
    const dues = [...armed].filter(([timer]) => !timer.hasRef()).map(([, { due }]) => due - now());
    send({ kind: 'alive', timeoutMs: dues.length > 0 ? Math.max(...dues) : undefined });
  } else if (now() - lastAlive > ALIVE_EVERY_MS) {
    lastAlive = now();
    send({ kind: 'alive' });
  }
}
