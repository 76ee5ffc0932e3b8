/** What `matrix` says of the tests, and `scaffold` of what it wrote. */

import type { Cell } from './grid.ts';
import type { CheckResult } from './result.ts';

/** What a piece of code deals in. `pure` code deals in none of the others. */
export type Kind = 'pure' | 'stateful' | 'async' | 'file' | 'external';

export interface Place extends Cell {
  /** `name` is for ids in the test's name, and `words` for plain words there. */
  by: 'comment' | 'marker' | 'name' | 'words';
  /** Its author has not spelled out both the layer and the direction. */
  inferred: boolean;
}

export interface Kill {
  id: string;
  file: string;
  line: number;
  replacement: string;
}

export type Standing = { status: 'earned'; kill: Kill } | { status: 'unearned' | 'unknown'; reason: string };

export interface MatrixTest {
  /** Relative to the folder where the command ran, as is the file of its kill. */
  file: string;
  line: number;
  name: string;
  place?: Place;
  /** Absent when it has no place, or nothing was run. */
  standing?: Standing;
}

/** A cell that matters for a kind of code. */
export interface Need extends Cell {
  kind: Kind;
  why: string;
  what: string;
}

export interface MatrixResult extends Pick<CheckResult, 'scope' | 'setAside' | 'notes' | 'stopped' | 'durationMs'> {
  isStatic: boolean;
  /** Without those that are skipped or todo. */
  tests: MatrixTest[];
  skippedTests: number;
  kinds: Kind[];
  /** The empty cells that matter most, each with a function of its kind. */
  gaps: (Need & { example: { file: string; line: number; name: string } })[];
}

export interface Skeleton extends Cell {
  /** The function that it is for. */
  symbol: string;
  title: string;
}

export interface ScaffoldResult {
  /** Both files are relative to the folder where the command ran. */
  source: string;
  /** Absent when there is nothing to write. */
  file?: string;
  text?: string;
  /** Other new files, which the runner needs in order to find it. */
  companions: string[];
  isWritten: boolean;
  skeletons: Skeleton[];
  /** How many were left out because an earlier run has written them. */
  twins: number;
  emptyBecause?: string;
}
