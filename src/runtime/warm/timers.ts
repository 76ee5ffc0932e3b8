/** Keeps track of the timers that tests set, so that none of them fires in a later run. */

import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { observe, wrap } from '../guard/wrap.cts';
import { callingScript } from './caller.ts';
import { touch, touchUnwatched } from './contact.ts';
import { now, realClearTimeout } from './originals.ts';

/** Each timer, and when it is first due. */
const started = new Map<NodeJS.Timeout, number>();
/** While they are noted: the file that set each. */
let setters: Map<NodeJS.Timeout, string> | undefined;

export function noteSetters(isWanted: boolean): void {
  setters = isWanted ? new Map() : undefined;
}

/** The files whose timers are pending, and keep the process alive. */
export function settersOfPending(): string[] {
  pendingDelays();
  return [...(setters ?? [])].filter(([timer]) => started.has(timer) && timer.hasRef()).map(([, file]) => file);
}

export function watchTimers(onSet: () => void = () => {}): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    wrap(timers, name, ([, delay], call) => {
      touch('variable');
      onSet();
      const timer = call() as NodeJS.Timeout;
      started.set(timer, now() + (Number(delay) || 1));
      setters?.set(timer, callingScript());
      return timer;
    });
    Object.assign(globalThis, { [name]: timers[name] });
    observe(timerPromises, name, (args) => {
      const isUnreferenced = args.some((arg) => (arg as { ref?: unknown } | null | undefined)?.ref === false);
      onSet();
      (isUnreferenced ? touchUnwatched : touch)('variable');
    });
  }
  syncBuiltinESMExports();
}

/** How long until each pending timer is due. */
export function pendingDelays(): number[] {
  const delays: number[] = [];
  for (const [timer, due] of started) {
    if ((timer as { _destroyed?: boolean })._destroyed) started.delete(timer);
    else delays.push(Math.max(0, due - now()));
  }
  return delays;
}

export function cancelTimers(): void {
  for (const timer of started.keys()) realClearTimeout(timer);
  started.clear();
}

/** Runs each timer that keeps the process alive now, instead of when it is due. */
export function hurryTimers(): void {
  pendingDelays();
  const held = [...started].filter(([timer]) => timer.hasRef()).toSorted(([, a], [, b]) => a - b);
  for (const [timer] of held) {
    const state = timer as unknown as { _destroyed: boolean; _repeat: unknown; _timerArgs?: []; _onTimeout(): void };
    if (state._destroyed) continue;
    const ring = state._onTimeout.bind(timer, ...(state._timerArgs ?? []));
    if (!state._repeat) realClearTimeout(timer);
    ring();
  }
}

/** The one period at which all pending timers repeat, if they do. */
export function commonPeriod(): number | undefined {
  pendingDelays();
  const periods = new Set([...started.keys()].map((timer) => (timer as { _repeat?: number | null })._repeat));
  return periods.size === 1 ? ([...periods][0] ?? undefined) : undefined;
}
