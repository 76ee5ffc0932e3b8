/** Makes one call at a time, with some sites on or none, and stops a call that does not end. */

import { types } from 'node:util';
import type { SiteHandler } from '../sites.ts' with { 'resolution-mode': 'import' };
import type { Fence } from './fence.cts';
import type { Job } from './pacing.cts';
import type { Seen, Task } from './protocol.cts';
import { classOf, type Sight, viewOf } from './view.cts';

/** In sites that run. It stops a loop at the same point on every machine. */
const FUEL = 30_000;

/** It calls `ready` between the set-up and the expression, and boxes the result, which may be a promise. */
export type Compiled = (ready: () => void) => [unknown] | Promise<[unknown]>;

export interface Made {
  /** Absent when the call is unfit. */
  seen?: Seen;
  sites: Set<number>;
}

/** Nothing for a text that does not parse. */
export function compile(realm: typeof globalThis, scope: Map<string, unknown>, task: Task): Compiled | undefined {
  const { setup, expression } = task;
  const kind = /\bawait\b/.test(setup + expression) ? 'async' : '';
  const body = `'use strict'; return (${kind} function (__ready) { ${setup}; __ready(); return [${expression}]; });`;
  try {
    return (new realm.Function(...scope.keys(), body) as (...values: unknown[]) => Compiled)(...scope.values());
  } catch {
    return undefined;
  }
}

export class Caller {
  /** Those of the present call. Before the first, those that have run as modules loaded. */
  sites = new Set<number>();
  readonly #fence: Fence;
  readonly #sight: Sight;
  #on: number[];
  #fuel = Infinity;

  constructor(fence: Fence, sight: Sight, on: number[]) {
    this.#fence = fence;
    this.#sight = sight;
    this.#on = on;
  }

  readonly handle: SiteHandler = (site, step) => {
    if (--this.#fuel < 0) throw new Error('testbite stopped a call that ran too long');
    if (step !== undefined) return false;
    this.sites.add(site);
    return this.#on.includes(site);
  };

  *make(call: Compiled, on: number[], awaits?: boolean): Job<Made> {
    const fence = this.#fence;
    const sites = (this.sites = new Set());
    [this.#on, this.#fuel, fence.isTouched, fence.isUp] = [on, FUEL, false, true];
    try {
      const seen = yield* this.#watch(call, awaits);
      return { sites, seen: fence.isTouched || this.#fuel < 0 ? undefined : seen };
    } catch {
      return { sites };
    } finally {
      this.rest();
    }
  }

  get isMutated(): boolean {
    return this.#on.length > 0;
  }

  rest(): void {
    [this.#fuel, this.#fence.isUp] = [Infinity, false];
  }

  /** Throws for what cannot be told. */
  *#watch(call: Compiled, awaits: boolean | undefined): Job<Seen> {
    let [isEarly, isAwaited] = [true, false];
    let value: unknown;
    try {
      const box = call(() => (isEarly = false));
      [value] = Array.isArray(box) ? box : ((yield* awaited(box)) as [unknown]);
      isAwaited = awaits ?? types.isPromise(value);
      if (isAwaited) value = yield* awaited(value);
      else if (types.isPromise(value)) value.catch(() => {});
    } catch (error) {
      if (typeof (error as Error).message !== 'string') throw error;
      return { type: classOf(error as Error), message: (error as Error).message, isEarly, isAwaited };
    }
    return { view: viewOf(value, this.#sight), isAwaited };
  }
}

function* awaited(promise: unknown): Job<unknown> {
  const result = yield promise;
  if (result?.status === 'fulfilled') return result.value;
  throw result?.reason;
}
