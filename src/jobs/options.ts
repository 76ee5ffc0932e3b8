/** The typed options of the jobs. */

import type { Mutant } from '../core/mutant.ts';
import type { CheckResult, Progress, TestChoice } from '../core/result.ts';
import type { Grounds } from '../engine/placebos/search.ts';
import type { Secrets } from '../secrets/index.ts';
import type { Findings } from './file-results.ts';

/** Nothing in it is masked yet: `secrets` knows those of the files that the tests have loaded. */
export interface Examined {
  result: CheckResult;
  findings: Findings;
  secrets: Secrets;
}

export interface JobOptions extends TestChoice {
  /** Aborting it ends the job early, with a partial result. */
  signal?: AbortSignal;
  /** In seconds. Default: no limit. */
  maxTime?: number;
  onProgress?: (progress: Progress) => void;
}

export interface CheckOptions extends JobOptions {
  /** Files, folders and `file:10-40`, relative to the folder where the command ran. Default: the change. */
  paths?: string[];
  all?: boolean;
  base?: string;
  /** The path of a saved report, whose mutants are run in place of a scope. */
  mutants?: string;
  maxMutants?: number;
  /** Default: one for each core. */
  workers?: number;
  /** Reuse verdicts where nothing that they depended on has changed. Default: true. */
  cache?: boolean;
  /** Search for a call that tells each survivor from the original. Default: true. */
  witness?: boolean;
  /** Look for tests that would pass whatever the code returned. Default: true. */
  placebos?: boolean;
  /** A gate rests on them, so they are sought even in suites that no mutant needed. Default: false. */
  failOnPlacebo?: boolean;
  /** The absolute paths of the files that the result is written to, which are no part of the project. */
  outputs?: string[];
  /** Picks which of the sample to judge, once the unmutated runs have ended. The rest stay `Pending`. Default: all. */
  narrow?: (sample: Set<Mutant>, findings: Findings) => Set<Mutant>;
  /** Called before any test runs, with a way to get at any later time what a run stopped just then would give. */
  onUnderway?: (soFar: () => Promise<Examined>) => void;
  /** Takes the place of the search for placebos, in each suite, while its workers are warm. */
  inquire?: (grounds: Grounds) => Promise<void>;
}

export interface VerifyOptions extends JobOptions {
  /** The path of a saved report. Default: that of the last `check`. */
  report?: string;
  /** Replay at most this many of the undetected mutants, and as many of the detected ones. Default: all. */
  sample?: number;
  /** Drop what has gone stale from the receipts. The last report is then left alone. */
  prune?: boolean;
}
