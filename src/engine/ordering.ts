/** Guesses which tests will kill a mutant soonest. It changes the order of runs, and never a verdict. */

import type { Mutant } from '../core/mutant.ts';
import { reachesOutside } from '../core/run.ts';
import type { Baseline, Step } from './survey.ts';

const REMEMBERED = 12;
/** In characters: a kill this far away counts half as much as one on the spot. */
const NEAR = 200;
/** A kill by tests that reach outside their process is repeated alone, with an unmutated run of the whole group. */
const COST_OUTSIDE = 4;

export class Ordering {
  /** Mutants come in source order, so the latest kills are the neighbours'. */
  readonly #kills: { mutant: Mutant; by: Baseline }[] = [];

  noteKill(mutant: Mutant, by: Baseline): void {
    if (this.#kills.push({ mutant, by }) > REMEMBERED) this.#kills.shift();
  }

  sort(mutant: Mutant, steps: Step[]): Step[] {
    const promise = ({ baseline, tests }: Step): number => {
      const neighbours = this.#kills.filter((kill) => kill.by === baseline && kill.mutant.file === mutant.file);
      const nearness = neighbours.reduce(
        (sum, kill) => sum + NEAR / (NEAR + Math.abs(kill.mutant.span.start - mutant.span.start)),
        0,
      );
      return (Math.sqrt(tests + 0.25) * (1 + 4 * nearness)) / (reachesOutside(baseline.contact) ? COST_OUTSIDE : 1);
    };
    const promises = new Map(steps.map((step) => [step, promise(step)]));
    return steps.toSorted((a, b) => promises.get(b)! - promises.get(a)!);
  }
}
