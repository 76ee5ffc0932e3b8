/** A placebo test runs code in scope, yet would pass whatever any of the project's code returned. */

import type { TestRef } from './run.ts';
import type { LineRange } from './source.ts';

/** The ways in which a test can fail to check anything. A test with several is known by the first. */
export const FLAWS = {
  swallowed: 'it swallows its own failure',
  unawaited: 'its assertion is never awaited',
  unreached: 'its assertion is never reached',
  itself: 'it compares a value with itself',
  repeated: 'it takes the expected value from the code under test',
  mock: 'it asserts only on a mock',
  'own-data': 'it asserts only on its own data',
  unfinished: 'its assertion is unfinished, and checks nothing',
  constant: 'its assertion is always true',
  discarded: 'it makes a comparison, and discards the result',
  none: 'it has no assertion',
};

export type Flaw = keyof typeof FLAWS;

export interface Suspicion {
  flaw: Flaw;
  /** It may check by calling code that objects to bad input, so an error raised on purpose counts as an assertion. */
  mayRelyOnThrow: boolean;
  /** Reading has not seen all of it. If it notices no mutant, that is a gap and not a placebo. */
  isUncertain?: boolean;
}

/** A test as its source declares it. With parameters, it stands for all its cases. */
export interface DeclaredTest {
  /** With its suites, joined by ` > `. What is only known at run time stays as it is written. */
  name: string;
  /** The source of a regular expression for the names that it runs under. Absent when nothing of its own is known. */
  pattern?: string;
  lines: LineRange;
  /** It is declared through another function, so the runner may give some other line. */
  isIndirect?: boolean;
  /** Absent for a test that may be sound. */
  suspicion?: Suspicion;
}

/** What bears on reading a test file. */
export interface TestSetting {
  /** The absolute path of the project, in which its helpers are looked up. */
  root: string;
  /** The name of the runner, where it is known. */
  runner?: string;
  /** The names of the file's tests, where a run has told them. */
  ran?: string[];
}

export interface Placebo extends TestRef {
  line: number;
  reason: string;
}

/** `gaps` say why some tests could not be judged, each as a clause. */
export interface Placebos {
  tests: Placebo[];
  gaps: string[];
}

/** Each once, though several suites may run it. */
export function inOrder(tests: Placebo[]): Placebo[] {
  const distinct = new Map(tests.map((test) => [`${test.file}\0${test.name}\0${test.line}`, test]));
  return [...distinct.values()].toSorted((a, b) =>
    a.file === b.file ? a.line - b.line || (a.name < b.name ? -1 : 1) : a.file < b.file ? -1 : 1,
  );
}
