/** A lane's testers: one for each environment in use, replaced whenever it can no longer be trusted. */

import type { Order, TesterTag } from '../protocol.ts';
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

  async run(group: Group, order: Order, fresh: boolean): Promise<(Outcome & { tester: TesterTag }) | undefined> {
    const { key } = group.tester;
    let tester = this.#alive.get(key);
    this.#alive.delete(key);
    const isNew = !tester?.usable || fresh;
    if (!tester || isNew) {
      tester?.kill();
      tester = new TesterProcess(group, this.#lane);
      group.prewarm?.();
    }
    this.#alive.set(key, tester);
    for (const [idleKey, idle] of [...this.#alive].slice(0, -MOST_ALIVE)) {
      idle.kill();
      this.#alive.delete(idleKey);
    }
    const outcome = await tester.run(group, order);
    return outcome && { ...outcome, tester: { id: tester.id, isNew } };
  }

  markStale(): void {
    for (const tester of this.#alive.values()) tester.stale = true;
  }

  close(): void {
    for (const tester of this.#alive.values()) tester.kill();
  }
}
