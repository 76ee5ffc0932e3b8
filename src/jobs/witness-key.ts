/** What the result of a search for one witness depends on, for the cache. */

import { join } from 'node:path';
import { digestOfAll } from '../core/digest.ts';
import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import type { Witness } from '../core/witness.ts';
import type { Baseline } from '../engine/survey.ts';
import { textOf } from '../project/source.ts';
import { isCodeOrConfig } from '../project/state/contents.ts';
import type { Surveyed } from './file-results.ts';

export interface Sought {
  witness?: Witness;
  /** Why there may be none. */
  notes: string[];
}

/** A call that no test makes may load a module that no test loads. */
const LOADS_LATE = /\b(?:import|require)\s*\(/;

/** The function that it returns is only for a job with a cache. */
export function witnessKey(
  { root }: Project,
  { suites, survey, remembering }: Surveyed,
  isConfined: boolean,
): (mutant: Mutant) => string {
  const digests = new Map<Baseline | undefined, string>();
  const loadsLate = new Map<string, boolean>();
  const mayLoadLate = (file: string): boolean =>
    once(loadsLate, file, () => isCodeOrConfig(file) && LOADS_LATE.test(textOf(join(root, file))));

  return (mutant) => {
    const { contents, suite, setting } = remembering!;
    const inputsOf = ({ inputs }: Baseline): string =>
      contents.of(suites.python || inputs === 'unknown' || inputs.some(mayLoadLate) ? 'unknown' : inputs);
    const background = once(digests, undefined, () => {
      const { baselines } = survey;
      const loaded = baselines.flatMap(({ inputs }) => (inputs === 'unknown' ? [] : inputs));
      return contents.background(
        baselines.flatMap(({ setupInputs }) => setupInputs),
        new Set(loaded),
      );
    });
    const seen = survey.steps(mutant).map(({ baseline }) => once(digests, baseline, () => inputsOf(baseline)));
    const { file, span, replacement, fitted } = mutant;
    const edit = [file, contents.of([file]), span, fitted ?? replacement];
    return digestOfAll('witness', suite, setting, isConfined, background, seen.toSorted(), edit);
  };
}
