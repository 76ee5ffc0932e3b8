/** Makes sure that tests pass unmutated in a fork, so that their failure under an edit is not the fork's doing. */

import { PLAIN, UNLIMITED } from '../../core/run.ts';
import { type Ranges, START } from './atlas.ts';
import type { Checkpoint, Common, Forks } from './forks.ts';

const CONTROL = { overlay: PLAIN, mutated: false, limits: { ...UNLIMITED, perTest: { ms: 5000, times: 10 } } };

export class Soundness {
  readonly #common: Common;
  readonly #forks: () => Forks;
  /** By checkpoint, how far the tests have passed from it with none skipped. */
  readonly #passesTo = new WeakMap<Checkpoint, number>();
  /** By checkpoint, the ranges that have passed from it. */
  readonly #passed = new WeakMap<Checkpoint, Set<string>>();

  constructor(common: Common, forks: () => Forks) {
    this.#common = common;
    this.#forks = forks;
  }

  /** Whether `last` passes in a fork of this checkpoint, which is discarded if not. The way by `reach` is tried first. */
  async isSound(from: Checkpoint, last: number, signal: AbortSignal, reach?: number[]): Promise<boolean> {
    if (last <= (this.#passesTo.get(from) ?? START)) return true;
    if (reach && !this.#hasPassedInForks(from, last))
      await this.passes(from, this.#common.atlas!.rangesFor(from.position!, reach, last), signal);
    if (this.#hasPassedInForks(from, last)) return true;
    const passed = await this.passes(from, [[from.position!, last + 1]], signal);
    if (passed) this.#passesTo.set(from, last);
    else this.#forks().discard(from);
    return passed;
  }

  /** A range that takes in the atlas's end goes on through the teardown. */
  async passes(from: Checkpoint, ranges: Ranges, signal: AbortSignal): Promise<boolean> {
    if (this.#passed.get(from)?.has(ranges.join())) return true;
    const job = { ranges, finish: ranges.at(-1)![1] > this.#common.atlas!.end, bail: true };
    const { end, code } = await this.#forks().run(from, job, CONTROL, signal);
    const passed = end === 'exited' && code === 0;
    if (passed) this.notePass(from, ranges);
    return passed;
  }

  notePass(from: Checkpoint, ranges: Ranges): void {
    this.#passed.set(from, (this.#passed.get(from) ?? new Set<string>()).add(ranges.join()));
  }

  #hasPassedInForks({ position = START }: Checkpoint, last: number): boolean {
    const { passedFrom, atlas } = this.#common;
    return last < atlas!.end && (passedFrom[last] ?? START) >= position;
  }
}
