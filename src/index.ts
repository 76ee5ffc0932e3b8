/**
 * The library API. A job resolves to what its command prints with `--format json`, and rejects with a `UserError` where
 * that would print one. Its code is loaded at the first call.
 */

import type { Ended } from './library/ended.ts';
import type {
  CallOptions,
  CheckOptions,
  ClaimsOptions,
  DoctorOptions,
  HardenOptions,
  HuntOptions,
  MatrixOptions,
  ReportOptions,
  ReviewOptions,
  ScaffoldOptions,
  VerifyOptions,
  WaiveOptions,
} from './library/options.ts';
import type { CheckReport, ClaimsReport, VerifyReport, WaiveReport } from './reports/shapes/check.ts';
import type { DoctorReport } from './reports/shapes/doctor.ts';
import type { MatrixReport, ScaffoldReport } from './reports/shapes/matrix.ts';
import type { CatchesReport, ReviewReport } from './reports/shapes/review.ts';
import type { HardenReport, HuntReport } from './reports/shapes/trial.ts';

export { ExitCode, type Problem, UserError } from './core/errors.ts';
export type { Status } from './core/mutant.ts';
export type { Progress } from './core/result.ts';
export type * from './library/options.ts';
export type { ModelFunction, Request as ModelRequest } from './models/model.ts';
export type * from './reports/shapes/check.ts';
export type * from './reports/shapes/common.ts';
export type * from './reports/shapes/doctor.ts';
export type * from './reports/shapes/matrix.ts';
export type * from './reports/shapes/review.ts';
export type * from './reports/shapes/trial.ts';
export type { Ended, HardenOptions as Options };

/** Mutates the scope, and tells which edits no test notices. */
export async function check(options: CheckOptions = {}): Promise<Ended<CheckReport>> {
  return (await import('./library/judging.ts')).check(options);
}

/** Tells which public functions the tests prove. */
export async function claims(options: ClaimsOptions = {}): Promise<Ended<ClaimsReport>> {
  return (await import('./library/judging.ts')).claims(options);
}

/** Has tests written that kill the survivors. */
export async function harden(options: HardenOptions = {}): Promise<Ended<HardenReport>> {
  return (await import('./library/writing.ts')).harden(options);
}

/** Looks for bugs, with tests written from the spec alone. */
export async function hunt(options: HuntOptions = {}): Promise<Ended<HuntReport>> {
  return (await import('./library/writing.ts')).hunt(options);
}

/** Replays verdicts and receipts the slow way. */
export async function verify(options: VerifyOptions = {}): Promise<Ended<VerifyReport>> {
  return (await import('./library/judging.ts')).verify(options);
}

/** Places the tests on the grid of layers and directions. */
export async function matrix(options: MatrixOptions = {}): Promise<Ended<MatrixReport>> {
  return (await import('./library/grid.ts')).matrix(options);
}

/** Writes skipped skeletons of tests for a file's functions. */
export async function scaffold(options: ScaffoldOptions): Promise<Ended<ScaffoldReport>> {
  return (await import('./library/grid.ts')).scaffold(options);
}

/** Lists, accepts, edits or drops the tests that `harden` and `hunt` left waiting. */
export async function review(options: ReviewOptions = {}): Promise<Ended<ReviewReport>> {
  return (await import('./library/writing.ts')).review(options);
}

/** Accepts survivors or findings, so that gates leave them out. */
export async function waive(options: WaiveOptions): Promise<Ended<WaiveReport>> {
  return (await import('./library/judging.ts')).waive(options);
}

/** Reads the log of bugs found. */
export async function catches(options: CallOptions = {}): Promise<Ended<CatchesReport>> {
  return (await import('./library/writing.ts')).catches(options);
}

/** Reads a saved report, or joins the shards of a run, and applies the gates. */
export async function report(options: ReportOptions = {}): Promise<Ended<CheckReport>> {
  return (await import('./library/judging.ts')).report(options);
}

/** Tells what testbite detects, and what is missing. */
export async function doctor(options: DoctorOptions = {}): Promise<Ended<DoctorReport>> {
  return (await import('./library/doctor.ts')).doctor(options);
}
