/** The workers of one suite. More are opened, up to a limit, when there is enough work to repay their start. */

import type { Site } from '../core/language.ts';
import { isUnsure, type Overlay, type TestGroup, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Worker } from '../core/runner.ts';

const LOOK_EVERY_MS = 200;
/** About what a worker takes to start and warm up. */
const WORTH_A_WORKER_MS = 700;

export interface CrewOptions {
  suite: Suite;
  copies: Copies;
  /** On disk before a worker starts. */
  overlay: Overlay;
  /** How many to open at once, and at most. */
  atFirst: number;
  atMost: number;
  signal: AbortSignal;
}

export class Crew {
  readonly suite: Suite;
  groups: TestGroup[] = [];
  readonly #options: CrewOptions;
  readonly #members: Promise<Worker | Unsure>[] = [];
  readonly #dismissal = new AbortController();

  constructor(options: CrewOptions) {
    this.#options = options;
    this.suite = options.suite;
  }

  /** Resolves once any worker is ready, or with the reason why none can be. */
  async open(): Promise<Unsure | undefined> {
    this.#hire(this.#options.atFirst);
    const unsure = await this.#members[0]!.then((first) => (isUnsure(first) ? first : undefined));
    const members = unsure ? await Promise.all(this.#members) : [await this.#members[0]!];
    const ready = members.find((member): member is Worker => !isUnsure(member));
    this.groups = ready?.groups ?? [];
    return ready ? undefined : unsure;
  }

  /**
   * Hands each item to the next free worker. `afterLast` runs on each worker that got any.
   * The first error ends the handing out, and is thrown once the others have finished.
   */
  async each<T>(
    items: readonly T[],
    work: (worker: Worker, item: T) => Promise<void>,
    afterLast?: (worker: Worker) => Promise<void>,
  ): Promise<void> {
    if (items.length === 0) return;
    const errors: unknown[] = [];
    const started = performance.now();
    let taken = 0;
    let done = 0;
    let joined = 0;
    let busy = 0;
    let finish: () => void;
    const finished = new Promise<void>((resolve) => (finish = resolve));
    const hasWork = (): boolean => taken < items.length && errors.length === 0;

    const join = async (member: Promise<Worker | Unsure>): Promise<void> => {
      const worker = await member.catch((error: unknown) => void errors.push(error));
      if (worker && !isUnsure(worker) && hasWork()) {
        busy++;
        try {
          for (; hasWork(); done++) await work(worker, items[taken++]!);
          if (errors.length === 0) await afterLast?.(worker);
        } catch (error) {
          errors.push(error);
        }
        busy--;
      }
      if (busy === 0 && !hasWork()) finish();
    };
    const look = (): void => {
      const waitingMs = ((performance.now() - started) / (done + 1)) * (items.length - taken);
      if (hasWork() && waitingMs > WORTH_A_WORKER_MS) this.#hire(Math.ceil(waitingMs / WORTH_A_WORKER_MS));
      while (joined < this.#members.length) void join(this.#members[joined++]!);
    };
    look();
    const timer = setInterval(look, LOOK_EVERY_MS);
    await finished;
    clearInterval(timer);
    if (errors.length > 0) throw errors[0];
  }

  /** Shuts the workers down, and resolves to the sites that ran as they did. A worker starts again when next used. */
  async rest(): Promise<Site[]> {
    const members = await Promise.allSettled(this.#members);
    const workers = members.flatMap((member) =>
      member.status === 'fulfilled' && !isUnsure(member.value) ? [member.value] : [],
    );
    return (await Promise.all(workers.map((worker) => worker.close()))).flat();
  }

  async close(): Promise<void> {
    this.#dismissal.abort();
    await this.rest();
  }

  #hire(wanted: number): void {
    const { suite, copies, overlay, atMost, signal } = this.#options;
    const size = suite.parallel ? Math.min(wanted, atMost) : 1;
    while (this.#members.length < size) {
      const number = this.#members.length + 1;
      const opening = suite.open({ copies, number, overlay }, AbortSignal.any([signal, this.#dismissal.signal]));
      // Whoever needs this worker hears of the error.
      opening.catch(() => {});
      this.#members.push(opening);
    }
  }
}
