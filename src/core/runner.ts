/** The seam between the engine and the programs that run tests. */

import type { Endpoint } from './allowance.ts';
import type { Site } from './language.ts';
import type { Interpreter } from './python.ts';
import type { Overlay, Plan, Run, TestGroup, Unsure } from './run.ts';

/** A project's tests, as one runner would run them. */
export interface Suite {
  /** The report's `judgedBy`. */
  runner: string;
  /** Whether several of its workers can run at once. */
  parallel: boolean;
  /** No run can leave anything behind for the next, and every mutant is an edit of the plain source. */
  startsClean?: boolean;
  /** Sentences for the reader, which it adds to as it goes. */
  notes?: ReadonlySet<string>;
  /** Starts what the first worker will need, before its overlay is known. */
  warmUp?(copies: Copies): void;
  open(seat: Seat, signal: AbortSignal): Promise<Worker | Unsure>;
}

export interface Seat {
  copies: Copies;
  /** Counts from 1, and tells apart the workers that run at one time. */
  number: number;
  /** On disk before the runner starts. */
  overlay: Overlay;
}

export interface Suites {
  /** The plain test command, which defines the truth. */
  reference: Suite;
  /** That command, as a person would type it. */
  command: string;
  fast: Suite | Unsure;
  /** Where the command runs, relative to the project's root. */
  dir: string;
  python?: Interpreter;
  /** Sentences for the reader, on how the test script was taken. */
  notes?: string[];
}

/** Runs one plan at a time, and reports facts. Only the engine makes verdicts. */
export interface Worker {
  groups: TestGroup[];
  run(plan: Plan, signal: AbortSignal): Promise<Run | Unsure>;
  /** Resolves to the sites that ran while it shut down. */
  close(): Promise<Site[]>;
}

export interface Copies {
  /** Looks at the project, before any overlay is laid. `needed` are the files, from its root, that one may replace. */
  read(needed: string[]): Promise<void>;
  make(number: number): Copy;
  /** Whether they serve one job after another, so that a runner may stay warm in between. */
  readonly lasting: boolean;
  readonly made: number;
  /** Makes copies under the strict policy, for proposed tests, with what `sandbox.allow` names. They close with these. */
  readonly strict: Copies;
  /** As `strict`, for code that runs with inputs that nobody chose. Of `sandbox.allow`, it may only read the paths. */
  readonly sealed: Copies;
  /** As `strict`, with more allowed, such as the port of an app under test. */
  granting(grant: Grant): Copies;
  /** Whether the operating system has a sandbox for their processes. */
  readonly isConfined: boolean;
  /** Takes the present content of these files, from the project's root, into every copy. */
  refresh(files: string[]): void;
  /** Deletes copies in which nothing will run again, by their places in the order of making, from 0. */
  discard(places: number[]): void;
  /** Ends every process, and deletes the copies. */
  close(): Promise<void>;
}

export interface Grant {
  ports?: Endpoint[];
  /** Closes the ports of `sandbox.allow`, so that these are all that can be reached. */
  isAlone?: boolean;
  env?: Record<string, string>;
}

/** A private copy of the project, and the only place where a worker may start a process. */
export interface Copy {
  /** Counts from 1. */
  number: number;
  isStrict: boolean;
  /** The absolute path that stands for the project's root. */
  root: string;
  /** Its processes' temporary folder. */
  tmp: string;
  /** A folder that all the copies of a command share, and that is never restored. */
  cache: string;
  /** Builds it without holding up other workers, as its first use would. After an abort, it is of no more use. */
  prepare(signal: AbortSignal): Promise<void>;
  /** Whether the config lets its processes write somewhere outside it. */
  allowsWritesOutside: boolean;
  /** Makes the copy the project plus this overlay, and returns the absolute paths that changed. */
  lay(overlay: Overlay): string[];
  /** Says whether what runs next is mutated, and so may write no more than the unmutated tests did. */
  setMutated(mutated: boolean): void;
  /** Undoes what a run wrote at these absolute paths, or anywhere. */
  restore(written: string[] | 'unknown'): Undone;
  /** Takes what has been written so far as part of the copy. */
  keep(): void;
  /** What the copy's processes have recorded since the last call. */
  readJournal(): Journal;
  launch(command: Command): Child;
}

export interface Undone {
  /** The project's files that had been changed or deleted, from its root. */
  altered: string[];
  /** What had been added anywhere in the copy, as absolute paths. */
  created: string[];
}

export interface Journal {
  /** Sites that ran in a process with no switches. */
  sites: Site[];
  /**
   * Writes outside the copy that were refused, less those that the unmutated tests try too. They are paths, or under
   * the strict policy phrases, as in `Run.blocked`.
   */
  blocked: string[];
  /**
   * Under the strict policy, the servers, files and variables that the run was kept from, and that may be why it is not
   * green. `failure` is what it said then, and `undefined` for a green run, against which nothing is held.
   */
  withheld?: (failure: string | undefined) => string[];
  /** Whether a write outside the copy was let through. */
  wroteOutside: boolean;
  /** Whether a process connected to a server that it had not started. */
  connected: boolean;
}

export interface Command {
  argv: string[];
  /** Relative to the project's root. */
  dir: string;
  /** It starts outside the copy, which may be half built, and enters `dir` by itself. */
  startsOutside?: boolean;
  env?: Record<string, string>;
  /** Files of variables that its children fail without, from the project's root. */
  variableFiles?: string[];
  /** Open Node's message channel to it. With `json`, each message is a line of JSON on the descriptor `NODE_CHANNEL_FD`. */
  channel?: 'advanced' | 'json';
  /** Put the copy's stand-in for this interpreter first on the path, as `python`. */
  python?: Interpreter;
}

export interface Child {
  /** For a command with a `channel`. */
  send(message: object): void;
  onMessage(listener: (message: unknown) => void): void;
  /** Settles once it and all that it started have ended. */
  ended: Promise<Ending>;
  /** The end of what it has printed on either stream. */
  output(): string;
  /** The watchdog ends it when any one of its processes grows past this. */
  limitMemory(megabytes: number): void;
  kill(): void;
}

export interface Ending {
  /** Absent when a signal ended it. */
  code?: number;
  outOfMemory: boolean;
}
