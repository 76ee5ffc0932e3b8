/** Calls a provider with patience: a time limit, retries and waits, and no more calls once it is known to be down. */

import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../core/errors.ts';
import type { Request } from './model.ts';
import type { Completion, Fault, Provider } from './provider.ts';

const ATTEMPTS = 4;
const LONGEST_WAIT_MS = 60_000;
/** So many requests in a row that used up their attempts show that the trouble is not passing. */
const MOST_GIVEN_UP = 4;
const STOPPED: Fault = { lapse: 'stopped', reason: 'the run was stopped', next: 'halt' };

export interface Patience {
  limitMs: number;
  /** Before the first retry, unless the server names a time. It doubles with each. */
  backoffMs: number;
}

export function patienceFrom({ TESTBITE_MODEL_TIMEOUT: given }: NodeJS.ProcessEnv): Patience {
  const seconds = Number(given || 600);
  if (seconds > 0 && seconds <= 2_000_000) return { limitMs: Math.ceil(seconds * 1000), backoffMs: 500 };
  throw usageError(`TESTBITE_MODEL_TIMEOUT is "${given}", which is not a number of seconds.`, 'For example: 900');
}

export class Caller {
  readonly #provider: Provider;
  readonly #patience: Patience;
  readonly #signal: AbortSignal;
  /** Aborts with the fault that ended all calls. Those in flight go on, since they may be paid for. */
  readonly #halt = new AbortController();
  readonly #timers = new Set<NodeJS.Timeout>();
  #quietUntil = 0;
  #answered = 0;
  #givenUp = 0;

  constructor(provider: Provider, patience: Patience, signal: AbortSignal) {
    this.#provider = provider;
    this.#patience = patience;
    this.#signal = signal;
  }

  /** Why no call will be made any more. */
  get ended(): Fault | undefined {
    return this.#signal.aborted ? STOPPED : (this.#halt.signal.reason as Fault | undefined);
  }

  /** `mayRepeat` says whether to retry a call that may have been billed. */
  async call(request: Request, mayRepeat: () => boolean): Promise<Completion | Fault> {
    for (let attempt = 1; ; attempt++) {
      while (!this.ended && this.#quietUntil > performance.now())
        await this.#rest(this.#quietUntil - performance.now());
      if (this.ended) return this.ended;
      const result = await this.#attempt(request);
      if (!('lapse' in result)) {
        this.#answered++;
        this.#givenUp = 0;
        // A local server works on one call at a time, so the others may only now begin.
        for (const timer of this.#timers) timer.refresh();
        return result;
      }
      const { next, waitMs, mayBeBilled } = result;
      if (next === 'halt') this.#end(result);
      if (next !== 'retry') return result;
      if (waitMs !== undefined && waitMs > LONGEST_WAIT_MS) {
        const fault = { ...result, reason: `asked for a wait of ${Math.ceil(waitMs / 1000)} s: ${result.reason}` };
        this.#end(fault);
        return fault;
      }
      // A wait that the server asks for holds for every request.
      if (waitMs !== undefined) this.#quietUntil = Math.max(this.#quietUntil, performance.now() + waitMs);
      if (attempt === ATTEMPTS || (mayBeBilled && !mayRepeat())) {
        if (++this.#givenUp >= MOST_GIVEN_UP) this.#end(result);
        return result;
      }
      if (waitMs === undefined) await this.#rest(this.#patience.backoffMs * 2 ** (attempt - 1));
    }
  }

  #end(fault: Fault): void {
    this.#halt.abort({ ...fault, mayBeBilled: false });
  }

  async #rest(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: AbortSignal.any([this.#signal, this.#halt.signal]) }).catch(() => {});
  }

  async #attempt(request: Request): Promise<Completion | Fault> {
    const answeredBefore = this.#answered;
    const clock = new AbortController();
    const timer = setTimeout(() => clock.abort(), this.#patience.limitMs);
    this.#timers.add(timer);
    const signal = AbortSignal.any([this.#signal, clock.signal]);
    const cutShort = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
    try {
      const result = await Promise.race([cutShort, this.#provider.call(request, signal)]);
      if (result) return result;
    } finally {
      clearTimeout(timer);
      this.#timers.delete(timer);
    }
    if (this.#signal.aborted) return STOPPED;
    return {
      lapse: 'unreachable',
      reason: `no answer came within ${this.#patience.limitMs / 1000} s`,
      remedy: 'Check that the model works. If it is only slow, set TESTBITE_MODEL_TIMEOUT to more seconds.',
      next: this.#answered > answeredBefore ? 'go-on' : 'halt',
      mayBeBilled: true,
    };
  }
}
