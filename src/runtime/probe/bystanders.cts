/**
 * Puts a call that was meant for one mutant to others as well. Nearly all of them change nothing, so many are switched
 * on at once, and only a group that changes the result is split.
 */

import type { Job } from './pacing.cts';

/** A site that has changed this many results has had its turn. */
const MOST_HITS = 3;

export class Bystanders {
  /** Whether one of their calls is under way. */
  isBusy = false;
  readonly #hits: Map<number, number>;
  #chance = 1;

  constructor(sites: number[]) {
    this.#hits = new Map(sites.map((site) => [site, 0]));
  }

  dismiss(): void {
    this.#hits.clear();
    this.isBusy = false;
  }

  /** Finds the sites among those that `ran` which change the result alone. */
  *among(ran: Set<number>, own: number, differs: (on: number[]) => Job<boolean>): Job<number[]> {
    const all = [...ran].filter((site) => site !== own && this.#hits.has(site));
    // One mutant may hide another, so each call takes another half.
    const group = all.length > 3 ? all.filter(() => this.#toss()) : all;
    this.isBusy = true;
    const found = yield* this.#split(group, differs);
    this.isBusy = false;
    for (const site of found) {
      const hits = this.#hits.get(site)! + 1;
      if (hits < MOST_HITS) this.#hits.set(site, hits);
      else this.#hits.delete(site);
    }
    return found;
  }

  *#split(group: number[], differs: (on: number[]) => Job<boolean>): Job<number[]> {
    if (group.length === 0 || !(yield* differs(group))) return [];
    if (group.length === 1) return group;
    const half = group.length >> 1;
    return [
      ...(yield* this.#split(group.slice(0, half), differs)),
      ...(yield* this.#split(group.slice(half), differs)),
    ];
  }

  #toss(): boolean {
    this.#chance = (this.#chance * 48_271) % 2_147_483_647;
    return (this.#chance & 0x100) !== 0;
  }
}
