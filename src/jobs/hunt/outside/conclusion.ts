/** What follows the triage of a hunt in a running program: waivers, the store for `review`, and the log of catches. */

import type { Project } from '../../../core/project.ts';
import type { Front, OutsideMode } from '../../../hunt/outside/front.ts';
import type { Model } from '../../../models/model.ts';
import type { Secrets } from '../../../secrets/index.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import type { HuntOptions } from '../options.ts';
import type { HuntResult } from '../result.ts';

/** The tests of one answer that pass. */
export interface Passing {
  mode: OutsideMode;
  unit: { file: string; name: string };
  file: string;
  tests: Proposal[];
  textWith(tests: Proposal[]): Promise<string>;
}

export interface OutsideEnding {
  project: Project;
  options: HuntOptions;
  model: Model;
  secrets: Secrets;
  result: HuntResult;
  fronts: Map<OutsideMode, Front>;
  passing: Passing[];
}

/** Adds to `result`, which has its units, rulings and findings by now. */
export function settleOutside(_ending: OutsideEnding): Promise<void> {
  return Promise.resolve();
}
