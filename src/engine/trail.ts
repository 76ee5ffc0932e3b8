/** What the runs of each mutant have depended on, which the cache has to know. */

import type { Mutant } from '../core/mutant.ts';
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
    if (!this.#trails.has(mutant)) this.#trails.set(mutant, { inputs: new Set(), volatile: false });
    return this.#trails.get(mutant)!;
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
    if (run.inputs === 'unknown' || baseline.inputs === 'unknown' || missedModule) trail.inputs = 'unknown';
    else if (trail.inputs !== 'unknown') {
      if (!this.#usual.has(baseline)) this.#usual.set(baseline, new Set([...baseline.inputs, ...baseline.setupInputs]));
      const usual = this.#usual.get(baseline)!;
      for (const file of run.inputs) if (!usual.has(file)) trail.inputs.add(file);
    }
  }
}
