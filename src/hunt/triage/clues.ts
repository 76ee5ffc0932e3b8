/** What a failure offers for telling expected from actual, and what is made of that. */

import type { Compared } from '../../core/run.ts';

export interface Values {
  expected: string;
  actual: string;
}

export interface Clues {
  /** What the innermost error says, with and without its class. */
  whole: string;
  said: string;
  compared: Compared | undefined;
  /** The test's line that failed, and the one above it. */
  code: string;
  above: string;
}
