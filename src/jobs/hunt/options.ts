/** The options of `hunt`, and their defaults. */

import type { AppOptions } from '../../apps/app.ts';
import { OUTSIDE_MODES, type OutsideMode } from '../../hunt/outside/front.ts';
import type { ModelOptions } from '../../models/model.ts';
import type { CheckOptions } from '../options.ts';

export const HUNT_MODES = ['spec', 'property', 'assumptions', ...OUTSIDE_MODES] as const;
/** `baseline` writes tests from the code, as most tools do. Only `benchmark` uses it. */
export type HuntMode = (typeof HUNT_MODES)[number] | 'baseline';
export type CodeMode = Exclude<HuntMode, OutsideMode>;

export const HUNT_LIMITS = { maxUnits: 20, maxTestsPerUnit: 25, repairs: 2, maxMutants: 100 };

export interface HuntOptions extends CheckOptions, ModelOptions, AppOptions, Partial<typeof HUNT_LIMITS> {
  /** Default: `spec`, and `property` where the project has the library for it; or those that the options below call for. */
  modes?: HuntMode[];
  /** Only the units of these names. */
  units?: string[];
  /** Markdown or text files, relative to the folder where the command ran. */
  specs?: string[];
  /** For `http`: a file, or a path that the app serves. */
  openapi?: string;
  /** For `browser`: paths in the app. */
  pages?: string[];
  /** For `cli`: the shell line that runs the program. */
  bin?: string;
  /** In the mode `assumptions`: stop after this step. */
  until?: 'assumptions' | 'map';
  /** Have the model class each finding, which can only lower its confidence. Default: false. */
  classify?: boolean;
  /** From 0 to 1. A finding that reaches it fails the command. Default: none does. */
  gateConfidence?: number;
  /** Put passing tests to the unit's mutants, and deliver those that kill a survivor. Default: true. */
  mutation?: boolean;
  /** Add the delivered tests to the project. Findings always wait for `review`. */
  write?: boolean;
  dryRun?: boolean;
  sandbox?: boolean;
}

export function limitsOf(options: HuntOptions): typeof HUNT_LIMITS {
  return {
    maxUnits: options.maxUnits ?? HUNT_LIMITS.maxUnits,
    maxTestsPerUnit: options.maxTestsPerUnit ?? HUNT_LIMITS.maxTestsPerUnit,
    repairs: options.repairs ?? HUNT_LIMITS.repairs,
    maxMutants: options.maxMutants ?? HUNT_LIMITS.maxMutants,
  };
}
