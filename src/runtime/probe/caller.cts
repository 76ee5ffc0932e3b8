/** Makes one call at a time, with one site on or none, and stops a call that does not end. */

import { setImmediate } from 'node:timers';
import { types } from 'node:util';
import vm from 'node:vm';
import type { SiteHandler } from '../sites.ts' with { 'resolution-mode': 'import' };
import type { Fence } from './fence.cts';
import type { Seen, Task } from './protocol.cts';
import { classOf, type Sight, viewOf } from './view.cts';

/** In sites that run. It stops a loop at the same point on every machine. */
const FUEL = 100_000;
/** For a loop that passes no site. */
const PATIENCE_MS = 1500;
/** Of the event loop. With no timers and no input, a promise that takes longer never settles. */
const TURNS = 3;
const PENDING = Symbol('pending');

const realSetImmediate = setImmediate;
const timed = { script: new vm.Script('work()'), context: vm.createContext({ work: undefined }) };

/** It calls `ready` between the set-up and the expression, and boxes the result, which may be a promise. */
export type Compiled = (ready: () => void) => [unknown] | Promise<[unknown]>;

export interface Made {
  /** Absent when the call is unfit. */
  seen?: Seen;
  sites: Set<number>;
  isRunaway?: boolean;
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => realSetImmediate(resolve));
}

export function compile(realm: typeof globalThis, scope: Map<string, unknown>, { setup, expression }: Task): Compiled {
  const kind = /\bawait\b/.test(setup + expression) ? 'async' : '';
  const body = `'use strict'; return ${kind} (__ready) => { ${setup}; __ready(); return [${expression}]; };`;
  return (new realm.Function(...scope.keys(), body) as (...values: unknown[]) => Compiled)(...scope.values());
}

export class Caller {
  /** Those of the present call. Before the first, those that have run as modules loaded. */
  sites = new Set<number>();
  readonly #fence: Fence;
  readonly #sight: Sight;
  #on: number | undefined;
  #fuel = Infinity;

  constructor(fence: Fence, sight: Sight, on: number | undefined) {
    this.#fence = fence;
    this.#sight = sight;
    this.#on = on;
  }

  readonly handle: SiteHandler = (site, step) => {
    if (--this.#fuel < 0) throw new Error('testbite stopped a call that ran too long');
    if (step !== undefined) return false;
    this.sites.add(site);
    return site === this.#on;
  };

  async make(call: Compiled, on: number | undefined, awaits?: boolean): Promise<Made> {
    const fence = this.#fence;
    const sites = (this.sites = new Set());
    [this.#on, this.#fuel, fence.isTouched, fence.isUp] = [on, FUEL, false, true];
    try {
      const seen = await this.#watch(call, awaits);
      return { sites, seen: fence.isTouched || this.#fuel < 0 ? undefined : seen };
    } catch (error) {
      return { sites, isRunaway: isTimeout(error) };
    } finally {
      [this.#fuel, fence.isUp] = [Infinity, false];
    }
  }

  /** Throws for what cannot be told. */
  async #watch(call: Compiled, awaits: boolean | undefined): Promise<Seen | undefined> {
    let [isEarly, isAwaited] = [true, false];
    let value: unknown;
    try {
      const boxed = inTime(() => call(() => (isEarly = false)));
      const box = Array.isArray(boxed) ? boxed : await settled(boxed);
      if (box === PENDING) return undefined;
      [value] = box;
      isAwaited = awaits ?? types.isPromise(value);
      if (isAwaited) value = await settled(value);
      else if (types.isPromise(value)) value.catch(() => {});
      if (value === PENDING) return undefined;
    } catch (error) {
      if (isTimeout(error) || typeof (error as Error).message !== 'string') throw error;
      return { type: classOf(error as Error), message: (error as Error).message, isEarly, isAwaited };
    }
    const look = (): Seen => ({ view: viewOf(value, this.#sight), isAwaited });
    return typeof value === 'object' ? inTime(look) : look();
  }
}

function inTime<T>(work: () => T): T {
  timed.context.work = work;
  return timed.script.runInContext(timed.context, { timeout: PATIENCE_MS, displayErrors: false }) as T;
}

function isTimeout(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}

function settled<T>(promise: T | Promise<T>): Promise<T | typeof PENDING> {
  const givenUp = async (): Promise<typeof PENDING> => {
    for (let turn = 0; turn < TURNS; turn++) await nextTurn();
    return PENDING;
  };
  return Promise.race([promise, givenUp()]);
}
