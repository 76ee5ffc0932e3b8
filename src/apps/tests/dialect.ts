/** How the tests of a running program are written, where they stand, and how one is run. */

import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Copy } from '../../core/runner.ts';
import type { Evidence, Subject } from '../../trial/evidence.ts';
import { nodeTest } from './javascript.ts';
import { placeFor } from './place.ts';
import { runAlone } from './run.ts';
import { verdictOn } from './verdict.ts';

export interface Dialect {
  /** As a prompt names it. */
  runner: string;
  interpreter?: string;
  /** From the project's root, for a name that is safe in a path. The project's usual test command does not run it. */
  fileFor(mode: string, slug: string): string;
  /** A few lines that import the runner, declare a test and assert. */
  sample: string;
  /** Files that kept tests need beside them to run without testbite, such as a config, by path from the root. */
  companionsOf(file: string, text: string): Record<string, string>;
  /** The shell line that runs a kept file without testbite, from the project's root, less its variables. */
  commandFor(file: string, text: string): string;
  /** Lays the test into a strict copy, runs it alone with these further variables, and restores the copy. */
  run(test: Subject, copy: Copy, env: Record<string, string>, signal: AbortSignal): Promise<Evidence>;
}

/** For `http` and `cli`: the project's own runner, or else node:test. */
export function dialectOf(project: Project, _choice: TestChoice): Promise<Dialect> {
  return Promise.resolve({
    runner: nodeTest.name,
    sample: nodeTest.sample,
    fileFor: (mode, slug) => placeFor(project, mode, slug, '.mjs'),
    companionsOf: (file) => nodeTest.companionsOf(file),
    commandFor: (file) => nodeTest.lineFor(file),
    run: async (test, copy, env, signal) => verdictOn(await runAlone(nodeTest, test, copy, env, signal), test),
  });
}
