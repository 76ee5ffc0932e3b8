/** The lanes of one court. More are opened, up to a limit, when there is enough work to repay their start. */

import { Lane, type Premises } from './lane.ts';

/** About what a lane takes to start and warm up, several times over. */
const WORTH_A_LANE_MS = 4000;

export class Bench {
  readonly #premises: Premises;
  readonly #atMost: number;
  readonly #lanes: Lane[];

  constructor(premises: Premises, atMost: number) {
    this.#premises = premises;
    this.#atMost = atMost;
    this.#lanes = [new Lane(premises, 1)];
  }

  /**
   * Hands each item to the next free lane, so the work on one must not depend on that on another.
   * The first error ends the handing out, and is thrown once the other lanes have finished.
   */
  async each<T>(items: readonly T[], work: (item: T, lane: Lane) => Promise<void>): Promise<void> {
    const errors: unknown[] = [];
    const busy: Promise<void>[] = [];
    let taken = 0;
    const serve = async (lane: Lane): Promise<void> => {
      // Its first item pays for its start.
      for (let done = 0, since = 0; taken < items.length && errors.length === 0; done++) {
        await work(items[taken++]!, lane).catch((error: unknown) => void errors.push(error));
        since ||= performance.now();
        const waitingMs = done > 0 ? ((performance.now() - since) / done) * (items.length - taken) : 0;
        if (this.#lanes.length < this.#atMost && waitingMs > WORTH_A_LANE_MS * this.#lanes.length) {
          this.#lanes.push(new Lane(this.#premises, this.#lanes.length + 1));
          busy.push(serve(this.#lanes.at(-1)!));
        }
      }
    };
    busy.push(...this.#lanes.map(serve));
    for (const lane of busy) await lane;
    if (errors.length > 0) throw errors[0];
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.close()));
  }
}
