/** All that a trial needs besides its proposals. */

import type { Placement } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import type { Overlay } from '../core/run.ts';
import type { Targets } from '../engine/target.ts';
import type { Bench } from './bench.ts';
import type { PlainCommand } from './plain-command.ts';
import type { Yardstick } from './yardstick.ts';

export interface Court {
  /** The project's own, as an absolute path. */
  root: string;
  bench: Bench;
  plain: PlainCommand;
  /** A model wrote the tests, so they get no benefit of the doubt. */
  isStrict: boolean;
  /** What a strict court holds the suite to. */
  yardstick?: Yardstick;
  /** Set in a strict court when the suite passes on instrumented source, so that a new test has to as well. */
  bearsInstrumenting: boolean;
  /** Why no test can be delivered here. Only those that fail are then looked into. */
  unprovable?: string;
  /** The files that earlier trials of the job delivered. */
  earlier: Overlay;
  targets: Targets;
  /** The mutants that the suite does not notice, and those that it kills. */
  missed: Mutant[];
  caught: Mutant[];
  onProgress?: (progress: Progress) => void;
  /** Ends its workers, once its trials are over. */
  close(): Promise<void>;
}

export function placementOf(targets: Targets, { file, id }: Mutant): Placement {
  return targets.get(file)!.instrumented.placements.get(id)!;
}
