/**
 * Follows the timers with which a runner times out tests and hooks. They tell the host that tests are moving on and
 * how long the present one may take, and they can be rung early when nothing else could ever happen.
 */

import { touch } from './contact.ts';
import { now, realClearTimeout, realSetTimeout } from './originals.ts';
import { send } from './channel.ts';

const ALIVE_EVERY_MS = 100;
const armed = new Map<NodeJS.Timeout, { due: number; ring: () => void }>();
/** The deadlines that are about to ring early, with the timers that will ring them. */
const ringing = new Map<NodeJS.Timeout, NodeJS.Timeout>();
let exact = false;
let lastAlive = 0;

/** With `tellExactly`, the host hears of every deadline. That costs a message a test, so most runs do without. */
export function startDeadlines(tellExactly: boolean): void {
  for (const timer of [...armed.keys(), ...ringing.values()]) realClearTimeout(timer);
  armed.clear();
  ringing.clear();
  exact = tellExactly;
  lastAlive = now();
}

/** Returns false when there is none. */
export function ringNextDeadline(): boolean {
  const [next] = [...armed].toSorted(([, a], [, b]) => a.due - b.due);
  if (!next) return false;
  disarm(next[0]);
  ringing.set(next[0], realSetTimeout(next[1].ring));
  return true;
}

/** Lets each deadline keep the process alive, and says whether there is any. */
export function holdDeadlines(): boolean {
  for (const timer of armed.keys()) timer.ref();
  return armed.size > 0;
}

/** Has a runner that keeps the `setTimeout` that it finds as it loads, and uses it only for deadlines, find these. */
export function withDeadlines<T>(realm: Pick<typeof globalThis, 'setTimeout' | 'clearTimeout'>, load: () => T): T {
  const { setTimeout, clearTimeout } = realm;
  Object.assign(realm, { setTimeout: (...args: Parameters<typeof arm>) => arm(...args).unref(), clearTimeout: disarm });
  try {
    return load();
  } finally {
    Object.assign(realm, { setTimeout, clearTimeout });
  }
}

/** For a runner that times a test with no timer. Without `timeoutMs`, the test has no limit. */
export function tellTimeout(timeoutMs: number | undefined): void {
  if (exact) send({ kind: 'alive', timeoutMs });
  else tell();
}

export function arm(callback: (...args: unknown[]) => void, delay = 0, ...args: unknown[]): NodeJS.Timeout {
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

export function disarm(timer: NodeJS.Timeout): void {
  realClearTimeout(timer);
  realClearTimeout(ringing.get(timer));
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
