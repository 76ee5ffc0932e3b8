/** Runs jobs one after another, and stops one that does not end. A watchdog is dear, so many jobs share each one. */

import { performance } from 'node:perf_hooks';
import { scheduler } from 'node:timers/promises';
import vm from 'node:vm';

/** No job starts after the first of these, so each has at least the second. */
const [SHIFT_MS, PATIENCE_MS] = [100, 1000];
/** Of the event loop. With no timers and no input, a promise that takes longer never settles. */
const TURNS = 3;

const DONE: IteratorResult<unknown> = { done: true, value: undefined };

const now = performance.now.bind(performance);

/** It yields what it would await, and is told nothing of a promise that never settles. */
export type Job<T> = Generator<unknown, T, PromiseSettledResult<unknown> | undefined>;

/** Fake timers leave this one alone. */
export function nextTurn(): Promise<void> {
  return scheduler.yield();
}

/** `onStopped` is called for a job that was cut off, whose `finally` blocks have not run. */
export async function runJobs(jobs: Iterator<Job<void>>, onStopped: () => void): Promise<void> {
  let job: Job<void> | undefined;
  /** Ends at a job that waits, at the last job, or in time. */
  const shift = (): IteratorResult<unknown> => {
    for (const end = now() + SHIFT_MS; ;) {
      job = jobs.next().value as Job<void> | undefined;
      const step = job?.next();
      if (!step?.done || now() > end) return step ?? DONE;
    }
  };
  const [script, context] = [new vm.Script('shift()'), vm.createContext({ shift })];
  for (;;) {
    let step = DONE;
    try {
      step = script.runInContext(context, { timeout: SHIFT_MS + PATIENCE_MS }) as IteratorResult<unknown>;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      onStopped();
    }
    // No watchdog could follow a promise, so from here on there is only the limit on the whole run.
    while (!step.done) step = job!.next(await settled(step.value));
    if (!job) return;
  }
}

async function settled(promise: unknown): Promise<PromiseSettledResult<unknown> | undefined> {
  const givenUp = async (): Promise<[]> => {
    for (let turn = 0; turn < TURNS; turn++) await nextTurn();
    return [];
  };
  return (await Promise.race([Promise.allSettled([promise]), givenUp()]))[0];
}
