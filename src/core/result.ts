/** What jobs return, and reports present. */

import type { Mutant, Status, Verdict } from './mutant.ts';
import type { Position, Source } from './source.ts';

export interface Judged {
  mutant: Mutant;
  verdict: Verdict;
  /** In scope only because a changed test runs it: reported, but left out of the score and the gates. */
  viaTests: boolean;
}

export interface FileResult {
  /** Its `file` is relative to the folder where the command ran, as is that of every test in a result. */
  source: Source;
  dialect: string;
  mutants: Judged[];
  /** The lines in scope that hold something to run. Absent when coverage could not be measured. */
  coverage?: { covered: number[]; uncovered: UncoveredLine[] };
}

export interface UncoveredLine {
  line: number;
  /** The innermost named function around it. */
  within?: string;
}

/** The choices that decide which tests judge a mutant. A report keeps them, so that `verify` runs the same tests. */
export interface TestChoice {
  runner?: string;
  testCommand?: string;
  /** The interpreter for Python: a path, or a name on the `PATH`. */
  python?: string;
  /** Relative to the folder where the command ran. */
  tests?: string[];
}

export interface CheckResult {
  /** As a phrase: "changes since main", "src/cart.ts". */
  scope: string;
  /** Why there was nothing to judge, as a sentence. */
  emptyBecause?: string;
  files: FileResult[];
  /** Files in scope that were not read, such as those past the size limit. */
  skipped: { file: string; reason: string }[];
  /** Sentences for the reader: why the run was slower, which tests varied. */
  notes: string[];
  /** Set when the run ended early. Mutants that it did not reach are `Pending`. */
  stopped?: 'interrupted' | 'max-time';
  testChoice: TestChoice;
  durationMs: number;
}

export interface Replay {
  file: string;
  position: Position;
  original: string;
  replacement: string;
  reported: Status;
  /** What the plain test command did with the edit on disk. `unknown` is neither agreement nor disagreement. */
  observed: 'passed' | 'failed' | 'timed-out' | 'rejected-by-build' | 'unknown';
  agrees: boolean;
  /** The failure, or why the outcome is unknown. */
  detail?: string;
}

export interface VerifyResult {
  /** The command that was run, as a person would type it. */
  command: string;
  /** How many verdicts the report holds that can be replayed, and how many were chosen. */
  replayable: number;
  chosen: number;
  replays: Replay[];
  stopped?: 'interrupted' | 'max-time';
  durationMs: number;
}

export type Progress =
  /** A stage of unknown length begins: "Running the tests unmutated". */
  | { kind: 'stage'; title: string }
  /** `flagged` counts survivors in `check`, and disagreements in `verify`. */
  | { kind: 'count'; done: number; total: number; flagged: number };
