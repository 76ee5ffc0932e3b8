/** The options of the library's jobs. Each is the flag of that name, which docs/commands.md explains. */

import type { Layer } from '../core/grid.ts';
import type { Progress, TestChoice } from '../core/result.ts';
import type { ModelOptions } from '../models/model.ts';
import type { HardenMode, HuntMode } from '../reports/shapes/trial.ts';

export interface CallOptions {
  /** The folder in which the command would run, and from which paths lead. Default: the current one. */
  cwd?: string;
  /** Aborting it ends the job early, with a partial report. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface RunOptions extends CallOptions, TestChoice {
  /** In seconds. The report is then partial. Default: no limit. */
  maxTime?: number;
}

export interface JudgingOptions extends RunOptions {
  /** Default: one for each core. */
  workers?: number;
  /** Reuse verdicts where nothing that they depended on has changed. Default: true. */
  cache?: boolean;
}

/** At most one of these. With none, the scope is the change. */
export interface Scope {
  /** Files, folders and `file:10-40`. */
  paths?: readonly string[];
  all?: boolean;
  base?: string;
}

/** `90`, `'90%'` and `0.9` are the same. A bare `1` is refused as ambiguous. */
export type Percent = number | `${number}%`;

export interface AllowFailing {
  /** Tests that always fail do not change the exit code. */
  allowFailing?: boolean;
}

export interface Gates extends AllowFailing {
  failUnder?: Percent;
  minCoverage?: Percent;
  failOnSurvivors?: boolean;
  failOnPlacebo?: boolean;
}

export interface TrialOptions extends Scope, JudgingOptions, ModelOptions {
  /** Add the delivered tests to the project. Default: they wait for `review`. */
  write?: boolean;
  /** Tell what would be sent, and its price. Nothing is sent or delivered. */
  dryRun?: boolean;
  /** With `false`, model-written tests run even where there is no sandbox. Default: true. */
  sandbox?: boolean;
  repairs?: number;
  maxMutants?: number;
}

export interface CheckOptions extends Scope, JudgingOptions, Gates {
  /** The path of a saved report, whose mutants are run in place of a scope. */
  mutants?: string;
  maxMutants?: number;
  /** Search for a call that tells each survivor from the original. Default: true. */
  witness?: boolean;
  /** As `'2/3'`, from 1. */
  shard?: `${number}/${number}`;
}

export interface ClaimsOptions extends Scope, JudgingOptions, AllowFailing {
  /** Run no test, and give no levels. */
  static?: boolean;
  failOnClaims?: boolean;
}

export interface HardenOptions extends TrialOptions, AllowFailing {
  /** Default: `witness`, and `example` too when a model is named. */
  modes?: readonly HardenMode[];
  maxFunctions?: number;
  maxTestsPerFunction?: number;
  rounds?: number;
}

export interface HuntOptions extends TrialOptions {
  modes?: readonly HuntMode[];
  specs?: readonly string[];
  units?: readonly string[];
  until?: 'assumptions' | 'map';
  classify?: boolean;
  /** From 0 to 1. A finding that reaches it makes the exit code 1. */
  gateConfidence?: number;
  /** Put passing tests to the unit's mutants. Default: true. */
  mutation?: boolean;
  maxUnits?: number;
  maxTestsPerUnit?: number;
  start?: string;
  url?: string;
  reset?: string;
  allowRemote?: boolean;
  openapi?: string;
  pages?: readonly string[];
  bin?: string;
}

export interface VerifyOptions extends RunOptions {
  /** The path of a saved report. Default: the last one. */
  report?: string;
  sample?: number;
  prune?: boolean;
}

export interface MatrixOptions extends JudgingOptions, AllowFailing {
  /** Test files, source files and folders. Default: the project. */
  paths?: readonly string[];
  /** Run no test, and give only the tags. */
  static?: boolean;
}

export interface ScaffoldOptions extends CallOptions, Pick<TestChoice, 'runner' | 'python'> {
  /** A source file, or `file:10-40`. */
  file: string;
  layers?: readonly Layer[];
  /** Only return the text. */
  print?: boolean;
}

/** With none of `accept`, `drop`, `edit` and `try`, it lists what waits. */
export interface ReviewOptions extends RunOptions {
  /** List only these. */
  ids?: readonly string[];
  /** Ids, `all` or `findings`, as is `drop`. */
  accept?: readonly string[];
  drop?: readonly string[];
  /** The id of a test whose new `text` is to be tried. */
  edit?: string;
  text?: string;
  /** The id of a test to run on the present code. */
  try?: string;
  sandbox?: boolean;
  allowRemote?: boolean;
}

export interface WaiveOptions extends CallOptions, Pick<TestChoice, 'python'> {
  ids?: readonly string[];
  reason?: string;
  all?: boolean;
  remove?: boolean;
  prune?: boolean;
  move?: readonly [from: string, to: string];
}

export interface ReportOptions extends CallOptions, Gates {
  /** One saved report, or every shard of a run. Default: the last report. */
  files?: readonly string[];
}

export interface DoctorOptions extends Omit<RunOptions, 'tests'> {
  base?: string;
  /** It is not called. Default: that of the config. */
  model?: string;
  /** In seconds, for the tests of all packages together. Default: 30. */
  maxTime?: number;
}
