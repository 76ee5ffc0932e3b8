/**
 * The messages of a warm JavaScript runner, which is two kinds of process. Its host is the runner's main process: it
 * reads the config and lists the tests. Its testers stand in for the runner's own workers, and run tests over and over.
 */

import type { Contact } from './warm/contact.ts';

/** Each lane has testers of its own, and asks one thing at a time. A reply carries the lane of its question. */
export interface Lane {
  lane: number;
}

export type ToHost =
  | { kind: 'configure'; args: string[] }
  /** Run the global set-up, and list the tests. */
  | { kind: 'set-up' }
  /** `changed` are absolute paths whose content is not what it was at the last run. */
  | { kind: 'run'; group: string; order: Order; changed: string[]; fresh: boolean }
  /** The lane is used no more. */
  | { kind: 'leave' }
  | { kind: 'close' };

export type FromHost =
  | { kind: 'configured'; hasGlobalSetup: boolean; hasDearTesters: boolean }
  | { kind: 'ready'; groups: { id: string; files: string[] }[]; setupContact: Contact; setupInputs: string[] }
  /** `leftProcesses` says that the host must be ended, since that is the only way to end them. */
  | { kind: 'ran'; tester: TesterTag; report: Report; inSetup: number[]; leftProcesses: boolean; spent?: string }
  /** A read-only run had something to write, or its process ended for another reason. */
  | { kind: 'needs-copy' }
  | { kind: 'closed'; inSetup: number[] }
  | Doubt;

export interface Doubt {
  kind: 'unsure';
  reason: string;
}

export interface Order {
  mutated: boolean;
  /** Other runs are using the same copy. */
  readOnly: boolean;
  site?: number;
  bail: boolean;
  limits: { ms: number; stall: { ms: number; turns: number }; patient: boolean };
  record?: 'coverage' | 'tests';
  explains?: boolean;
  /** Tests and suites that are not to run. An empty name stands for the whole file. */
  skip: { file: string; name: string }[];
  /** Where given, all others are passed over too. */
  only?: { file: string; name: string }[];
  /** With `only`: the other test files need not even load. */
  isLean?: boolean;
}

export interface TestFailure {
  kind: 'assertion' | 'throw' | 'hook' | 'load' | 'exit';
  test?: { file: string; name: string; line?: number };
  message: string;
  /** The class of what was thrown, and the file that threw it. */
  error?: string;
  origin?: string;
  /** Its stack, and those of the errors that it wraps. */
  trace?: string;
  /** With `explains`: the values that an assertion compared, as source text. */
  compared?: { actual: string; expected: string };
}

/** Paths are absolute. */
export interface Report {
  end: 'passed' | 'failed' | 'timed-out' | 'stalled';
  failures: TestFailure[];
  testCount: number;
  contact: Contact;
  written: string[] | 'unknown';
  /** Modules that it ran, files that the tests read as text, and all other paths that it looked at. */
  loaded: string[];
  read: string[];
  seen: string[] | 'unknown';
  /** What a compiler read, such as its config. It reads that only once, so it bears on later runs too. */
  setupInputs: string[];
  /** Each site that ran, with the number of tests that ran it. */
  ran: [site: number, tests: number][];
  printed: number[];
  /** With `record`: the files that turned those into text, and the files whose timers outlived the tests. */
  printedBy?: string[];
  leftTimers?: string[];
  /** A process outlived them, and had not been told to end. */
  leftProcess?: boolean;
  /** The tests ended the process. */
  exitedEarly?: boolean;
  /** Sites that ran outside the tests' own context. */
  inSetup?: number[];
  byTest?: { file: string; name: string; line: number; sites: number[] }[];
  /** What outlived the tests. More of it than with no mutant may or may not fail the plain command. */
  leftovers?: { open: number; errors: number };
  /** The memory that a compiler in the process may hold, beyond the usual limits. */
  compilerMb?: number;
  /** Why the plain command might end otherwise. */
  doubt?: string;
}

/** `start` and `context` are the runner's own: what a tester needs once, and for each group. */
export type ToTester =
  | { kind: 'start'; start: unknown }
  | { kind: 'run'; context: unknown; order: Order; stale: boolean }
  | { kind: 'answer'; id: number; result?: unknown; file?: string; error?: unknown };

export type FromTester =
  | { kind: 'started' }
  | { kind: 'ask'; id: number; method: string; args: unknown[] }
  /** Tests are moving on. In a patient run, `timeoutMs` is what the running test or hook has left. */
  | { kind: 'alive'; timeoutMs?: number }
  | { kind: 'spawned' }
  /** `spent` says why the process cannot be used again. */
  | { kind: 'done'; report: Report; spent?: string; leftProcesses: boolean }
  | Doubt;

/** Tests may use the channel too, so a tester's messages travel in an envelope. */
export interface Envelope<Message> {
  testbite?: Message;
}

/** Which tester made a run, and whether that was its first. */
export interface TesterTag {
  id: string;
  isNew: boolean;
}
