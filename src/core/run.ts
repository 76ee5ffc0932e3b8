/** What a runner is asked to do, and the facts that it reports. */

import { mayStandFor } from './mask.ts';
import type { Site } from './language.ts';

export interface TestRef {
  /** Relative to the project's root. */
  file: string;
  /** Suite and test titles, joined by ` > `. Empty for a failure of the whole file. */
  name: string;
}

/** Stands for all the tests of these files. */
export function wholeOf(files: string[]): TestRef[] {
  return files.map((file) => ({ file, name: '' }));
}

export interface Failure {
  kind: 'assertion' | 'throw' | 'hook' | 'load' | 'exit' | 'build';
  test?: TestRef;
  /** The test's name, where a command's output does not tell its file. */
  title?: string;
  message: string;
  /** Where the runner tells: the class of what was thrown, and the file that threw it, from the project's root. */
  error?: string;
  origin?: string;
  /** With `record: 'tests'`: the test's line, as in its `TestRun`. */
  line?: number;
  /** With `explains`, where the runner has a trace. */
  thrown?: Thrown;
}

export interface Thrown {
  /** Its class, or that of the error that it wraps. */
  error?: string;
  /** All that it says. */
  text: string;
  /** The innermost comes first. */
  frames: Frame[];
  /** The values that a failed assertion compared, as source text, where the runner has them. */
  compared?: Compared;
  /** What a property tester gives as the smallest input that fails, in its own words. */
  example?: string;
}

export interface Compared {
  actual: string;
  expected: string;
  /** In Python, the operator or the assertion's method. Its left side is taken for `actual`. */
  operator?: string;
}

export interface Frame {
  /** From the project's root, unless it is installed: a package's, or the runtime's own. */
  file: string;
  line: number;
  isInstalled?: boolean;
}

/** A test that fails or varies with no mutant, and so judges none. Its `file` is empty where that is not known. */
export interface SetAside extends TestRef {
  kind: 'failing' | 'flaky';
  message: string;
}

export function testOf({ test, title }: Failure): TestRef | undefined {
  return test ?? (title === undefined ? undefined : { file: '', name: title });
}

/** Whether it is the failure of one of these tests, or of a test inside one of these suites or files. */
export function isAmong(failure: Failure, tests: readonly TestRef[]): boolean {
  const own = testOf(failure);
  if (!own) return false;
  return tests.some(({ file, name }) => {
    if (name === '') return file === own.file && (file !== '' || own.name === '');
    // A name from a saved report may have a secret masked.
    const head = `${own.name} > `.slice(0, name.length + 3);
    return (file === own.file || !file || !own.file) && mayStandFor(`${name} > `, head);
  });
}

/** Tests that share state, and so only ever run together: usually one file. */
export interface TestGroup {
  /** The same in every worker of a suite. */
  id: string;
  /** Relative to the project's root. Empty when the runner cannot tell. */
  files: string[];
}

/** Texts that stand in for files of the project, by their paths from its root. */
export type Overlay = ReadonlyMap<string, string>;

export const PLAIN: Overlay = new Map();

export interface Plan {
  group: TestGroup;
  overlay: Overlay;
  /**
   * Absent in an unmutated run. With a `site` it is switched on; without, the overlay holds the edit.
   * It cannot matter until one of the sites in `reach` has run.
   */
  mutant?: { site?: Site; reach: Site[] };
  /** The runner may pass over tests that do not reach the mutant, and then sets `reachedBy`. */
  shortcut?: boolean;
  /** That of an earlier run, whose failure this one is to look into. */
  route?: unknown;
  /** Tests that are not to run, or else not to count. A suite's name stands for all the tests in it. */
  skip?: readonly TestRef[];
  /** Run no others, if the runner can see to that. The run then speaks for these tests, not for the test command. */
  only?: readonly TestRef[];
  /** With `only`: the other test files need not even load. */
  isLean?: boolean;
  /** Stop at the first failure. */
  bail: boolean;
  limits: Limits;
  /** Use a process in which nothing has run yet. */
  fresh?: boolean;
  /** `tests` also tells which test ran what. */
  record?: 'coverage' | 'tests';
  /** With `record`: how long it pays to watch for the clock and chance. After that, tests may be taken to touch them. */
  scrutinyMs?: number;
  /** Tell what each failure threw. */
  explains?: boolean;
  /** The next run has other tests, so nothing is to be learnt from this one. */
  isOneOff?: boolean;
}

export interface Limits {
  /** How long the run may go without a test starting or ending, or in all where the runner cannot see tests. */
  ms: number;
  /** For a runner whose tests have no timeout of their own: each gets this long, plus so many times its usual time. */
  perTest: { ms: number; times: number };
  /** A loop has stalled once it has gone this long, and this many turns, without nearing its end. */
  stall: { ms: number; turns: number };
  /** A patient run decides, so it gives each test the whole of its own timeout. */
  patient: boolean;
  memoryMb: number;
}

export const UNLIMITED: Limits = {
  ms: 3_600_000,
  perTest: { ms: 3_600_000, times: 0 },
  stall: { ms: Infinity, turns: Infinity },
  patient: true,
  memoryMb: Infinity,
};

/**
 * The most that a run touched beyond its own code: the clock or chance (`variable`), another process or native
 * code (`outside`), or something that two runs would contend for, such as a fixed port (`shared`).
 */
export type Contact = (typeof CONTACTS)[number];
const CONTACTS = ['none', 'variable', 'outside', 'shared'] as const;

export function mostContact(contacts: Contact[]): Contact {
  return CONTACTS.findLast((level) => contacts.includes(level)) ?? 'none';
}

export function reachesOutside(contact: Contact): boolean {
  return contact === 'outside' || contact === 'shared';
}

/** Whether it depends on something that no file of the project stands for, such as a database. */
export function isVolatile({ contact, selfContained, setupIsShared, blocked }: Run): boolean {
  return (contact === 'shared' && !selfContained) || setupIsShared === true || blocked.length > 0;
}

/** Among `setupInputs`, it says that any file may have been read unseen. */
export const EVERY_FILE = '.';

export interface Coverage {
  /** Sites that ran where a switch works, each with the number of tests that ran it. */
  switchable: Map<Site, number>;
  /** Sites that ran in another process or thread, or in a function turned into text: only an edit reaches there. */
  onDisk: Site[];
  /** Files that tests read as text. */
  read: string[];
  /** Files that took the text or the bytecode of a function of the project's. */
  printedBy?: string[];
  /** Files that tests loaded from the user's own tree, where no edit is ever made. */
  bypassed: string[];
  /** Sites that ran in what the worker sets up only once, such as its config. */
  inSetup: Site[];
  /** Where `inputs` cannot tell: by test file, the files whose code its tests ran. `EVERY_FILE` stands for unseen ones. */
  filesRun?: Record<string, string[]>;
  /** With `record: 'tests'`: the sites that each test and its own hooks ran. */
  byTest?: TestRun[];
}

export interface TestRun extends TestRef {
  line: number;
  sites: Site[];
}

export interface Run {
  /** `stalled` is a loop that moved ever further from its end, or a loop or wait that nothing could end. */
  end: 'passed' | 'failed' | 'timed-out' | 'stalled' | 'out-of-memory';
  failures: Failure[];
  durationMs: number;
  contact: Contact;
  /** Tests that ran, skipped ones aside. Absent means unknown. */
  testCount?: number;
  coverage?: Coverage;
  /** What it loaded, read or listed: paths from the project's root, and absolute ones for what lies outside. */
  inputs: string[] | 'unknown';
  /** Files that the runner has read for itself since the last run, such as its config. They bear on every run. */
  setupInputs?: string[];
  /** Which warm process made it, and whether nothing had run there before. */
  process?: { id: string; isNew: boolean };
  /** Whether the global set-up has used a server or a fixed port. */
  setupIsShared?: boolean;
  /** Set when its contact is `shared` only for want of knowing better: nothing outside the copy was seen to be used. */
  selfContained?: boolean;
  /** Files of the project that it changed or deleted. They have been put back. */
  altered: string[];
  /** What it left in the project or, from `~`, in its home folder. That has been removed. */
  created?: string[];
  /** Whether a write outside the private copy was let through. */
  wroteOutside?: boolean;
  /** With `record`, where the runner can tell: whether a process outlived the tests, and the files whose timers did. */
  leftProcess?: boolean;
  leftTimers?: string[];
  /** Set when the tests were seen to end their process before the runner had finished. */
  exitedEarly?: boolean;
  /** How many tests the plain command says that it ran, where that can be read. */
  totalRun?: number;
  /**
   * Paths outside the private copy that it was stopped from writing. Under the strict policy they are phrases, such as
   * `a connection to localhost:5432, which needs "localhost:5432" in "sandbox.allow"`, and a run that is not green
   * also has here the servers, files and variables that it was kept from.
   */
  blocked: string[];
  /** Set when only these tests of the group, which reach the mutant, have passed. The rest could still fail. */
  reachedBy?: number[];
  /** What the runner needs to come to the same failure again by the shortest way. */
  route?: unknown;
}

/** Which test failed, and how. Words with digits are left out, since they may be times, addresses or hashes. */
export function symptomOf({ end, failures: [failure] }: Run): string {
  return JSON.stringify([
    end,
    failure?.test,
    failure?.kind,
    failure?.origin,
    failure?.message.replaceAll(/\w*\d\w*/g, '0'),
  ]);
}

/** The runner cannot vouch for a result, so the engine turns to a slower way. */
export interface Unsure {
  unsure: string;
}

export function isUnsure(value: object): value is Unsure {
  return 'unsure' in value;
}
