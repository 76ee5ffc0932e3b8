/** What a test runner with a fast path has to supply. */

import type { Project, ScriptStep } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { Unsure } from '../core/run.ts';
import type { Suite } from '../core/runner.ts';
import type { Preparation } from './preparation/preparation.ts';

export interface Runner {
  name: string;
  /** The command for a package that has the runner, but no test script. */
  defaultArgv: string[];
  isInstalled(dir: string): boolean;
  recognises(step: ScriptStep): boolean;
  /** For a step that it recognises. Throws a `UserError` when the runner is missing. */
  detect(step: ScriptStep, where: Where): { plain: PlainStep; fast: Suite | Unsure };
}

export interface Where {
  project: Project;
  /** Where the step runs, relative to the project's root. */
  dir: string;
  /** The tests to keep to, relative to `dir`. Empty for all. */
  tests: string[];
  /** Readies each copy before the runner starts in it. */
  preparation?: Preparation;
  loader?: ScriptStep['loader'];
  /** Files that bear on every run, though the runner is not seen to read them. From the project's root. */
  unseenInputs?: string[];
}

/** A step as the reference runner runs it. */
export interface PlainStep {
  /** As a person would type it. */
  shown: string;
  argv: string[];
  /** Added to stop at the first failure. */
  bailArgs: string[];
  bailEnv?: Record<string, string>;
  python?: Interpreter;
  env: Record<string, string>;
  loader?: ScriptStep['loader'];
}

/** One that runs before the tests. */
export interface BuildStep extends PlainStep {
  /** Relative to the project's root. */
  dir: string;
  /** Set when only a mutant in one of these files calls for it. */
  onlyFor?: string[];
  /** What it added when it ran before, and would trip over or take for up to date. From the project's root. */
  clears?: string[];
  /** Its failure kills a mutant, where a build's only rejects one. */
  isTest?: boolean;
}
