/** The steps that come before a suite's tests, and what is learnt about them. */

import type { PreparingStep } from '../../core/project.ts';
import type { Copy } from '../../core/runner.ts';
import type { PlainStep } from '../runner.ts';
import type { OnceStep } from './preparation.ts';

export interface StagedStep extends OnceStep, Pick<PreparingStep, 'kind' | 'outputs'> {
  /** Whether it is a Node.js program, whose connections the guard sees. */
  isGuarded: boolean;
}

export interface Staging {
  steps: StagedStep[];
  /** Where the tests run, relative to the project's root. */
  dir: string;
  tests: PlainStep[];
  /** For each of the tests, its words if they hold wildcards. */
  globs: (string | undefined)[];
}

export interface StepFacts {
  /** The tests do without it, so it never runs. */
  isNeedless: boolean;
  /** The files to be mutated that it reads, itself or through what earlier steps made of them. */
  affectedBy: string[];
  /** Whether the tests, or a step that they need, may depend on it. */
  isUsed: boolean;
  /** It may reset a database or the like, so every run needs it. */
  reachesOutside: boolean;
  /** It runs the code and makes nothing, so its failure is a test's. */
  isTest: boolean;
  /** It may only write among the installed packages, as `prisma generate` does. Those are used as they are. */
  isInstall: boolean;
  /** The outermost files and folders that it added, and that hold only its package's work. From the project's root. */
  creates: string[];
}

export interface Study {
  /** One for each step. */
  facts: StepFacts[];
  /** For each of the tests with wildcards, its words once the steps have run. */
  words: (string[] | undefined)[];
  /** One in which all the steps have run. */
  copy?: Copy;
}

export const NEEDLESS: StepFacts = {
  creates: [],
  isNeedless: true,
  affectedBy: [],
  isUsed: false,
  reachesOutside: false,
  isTest: false,
  isInstall: false,
};
