/** Sets up the trial for a hunt, in a project whose suite may be red, or have no test at all. */

import type { Mutant } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import type { Target } from '../../hunt/target.ts';
import type { Seat, Sitting } from '../sitting.ts';
import type { HuntOptions } from './options.ts';

/** Where the tests of one target stand and run. */
export interface Stand {
  seat: Seat;
  runner: string | undefined;
  /** A file that the plain command runs, and no delivered test or other target has taken. `existing` is what it holds. */
  fileFor(mode: string): { file: string; existing?: string };
  /** A few lines that show how the project's tests import their tools, declare a test and assert. They test nothing real. */
  sample: string;
  isCommonJs: boolean;
  hasPropertyLibrary: boolean;
  /** The target's mutants that the suite misses. */
  missed: Mutant[];
}

export interface Ground {
  sitting: Sitting;
  /** A text says why a target's tests have nowhere to run. */
  stands: Map<Target, Stand | string>;
  notes: string[];
  close(): Promise<void>;
}

/** Refuses at once where there is no sandbox, unless the options allow that or ask for a dry run. */
export function openGround(
  _project: Project,
  _targets: Target[],
  _options: HuntOptions,
  _signal: AbortSignal,
): Promise<Ground> {
  throw new Error('not built');
}
