/** Looks into a failure that may be chance with runs of the one test, where the whole group takes long. */

import { isUnsure, reachesOutside, type Run, symptomOf, type TestRef, type Unsure } from '../core/run.ts';
import type { Baseline } from './survey.ts';

/** A quicker group costs less to run again than a test costs to load several times. */
const WORTH_TRYING_MS = 400;
/** The tests of a group may all need a file that is then left out. */
const MOST_NET_MISSES = 2;

export type RunAlone = (test: TestRef, isMutated: boolean) => Promise<Run | Unsure>;

export class Alone {
  readonly #netMisses = new Map<Baseline, number>();

  /** A runner that gives a `route` has a short way of its own. */
  suits(baseline: Baseline, { route, failures: [failure] }: Run): boolean {
    const isLong = baseline.group.files.length > 1 && baseline.durationMs >= WORTH_TRYING_MS;
    const isOfOneTest = Boolean(failure?.test?.name) && failure?.kind !== 'hook';
    return isLong && isOfOneTest && route === undefined && (this.#netMisses.get(baseline) ?? 0) < MOST_NET_MISSES;
  }

  /** Whether the test fails in the same way `times` times with the mutant, and passes in between without it. */
  async bearsOut(baseline: Baseline, failed: Run, times: number, run: RunAlone): Promise<boolean> {
    const test = failed.failures[0]!.test!;
    const isAsExpected = async (isMutated: boolean): Promise<boolean> => {
      const again = await run(test, isMutated);
      if (isUnsure(again) || reachesOutside(again.contact) || again.blocked.length > 0) return false;
      if (isMutated) return symptomOf(again) === symptomOf(failed);
      // The mutant may have given the test its name.
      return again.end === 'passed' && again.testCount !== 0;
    };
    let holds = (await isAsExpected(true)) && (await isAsExpected(false));
    for (let made = 1; holds && made < times; made++) holds = await isAsExpected(true);
    this.#netMisses.set(baseline, (this.#netMisses.get(baseline) ?? 0) + (holds ? -1 : 1));
    return holds;
  }
}
