/**
 * Runs the jobs of one project, one at a time. A job outlasts a call whose time is up, and the same call made again
 * joins it. Stopping it would lose its work, since the cache takes nothing from a run that has not been confirmed.
 */

import type { Project } from '../core/project.ts';
import type { Progress } from '../core/result.ts';
import { dismissHelpers } from '../languages/python/helper.ts';
import { Warmth } from './warmth.ts';

export interface Work<Result> {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** Takes a way to tell what has been found so far. */
  offer: (soFar: () => Promise<Result>) => void;
  warmth: Warmth;
}

export interface Errand<Result> {
  project: Project;
  /** The same for calls that ask the same. A job that writes to the project has none, and ends with its call. */
  key?: string;
  work: (work: Work<Result>) => Promise<Result>;
}

export interface Caller {
  /** Aborts when the call is cancelled. */
  signal: AbortSignal;
  /** On the clock of `performance.now`. */
  deadline: number;
  onProgress: (progress: Progress) => void;
}

export type Outcome<Result> =
  /** `saved` are the files that changed while it ran. */
  | { isWhole: true; result: Result; saved: string[] }
  | { isWhole: false; result?: Result; progress: Progress; goesOn: boolean };

interface Job {
  key?: string;
  stop: AbortController;
  callers: Set<Caller>;
  progress: Progress;
  hasBegun: boolean;
  soFar?: () => Promise<unknown>;
  ended: Promise<{ result: unknown; saved: string[] }>;
}

export class Desk {
  readonly #idleMs: number;
  readonly #jobs = new Set<Job>();
  #warmth = new Warmth();
  #queue: Promise<unknown> = Promise.resolve();
  #calls = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  async run<Result>(errand: Errand<Result>, caller: Caller): Promise<Outcome<Result>> {
    clearTimeout(this.#idle);
    this.#calls++;
    try {
      const job = await this.#jobFor(errand, caller);
      return (await this.#attend(job, caller)) as Outcome<Result>;
    } finally {
      if (--this.#calls === 0) this.#idle = setTimeout(() => void this.clear(), this.#idleMs).unref();
    }
  }

  /** Ends its jobs and its workers. It can be used again. */
  async clear(): Promise<void> {
    for (const job of this.#jobs) this.#drop(job);
    const warmth = this.#warmth;
    this.#warmth = new Warmth();
    await (this.#queue = this.#queue.then(() => warmth.release()).catch(() => {}));
  }

  async #jobFor<Result>(errand: Errand<Result>, caller: Caller): Promise<Job> {
    const same = [...this.#jobs].findLast(({ key }) => key !== undefined && key === errand.key);
    const isCurrent = same && (!same.hasBegun || (await this.#warmth.isAsItWas(errand.project)));
    caller.signal.throwIfAborted();
    const job = isCurrent && this.#jobs.has(same) ? same : this.#start(errand);
    job.callers.add(caller);
    return job;
  }

  #start<Result>({ project, key, work }: Errand<Result>): Job {
    for (const job of this.#jobs) if (job.callers.size === 0) this.#drop(job);
    const [stop, warmth] = [new AbortController(), this.#warmth];
    const ended = this.#queue.then(async () => {
      stop.signal.throwIfAborted();
      // `isAsItWas` can speak for only one job.
      for (const other of this.#jobs) if (other.hasBegun) this.#jobs.delete(other);
      job.hasBegun = true;
      job.progress = { kind: 'stage', title: 'Reading the project' };
      await warmth.catchUp(project);
      const result = await work({
        signal: stop.signal,
        warmth,
        offer: (soFar) => (job.soFar = soFar),
        onProgress(progress) {
          job.progress = progress;
          for (const caller of job.callers) caller.onProgress(progress);
        },
      });
      return { result, saved: key === undefined ? [] : await warmth.savedSince() };
    });
    const progress = { kind: 'stage', title: 'Waiting for an earlier call to end' } as const;
    const job: Job = { key, stop, ended, progress, callers: new Set(), hasBegun: false };
    this.#queue = ended.catch(() => {}).then(dismissHelpers);
    this.#jobs.add(job);
    return job;
  }

  async #attend(job: Job, caller: Caller): Promise<Outcome<unknown>> {
    let timer: NodeJS.Timeout | undefined;
    let goesOn = false;
    const cut = new Promise<undefined>((resolve, reject) => {
      timer = setTimeout(() => resolve(undefined), Math.max(0, caller.deadline - performance.now()));
      if (caller.signal.aborted) reject(caller.signal.reason);
      caller.signal.addEventListener('abort', () => reject(caller.signal.reason));
    });
    try {
      const ended = await Promise.race([job.ended, cut]);
      if (ended) return { isWhole: true, ...ended };
      goesOn = job.key !== undefined;
      return { isWhole: false, progress: job.progress, goesOn, result: await job.soFar?.() };
    } finally {
      clearTimeout(timer);
      job.callers.delete(caller);
      if (!goesOn && job.callers.size === 0) this.#drop(job);
    }
  }

  #drop(job: Job): void {
    this.#jobs.delete(job);
    job.stop.abort();
  }
}
