/** What one test runner has to supply, to run the tests of a running program. */

import type { Command, Copy } from '../../core/runner.ts';
import type { Outcome } from '../../runtime/apps/outcomes.ts';

/** How long a test may take. */
export const LIMIT_MS = 30_000;

/** Paths start from the project's root, where every command runs. */
export interface Harness {
  name: string;
  sample: string;
  companionsOf(file: string): Record<string, string>;
  /** As a person would type it. */
  lineFor(file: string): string;
  /** The same, with the reporter that writes its outcomes. */
  commandFor(file: string, copy: Copy): Omit<Command, 'dir'>;
  outcomesIn?(output: string): Outcome[];
}

export function reporter(name: string): URL {
  return new URL(`../../runtime/apps/${name}`, import.meta.url);
}
