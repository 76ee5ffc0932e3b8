/** Runs tests with no mutant between those with one, and works out what it means when they fail. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { isUnsure, type Plan, reachesOutside, type Run, type SetAside, type Unsure } from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import { describeFailure } from './refusals.ts';
import type { Baseline } from './survey.ts';
import { failedByItself, probe, testsOf } from './variation.ts';

/** A group that keeps failing in one worker is run unmutated this often. */
export const KILLS_PER_AUDIT = 40;
/** Tests that fail this many more times in a row are broken, and not merely unlucky. */
const RETRIES = 4;
const MOST_PROBES_OF_A_GROUP = 2;
/** A group that has passed fewer times than this could well be flaky without its having shown. */
const PASSES_FOR_TRUST = 6;
/** What a mutant may cost in runs of the other groups that share its state. They tell which mutant spoiled it. */
const NEIGHBOURS_MS = 500;

export type RunUnmutated = (
  worker: Worker,
  baseline: Baseline,
  how: Pick<Plan, 'route' | 'fresh'>,
) => Promise<Run | Unsure>;

/** State outside the copy that tests have failed on, with the mutants that ran there since those last passed. */
export interface Spoilage {
  suspects: Mutant[];
  tests: SetAside[];
}

interface History {
  passes: number;
  probes: number;
  /** The length of the log at its last unmutated pass, and how long that took. */
  lastPass?: { at: number; ms: number };
  /** Its unmutated runs by a route: how many, and how long in all. */
  byRoute: { runs: number; ms: number };
}

export class Controls {
  /** Groups that failed once with no mutant, and why. They get a new process for every run. */
  readonly distrusted = new Map<Baseline, string>();
  /** Groups in which tests have varied. They judge no more until they have run without those. */
  readonly varied = new Map<Baseline, SetAside[]>();
  /** Spoilage that the tests put right by themselves. */
  readonly mended: Spoilage[] = [];
  /** Once it is set, nothing that reaches outside the copy judges. */
  spoiled: Spoilage | undefined;
  readonly #run: RunUnmutated;
  readonly #startsClean: boolean;
  readonly #histories = new Map<Baseline, History>();
  /** The mutants that have reached outside the copy, in order. */
  readonly #log: Mutant[] = [];

  constructor(run: RunUnmutated, startsClean: boolean) {
    this.#run = run;
    this.#startsClean = startsClean;
  }

  note(baseline: Baseline, mutants: Mutant[], run: Run, isWhole: boolean): void {
    if (run.end === 'passed' && isWhole) this.#historyOf(baseline).passes++;
    // A warm process that was cut short does not tell what it touched.
    const contact = this.#startsClean || run.contact !== 'variable' ? run.contact : baseline.contact;
    if (reachesOutside(contact)) this.#log.push(...mutants);
  }

  isHalted(baseline: Baseline): boolean {
    return this.varied.has(baseline) || (this.spoiled !== undefined && reachesOutside(baseline.contact));
  }

  /** How often a failure that may be chance has to come back. */
  repeatsFor(baseline: Baseline): number {
    if (this.distrusted.has(baseline) || baseline.setAside.some(({ kind }) => kind === 'flaky')) return 3;
    return this.#historyOf(baseline).passes < PASSES_FOR_TRUST ? 2 : 1;
  }

  /** Whether a control by its route for each kill costs less than the audit that one whole run would make of them. */
  areCheap(baseline: Baseline): boolean {
    const { runs, ms } = this.#historyOf(baseline).byRoute;
    return ms * KILLS_PER_AUDIT < runs * baseline.durationMs;
  }

  hasPassed(baseline: Baseline): boolean {
    return this.#historyOf(baseline).lastPass !== undefined;
  }

  /** Whether a mutant has reached outside the copy since the group last passed. */
  isDue(baseline: Baseline): boolean {
    return (this.#historyOf(baseline).lastPass?.at ?? -1) < this.#log.length;
  }

  /** The run in which the group passes, in the worker's process or else in a new one. `undefined` when it is halted. */
  async run(worker: Worker, baseline: Baseline, route?: unknown): Promise<Run | Unsure | undefined> {
    const history = this.#historyOf(baseline);
    const started = performance.now();
    const first = await this.#run(worker, baseline, { route });
    if (route !== undefined && !isUnsure(first))
      history.byRoute = { runs: history.byRoute.runs + 1, ms: history.byRoute.ms + first.durationMs };
    const run = isUnsure(first) || first.end === 'passed' ? first : await this.#lookInto(worker, baseline, first);
    if (run && !isUnsure(run)) history.lastPass = { at: this.#log.length, ms: performance.now() - started };
    return run;
  }

  /** Runs those of these groups that have not passed since the last mutant, the stalest first, while time allows. */
  async runNeighbours(worker: Worker, baselines: Baseline[]): Promise<void> {
    const passOf = (baseline: Baseline): { at: number; ms: number } =>
      this.#historyOf(baseline).lastPass ?? { at: -1, ms: 0 };
    const end = performance.now() + NEIGHBOURS_MS;
    for (const baseline of baselines.toSorted((a, b) => passOf(a).at - passOf(b).at)) {
      const fits = performance.now() + passOf(baseline).ms < end;
      if (fits && this.isDue(baseline) && !this.isHalted(baseline)) await this.run(worker, baseline);
    }
  }

  /** For a group that has just passed, but is suspected of doing so by chance. */
  async probe(worker: Worker, baseline: Baseline): Promise<void> {
    if (this.#historyOf(baseline).probes++ >= MOST_PROBES_OF_A_GROUP) return;
    const failed = await probe(() => this.#run(worker, baseline, { fresh: true }));
    if (failed) this.#vary(baseline, failed);
  }

  async #lookInto(worker: Worker, baseline: Baseline, failed: Run): Promise<Run | Unsure | undefined> {
    const { group } = baseline;
    const [failure] = failed.failures;
    const why = failure ? describeFailure(failure) : `${group.files[0] ?? 'The test command'}: it did not finish`;
    this.distrusted.set(baseline, why);
    if (failedByItself(failed, this.#startsClean) && !baseline.stateful) return this.#vary(baseline, failed);

    const suspects = [...new Set(this.#log.slice(this.#historyOf(baseline).lastPass?.at ?? 0))];
    const isOutside = reachesOutside(baseline.contact);
    let again: Run | Unsure = failed;
    for (let attempt = 0; attempt < RETRIES && again.end !== 'passed'; attempt++) {
      again = await this.#run(worker, baseline, { fresh: true });
      if (isUnsure(again)) return again;
      if (again.end !== 'passed' && !isOutside) return this.#vary(baseline, again);
    }
    if (again.end !== 'passed') {
      this.spoiled ??= { suspects, tests: testsOf(again, group, 'failing') };
      return undefined;
    }
    if (again.contact !== 'none') await this.probe(worker, baseline);
    if (this.varied.has(baseline)) return undefined;
    if (baseline.stateful && suspects.length > 0)
      this.mended.push({ suspects, tests: testsOf(failed, group, 'failing') });
    return again;
  }

  #vary(baseline: Baseline, failed: Run): undefined {
    const tests = testsOf(failed, baseline.group, 'flaky');
    this.varied.set(baseline, [...(this.varied.get(baseline) ?? []), ...tests]);
  }

  #historyOf(baseline: Baseline): History {
    return once(this.#histories, baseline, () => ({ passes: 0, probes: 0, byRoute: { runs: 0, ms: 0 } }));
  }
}
