/** The options of `benchmark`, and their defaults. */

import { OUTSIDE_MODES } from '../../hunt/outside/front.ts';
import type { ModelOptions } from '../../models/model.ts';
import { HUNT_MODES, type HuntMode } from '../hunt/options.ts';
import type { JobOptions } from '../options.ts';

export const BENCHMARK_MODES: readonly HuntMode[] = [...HUNT_MODES, 'baseline'];
export const USUAL_MODES: HuntMode[] = ['spec', 'property', ...OUTSIDE_MODES, 'baseline'];
export const USUAL_GATE = 0.8;

export interface BenchmarkOptions
  extends Pick<JobOptions, 'signal' | 'maxTime' | 'onProgress'>, Omit<ModelOptions, 'model'> {
  /** Folders, or the names of those that ship with testbite. Default: all of those. */
  corpora?: string[];
  /** Only the units with these ids. */
  units?: string[];
  /** A bug in a running program is hunted only in its own mode, and any other in none of those. */
  modes?: HuntMode[];
  /** Each is scored by itself. Default: the recorded answers are replayed. */
  models?: string[];
  /** What the leaderboard calls the model, where there is one. */
  label?: string;
  /** From 0 to 1. A finding that reaches it blocks. Default: 0.8. */
  gateConfidence?: number;
  classify?: boolean;
  /** Put the tests that pass on the correct version to its mutants. Default: false. */
  mutation?: boolean;
  /** Hunts at once. Default: one for each core. */
  workers?: number;
  /** Reuse a result whose unit, answers and build of testbite are the same. Default: true. */
  cache?: boolean;
  /** Default: `testbite/benchmark` in the user's cache folder. */
  cacheDir?: string;
  /** Folders with a `node_modules`, and virtual environments, to use in place of installing the test tools. */
  toolchains?: string[];
  sandbox?: boolean;
}
