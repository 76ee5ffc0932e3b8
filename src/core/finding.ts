/** What `hunt` holds code to, and what it finds. */

import type { Cell } from './grid.ts';
import type { Scene } from './scene.ts';

/** How far each kind of source is trusted. */
export const AUTHORITY = { spec: 1, readme: 0.9, doc: 0.9, types: 0.8, inferred: 0.4 } as const;

export interface Requirement {
  /** `R3`, counted for each unit. An assumption that a model has read from the code is `A3`. */
  id: string;
  /** As its source has it, less the marks of a comment or a list. */
  text: string;
  /** What a reader needs to make sense of it, such as its headings or the parameter that it is about. */
  context?: string;
  origin: keyof typeof AUTHORITY;
  /** From the project's root. */
  file: string;
  line: number;
}

export const CLASSES = ['spec-violation', 'spec-ambiguity', 'test-wrong', 'environment'] as const;
export type FindingClass = (typeof CLASSES)[number];

export interface Factors {
  reproduction: number;
  fidelity: number;
  classifier: number;
  authority: number;
}

/** Its paths are from the project's root. */
export interface Finding extends Partial<Cell> {
  /** The same in a later run, while its unit and the text of its requirement are. Further findings on that requirement add `-2`, `-3`. */
  id: string;
  name: string;
  sentence: string;
  unit: { file: string; name: string };
  mode: string;
  /** Absent when the test cites none that exists. */
  requirement?: Requirement;
  /** `unclassified` when no classifier was asked. */
  class: FindingClass | 'unclassified';
  /** The product of the factors. */
  confidence: number;
  factors: Factors;
  /** Why a factor is below 1, as phrases. */
  doubts: string[];
  failure: string;
  expected?: string;
  actual?: string;
  /** For a property: the smallest input that fails, as source text. */
  counterexample?: string;
  /** A whole file with no other test, and where it would stand. */
  test: { file: string; text: string };
  /** For a property: a file for the same place, with a plain test of the counterexample that fails in the same way. */
  plainTest?: { name: string; text: string };
  /** In a mode that tests a running program. */
  scene?: Scene;
  /** The names of further tests that fail for the same cause. */
  alike: string[];
  /** Set when gates leave it out: the reason given. */
  waived?: string;
}
