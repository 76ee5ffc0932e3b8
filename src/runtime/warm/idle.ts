/** Notices when the event loop runs dry in the middle of a run, or an error goes uncaught. Neither ends a tester. */

import { wrap } from '../guard/wrap.cts';
import { isCalledByProject } from './caller.ts';
import { holdOpen, isAsking } from './channel.ts';
import type { Contacts } from './contact.ts';
import { ringNextDeadline } from './deadlines.ts';
import { now, sleep } from './originals.ts';
import { pendingDelays } from './timers.ts';

/** A real worker lives on for about this long after its last test, and an error in that time may fail the run. */
export const AFTERLIFE_MS = 25;

/** What an idle tester holds: its channel and its standard streams. */
const IDLE_RESOURCE = /^(?:PipeWrap|TTYWrap)$/;

const activeResources = process.getActiveResourcesInfo.bind(process);

let onIdle: (() => void) | undefined;
let onCrash: ((error: unknown) => void) | undefined;

export function watchIdle(): void {
  wrap(process, 'emit', ([event, error], call) => {
    // A real worker is never idle, so the tests' own listeners must not hear of it. Packages may wrap `emit` too.
    if (event === 'beforeExit' && !isCalledByProject()) return onIdle?.();
    if (event !== 'uncaughtException' || !onCrash) return call();
    try {
      if (!call()) onCrash(error);
    } catch (rethrown) {
      onCrash(rethrown);
    }
    return true;
  });
}

/** From now on, the listener hears of each error that would have ended the process. */
export function catchCrashes(listener: (error: unknown) => void): void {
  onCrash = listener;
}

export async function whileIdle<T>(listener: () => void, run: Promise<T>): Promise<T> {
  onIdle = listener;
  holdOpen(false);
  try {
    return await run;
  } finally {
    onIdle = undefined;
    holdOpen(true);
  }
}

/** Whether something that does not keep the process alive could still wake it. */
export function mayWake({ unwatched, level }: Contacts): boolean {
  return unwatched || level === 'shared' || pendingDelays().length > 0;
}

/**
 * A test that awaits what nothing can ever settle will time out, so there is no need to wait for that.
 * Resolves to `undefined` when not even a timeout is coming.
 */
export function untilStuck<T>(contacts: Contacts, run: Promise<T>): Promise<T | undefined> {
  let giveUp: (nothing: undefined) => void;
  const stuck = new Promise<undefined>((resolve) => (giveUp = resolve));
  const look = (): void => {
    if (mayWake(contacts)) holdOpen(true);
    else if (!ringNextDeadline()) giveUp(undefined);
  };
  return whileIdle(look, Promise.race([run, stuck]));
}

/** The kinds of thing that keep the process alive. */
export function heldResources(): string[] {
  return [...(isAsking() ? ['question'] : []), ...activeResources().filter((name) => !IDLE_RESOURCE.test(name))];
}

export async function outliveTests(): Promise<void> {
  const end = now() + AFTERLIFE_MS;
  const isBusy = (): boolean =>
    pendingDelays().some((delay) => now() + delay < end) ||
    heldResources().some((name) => /question|Req|Immediate/.test(name));
  while (isBusy() && now() < end) await sleep(1);
}
