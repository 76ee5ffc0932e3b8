/** What jobs return, and reports present. */

import type { Mutant, Status, Verdict } from './mutant.ts';
import type { Placebos } from './placebo.ts';
import type { PackageRef } from './project.ts';
import type { SetAside } from './run.ts';
import type { Position, Source } from './source.ts';
import type { ShownWitness } from './witness.ts';

export interface Judged {
  mutant: Mutant;
  verdict: Verdict;
  /** In scope only because a changed test runs it: reported, but left out of the score and the gates. */
  viaTests: boolean;
  /** Only for a survivor. Having none says nothing about whether the mutant is equivalent. */
  witness?: ShownWitness;
  /** In a shard: its place among the file's mutants in the whole run. */
  order?: number;
}

export interface FileResult {
  /** Its `file` is relative to the folder where the command ran, as is that of every test in a result. */
  source: Source;
  /** That of the text before its secrets were masked. Default: that of the text as it is. */
  sourceHash?: string;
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

export interface Gates {
  /** As percentages. Reaching one exactly passes. */
  failUnder?: number;
  minCoverage?: number;
  failOnSurvivors?: boolean;
  failOnPlacebo?: boolean;
  /** Tests that always fail do not change the exit code. */
  allowFailing?: boolean;
  /** By the folder of a package, the thresholds that it has in place of those above. */
  packages?: Record<string, Thresholds>;
}

export type Thresholds = Pick<Gates, 'failUnder' | 'minCoverage'>;

export interface ResultPackage extends PackageRef {
  /** Its folder as the paths of the result's files spell it: from where the command ran. */
  path: string;
}

/** `--shard K/N`. `index` counts from 1. */
export interface ShardNumber {
  index: number;
  count: number;
}

export interface CodeIdentity {
  /** The same wherever the files are the same. The other fields only help to explain a difference. */
  hash: string;
  /** Absent without git, and before the first commit. */
  commit?: string;
  /** The first few files that differ from that commit. */
  uncommitted: string[];
}

/** What it takes to tell whether shards are parts of one run, and to finish that run. */
export interface Shard extends ShardNumber {
  code: CodeIdentity;
  /** The mutants of all the shards together: those of the scope, and those that this machine found via tests. */
  inScope: MutantSet;
  viaTests: MutantSet;
  maxMutants?: number;
  /** Those that were asked for, which the join decides. */
  gates: Gates;
}

export interface MutantSet {
  size: number;
  hash: string;
}

/** A waiver whose mutant is gone, since its code has changed. */
export interface StaleWaiver {
  id: string;
  file: string;
  original: string;
  replacement: string;
  reason: string;
}

export interface CheckResult {
  /** As a phrase: "changes since main", "src/cart.ts". */
  scope: string;
  /** Why there was nothing to judge, as a sentence. */
  emptyBecause?: string;
  files: FileResult[];
  /** Files in scope that were not read, such as those past the size limit. */
  skipped: { file: string; reason: string }[];
  setAside: SetAside[];
  /** Absent when they were not sought. */
  placebos?: Placebos;
  staleWaivers: StaleWaiver[];
  /** Sentences for the reader, such as why the run was slower. */
  notes: string[];
  /** Set when the run ended early. Mutants that it did not reach are `Pending`. */
  stopped?: 'interrupted' | 'max-time';
  testChoice: TestChoice;
  /** The packages in scope that are each held to the gates by themselves. */
  packages?: ResultPackage[];
  /** The folders, from the project's root, of packages whose tests did not run apart, as the root's suite has them. */
  testedFromRoot?: string[];
  /** How many verdicts came from the cache. */
  recalled?: number;
  /** Set when `files` hold only one shard's mutants. Their coverage is still that of the whole scope. */
  shard?: Shard;
  /** Absent in a saved report, which is the same however long it took. */
  durationMs?: number;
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
  /** `mayQuote` is set when the title can hold a test runner's own words. */
  | { kind: 'stage'; title: string; mayQuote?: boolean }
  /** `flagged` counts survivors in `check`, and disagreements in `verify`. With a `noun`, it is not of mutants. */
  | { kind: 'count'; done: number; total: number; flagged: number; noun?: string };
