/** A lane's testers: one for each environment in use, replaced whenever it can no longer be trusted. */

import type { Order } from '../protocol.ts';
import type { Group } from './session.ts';
import { type Outcome, TesterProcess } from './tester-process.ts';

const MOST_ALIVE = 3;

export class Testers {
  readonly #lane: number;
  /** The most recently used comes last. */
  readonly #alive = new Map<string, TesterProcess>();

  constructor(lane: number) {
    this.#lane = lane;
  }

  async run(group: Group, order: Order, fresh: boolean): Promise<Outcome | undefined> {
    const { key } = group.tester;
    let tester = this.#alive.get(key);
    this.#alive.delete(key);
    if (!tester?.usable || fresh) {
      tester?.kill();
      tester = new TesterProcess(group, this.#lane);
      group.prewarm?.();
    }
    this.#alive.set(key, tester);
    for (const [idleKey, idle] of [...this.#alive].slice(0, -MOST_ALIVE)) {
      idle.kill();
      this.#alive.delete(idleKey);
    }
    return tester.run(group, order);
  }

  markStale(): void {
    for (const tester of this.#alive.values()) tester.stale = true;
  }

  close(): void {
    for (const tester of this.#alive.values()) tester.kill();
  }
}
