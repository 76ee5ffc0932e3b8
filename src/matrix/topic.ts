/** What a matrix is about, and the record of what the runs have shown on that. */

import type { Standing } from '../core/matrix.ts';
import type { ScopedFile } from '../core/project.ts';
import { overlaps } from '../core/source.ts';
import type { GridTest } from './tests.ts';

/** Some tests, which any mutant can earn a cell; or some code, with the tests that run it and only its own mutants. */
export type Topic = { tests: ScopedFile[] | 'all' } | { code: ScopedFile[] };

export interface Entry {
  test: GridTest;
  /** Absent for a test with no place, and until it has been tried. */
  standing?: Standing;
}

export const SET_ASIDE = {
  status: 'unknown',
  reason: 'it is set aside, as it fails or varies with no mutant',
} as const;

const WEIGHTS = { unearned: 0, unknown: 1, earned: 2 };

export function names(topic: Topic, { file, lines }: Pick<GridTest, 'file'> & Partial<GridTest>): boolean {
  if (!('tests' in topic)) return false;
  return (
    topic.tests === 'all' || topic.tests.some((one) => one.file === file && (!lines || overlaps(one.lines, lines)))
  );
}

export class Ledger {
  readonly topics: Topic[];
  /** The test files that a runner has listed: whether it has told what each of their tests runs. */
  readonly told = new Map<string, boolean>();
  /** The source files whose code the tests were seen to run. */
  readonly filesRun = new Set<string>();
  /** Whether some suite's runner does not even tell which files it runs. */
  isBlind = false;
  readonly #entries: Map<Topic, Map<string, Entry>>;

  constructor(topics: Topic[]) {
    this.topics = topics;
    this.#entries = new Map(topics.map((topic) => [topic, new Map()]));
  }

  /** Several suites may run one test. What it earns in any of them is earned. */
  enter(topic: Topic, test: GridTest, standing?: Standing): void {
    const entries = this.#entries.get(topic)!;
    const key = JSON.stringify([test.file, test.lines.first, test.name]);
    const earlier = entries.get(key)?.standing;
    if (!earlier || (standing && WEIGHTS[standing.status] > WEIGHTS[earlier.status]))
      entries.set(key, { test, standing });
  }

  entriesOf(topic: Topic): Entry[] {
    return [...this.#entries.get(topic)!.values()];
  }
}
