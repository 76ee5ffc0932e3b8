/** The seam between the search and a language. A prober finds calls to start from, and runs calls. */

import type { Mutant } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { Copies, Suites } from '../core/runner.ts';
import type { CallText, Witness } from '../core/witness.ts';
import type { Survey } from '../engine/survey.ts';
import type { Targets } from '../engine/target.ts';
import type { Call, Literal, Notation } from './terms.ts';

/** The survivors of one suite. */
export interface Ground {
  project: Project;
  suites: Suites;
  survey: Survey;
  targets: Targets;
  mutants: Mutant[];
  /** Strict ones. */
  copies: Copies;
  workers: number;
  signal: AbortSignal;
}

/** Its methods resolve to one answer for each question, in the same order. */
export interface Prober {
  notation: Notation;
  /** The most calls that a search proposes for one mutant, shrinking aside. */
  budget: number;
  /** Calls as the tests make them, and as declared types allow. Finding them makes none that a test does not. */
  seeds(): Promise<Call[]>;
  /** The literals in and around a mutant, nearest first. */
  constants(mutant: Mutant): Promise<Literal[]>;
  /** Whether each `compare` of this mutant takes a run of its own, so that it gets fewer. Asked after `explore`. */
  isCostly?(mutant: Mutant): boolean;
  /** Runs each call with no mutant. */
  explore(calls: CallText[]): Promise<Reach[]>;
  /** Quick and not exact: one call may see what an earlier one left. */
  compare(trials: { mutant: Mutant; calls: CallText[] }[]): Promise<Comparison[][]>;
  /**
   * Exact: each call runs on freshly loaded plain source, and with the edit on disk. There is no witness where a result
   * does not repeat, or where the call touches the clock, chance or anything outside its process.
   * It may extend the expression until its result is a literal, as in `list(f(1))`.
   */
  confirm(pairs: { mutant: Mutant; call: CallText }[]): Promise<(Witness | undefined)[]>;
  /** Sentences for the reader, on code that did not load. */
  readonly notes: string[];
  close(): Promise<void>;
}

export interface Reach {
  /** The mutants whose code the call ran, and those that it only came near, as by entering their function. */
  reached: Mutant[];
  near: Mutant[];
  /** Stands for the way that it took, so that a search can start from calls that differ. */
  route?: string;
}

export interface Comparison {
  /** An `unfit` call is broken in itself, has an effect, varies or runs too long. */
  end: 'unfit' | 'unreached' | 'same' | 'differs';
  /** Stands for the original's result, so that calls with new results can be told from the rest. */
  result?: string;
  /** Whether the original throws. */
  throws?: boolean;
  /** In characters: what it takes to show the difference, beside the call. */
  cost?: number;
  /** Other mutants of the same `compare` that the call seemed to tell apart. */
  others?: Mutant[];
}
