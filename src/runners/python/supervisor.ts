/** testbite's handle on the Python process that starts and watches the runs of one worker. */

import type { Interpreter, PythonTests } from '../../core/python.ts';
import type { Contact, Failure, Limits, TestRef, Thrown } from '../../core/run.ts';
import type { Child, Copy } from '../../core/runner.ts';
import { lastWords } from '../output.ts';
import type { Ranges, Recording } from './atlas.ts';

/** JSON has no infinity. */
const VERY_LARGE = 1e12;
/** In the run that decides, a test that waits rather than computes gets this much longer. */
const GRACE_MS = 10_000;

export interface Job {
  /** Default: all. */
  ranges?: Ranges;
  /** Then wait there as a checkpoint. */
  pauseAt?: number;
  /** Go on through the session's teardown to the exit code. */
  finish: boolean;
  /** Do so even after a failure, since fixtures may hold something outside the process. */
  tearDown: boolean;
  bail: boolean;
  mutated: boolean;
  /** The tests that are set aside, with absolute paths. */
  skip: TestRef[];
  /** Test files that are imported, but whose tests are not listed. Absolute paths. */
  unlisted?: string[];
  /** What the list of tests has to come to. */
  digest?: number;
  record?: boolean;
  profileMs?: number;
  explains?: boolean;
  /** Absolute paths: the files that differ from the plain source now, and all that ever may. */
  edited: string[];
  files?: string[];
}

export interface Outcome {
  /** `lost` says that the checkpoint or the supervisor has died. */
  end: 'exited' | 'paused' | 'timed-out' | 'stalled' | 'out-of-memory' | 'unsure' | 'lost';
  code?: number;
  reason?: string;
  /** The last test that started, and whether the run went on past the last of all. */
  at?: number;
  pastTests?: boolean;
  /** Stands for the list of tests. */
  digest?: number;
  /** In a recording, those of the first 0, 1, 2… tests. */
  digests?: number[];
  /** In a recording, and just after collection: for each test, a number that stands for its parameters, or 0. */
  marks?: number[];
  /** Whether the runner came to the end of its tests. */
  tearsDown?: boolean;
  failures: (Failure & { trace?: string; compared?: Thrown['compared'] })[];
  written: string[];
  /** The files that a paused process has open only to add to them. */
  logs?: string[];
  contacts: Contact[];
  recording?: Recording;
}

export interface Command {
  interpreter: Interpreter;
  tests: PythonTests;
  /** Relative to the project's root. */
  dir: string;
}

export class Supervisor {
  readonly #child: Child;
  readonly #always: object;
  /** Goes with the next request. */
  #news: { drop: number[]; durations?: number[]; restMs?: number } = { drop: [] };
  #settle: ((outcome: Outcome) => void) | undefined;
  #lost: Outcome | undefined;

  constructor(copy: Copy, { interpreter, tests, dir }: Command) {
    this.#always = { runner: tests.runner, args: tests.args, root: copy.root, tmp: copy.tmp };
    const argv = ['python', '-m', '_testbite'];
    this.#child = copy.launch({ argv, dir, env: tests.env, python: interpreter, channel: 'json' });
    this.#child.onMessage((outcome) => this.#settle?.(outcome as Outcome));
    void this.#child.ended.then(({ outOfMemory }) => {
      const reason = outOfMemory ? 'a process that the tests started ran out of memory' : this.#lastLine();
      this.#lost = { end: 'lost', reason, failures: [], written: [], contacts: [] };
      this.#settle?.(this.#lost);
    });
  }

  /** Tells it how long things take unmutated. */
  learn(durations: number[], restMs: number): void {
    Object.assign(this.#news, { durations, restMs });
  }

  drop(checkpoint: number): void {
    this.#news.drop.push(checkpoint);
  }

  /** With no checkpoint to start `from`, the job gets a new process. */
  run(from: number | undefined, job: Job, limits: Limits, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted();
    if (this.#lost) return Promise.resolve(this.#lost);
    // The supervisor watches only the test process itself.
    this.#child.limitMemory(limits.memoryMb * 2);
    const perTest = {
      ...limits.perTest,
      graceMs: limits.patient ? GRACE_MS : 0,
      memoryMb: Math.min(limits.memoryMb, VERY_LARGE),
    };
    const request = { ...this.#news, from, job: { ...this.#always, ...job }, limits: perTest };
    this.#news = { drop: [] };
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      this.#settle = (outcome) => {
        signal.removeEventListener('abort', abort);
        resolve(outcome);
      };
      this.#child.send(request);
    });
  }

  async close(): Promise<void> {
    this.#child.kill();
    await this.#child.ended;
  }

  #lastLine(): string {
    return `Python ended unexpectedly: ${lastWords(this.#child.output()).split('\n').at(-1)}`;
  }
}
