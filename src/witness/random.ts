/** Seeded chance, so that a search is the same every time. */

import { createHash } from 'node:crypto';

export class Random {
  #state: number;

  constructor(seed: string) {
    this.#state = createHash('sha256').update(seed).digest().readUInt32BE() || 1;
  }

  /** From 0 to just under the limit, by xorshift. */
  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) % limit;
  }

  any<T>(items: T[]): T | undefined {
    return items.length === 0 ? undefined : items[this.below(items.length)];
  }

  /** Earlier items are likelier. */
  pick<T>(items: T[]): T | undefined {
    return items.length === 0 ? undefined : items[Math.min(this.below(items.length), this.below(items.length))];
  }
}
