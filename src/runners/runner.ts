/** What a test runner with a fast path has to supply. */

import type { Project, ScriptStep } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { Unsure } from '../core/run.ts';
import type { Suite } from '../core/runner.ts';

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
}
