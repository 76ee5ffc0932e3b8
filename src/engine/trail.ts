/** What the runs of each mutant have depended on, which the cache has to know. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { isUnsure, isVolatile, type Run, type Unsure } from '../core/run.ts';
import type { Baseline } from './survey.ts';

export interface Trail {
  /** Beyond those of the unmutated runs. */
  inputs: Set<string> | 'unknown';
  volatile: boolean;
  /** The group that last detected it. */
  killer?: Baseline;
}

export class Trails {
  readonly #trails = new Map<Mutant, Trail>();
  readonly #usual = new WeakMap<Baseline, Set<string>>();

  of(mutant: Mutant): Trail {
    return once(this.#trails, mutant, () => ({ inputs: new Set(), volatile: false }));
  }

  note(mutant: Mutant, baseline: Baseline, run: Run | Unsure): void {
    const trail = this.of(mutant);
    if (isUnsure(run)) return;
    trail.volatile ||= isVolatile(run);
    if (run.end !== 'passed') trail.killer = baseline;
    // A module that was not found leaves no trace of where it was looked for.
    const missedModule = run.failures.some(({ message }) =>
      /(?:cannot find|failed to (?:load|resolve)) /i.test(message),
    );
    const { inputs, setupInputs } = baseline;
    if (run.inputs === 'unknown' || inputs === 'unknown' || missedModule) trail.inputs = 'unknown';
    else if (trail.inputs !== 'unknown') {
      const usual = once(this.#usual, baseline, () => new Set([...inputs, ...setupInputs]));
      for (const file of run.inputs) if (!usual.has(file)) trail.inputs.add(file);
    }
  }
}
