/** What one test runner has to supply, to run the tests of a running program. */

import type { Command } from '../../core/runner.ts';

/** How long a test may take. */
export const LIMIT_MS = 30_000;

/** Paths start from the project's root, where every command runs. */
export interface Harness {
  name: string;
  interpreter?: string;
  sample: string;
  companionsOf(file: string): Record<string, string>;
  /** As a person would type it. */
  lineFor(file: string): string;
  /** The same, with the reporter that writes its outcomes. */
  commandFor(file: string): Omit<Command, 'dir'>;
}

export function reporter(name: string): URL {
  return new URL(`../../runtime/apps/${name}`, import.meta.url);
}
