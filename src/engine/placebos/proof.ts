/** Runs suspects against the mutants that they reach, to see whether any of them notices one. */

import type { Mutant, Verdict } from '../../core/mutant.ts';
import { FLAWS, type Placebos } from '../../core/placebo.ts';
import {
  isUnsure,
  type Overlay,
  PLAIN,
  type Plan,
  type Run,
  type TestRef,
  type TestRun,
  type Unsure,
  wholeOf,
} from '../../core/run.ts';
import type { Worker } from '../../core/runner.ts';
import { patientLimits, quickLimits } from '../limits.ts';
import type { Baseline, Survey } from '../survey.ts';
import { editTogether, type Targets } from '../target.ts';
import { chooseMutants, clears, showsNothing } from './evidence.ts';
import type { Suspect } from './suspects.ts';

export interface Court {
  startsClean: boolean;
  targets: Targets;
  /** The instrumented sources. */
  overlay: Overlay;
  survey: Survey;
  verdicts: ReadonlyMap<Mutant, Verdict>;
  signal: AbortSignal;
}

export class Proof {
  readonly #court: Court;
  readonly #worker: Worker;
  readonly #baseline: Baseline;

  constructor(court: Court, worker: Worker, baseline: Baseline) {
    this.#court = court;
    this.#worker = worker;
    this.#baseline = baseline;
  }

  /** What each test of these files runs. `undefined` when the runner will not tell. */
  async record(files: string[]): Promise<TestRun[] | undefined> {
    const { coverage, group } = this.#baseline;
    if (coverage?.byTest) return coverage.byTest;
    const passed = await this.firstThatPasses([wholeOf(files), wholeOf(group.files)], { record: 'tests' });
    return passed?.run.coverage?.byTest;
  }

  /** For suspects of one file. Those that are neither placebos nor in a gap have been cleared. */
  async prove(suspects: Suspect[]): Promise<Placebos> {
    const { targets, verdicts } = this.#court;
    const isKiller = (suspect: Suspect): boolean =>
      suspect.reached.some((mutant) => {
        const verdict = verdicts.get(mutant);
        return verdict?.status === 'Killed' && clears(verdict.failure, suspect, targets, false);
      });
    const open = new Set(suspects.filter((suspect) => !isKiller(suspect)));
    const tried = new Set<Suspect>();
    const own = suspects.flatMap(({ file, cases }) => cases.map((name) => ({ file, name })));
    // A test may need those before it.
    const choices = [own, wholeOf([suspects[0]!.file]), wholeOf(this.#baseline.group.files)];
    const record = suspects.some(({ ownLines }) => ownLines) ? 'tests' : undefined;
    let control: Promise<{ only: TestRef[] } | undefined> | undefined;

    for (const [mutant, reaching] of chooseMutants(suspects)) {
      const verdict = verdicts.get(mutant);
      if (!reaching.some((suspect) => open.has(suspect)) || showsNothing(verdict)) continue;
      if (verdict?.status !== 'Survived') {
        const { only } = (await (control ??= this.firstThatPasses(choices))) ?? {};
        const run = only && (await this.mutated(mutant, { only, record }));
        if (!run || isUnsure(run) || (run.end !== 'passed' && run.end !== 'failed')) continue;
        const isCleared = (suspect: Suspect): boolean =>
          run.failures.some((failure) => clears(failure, suspect, targets, only === own));
        for (const suspect of open) if (isCleared(suspect)) open.delete(suspect);
      }
      for (const suspect of reaching) tried.add(suspect);
    }
    // What a mutant has left outside the copy is for the unmutated tests to put right.
    if (control && this.#baseline.stateful) await this.firstThatPasses(choices.slice(-1));
    const found: Placebos = { tests: [], gaps: [] };
    for (const suspect of open) {
      const { file, name, line, flaw, isUncertain } = suspect;
      if (!tried.has(suspect)) found.gaps.push(`no mutant could be put to ${file} > ${name}`);
      else if (isUncertain)
        found.gaps.push(`${file} > ${name} was not seen to notice a mutant, and its checks cannot be read`);
      else found.tests.push({ file, name, line, reason: FLAWS[flaw] });
    }
    return found;
  }

  async firstThatPasses(
    choices: TestRef[][],
    plan: Partial<Plan> = {},
  ): Promise<{ only: TestRef[]; run: Run } | undefined> {
    for (const only of choices) {
      const run = await this.#run({ only, limits: patientLimits(this.#baseline.durationMs), ...plan });
      // A name may be another in every run.
      if (!isUnsure(run) && run.end === 'passed' && run.testCount !== 0) return { only, run };
    }
    return undefined;
  }

  mutated(mutant: Mutant, plan: Pick<Plan, 'only' | 'record'>): Promise<Run | Unsure> {
    const { survey, targets, overlay, startsClean } = this.#court;
    const site = survey.siteOf(mutant);
    const limits = quickLimits(this.#baseline.durationMs, false);
    const step = survey.steps(mutant).find(({ baseline }) => baseline === this.#baseline);
    if (step?.by === 'switch') return this.#run({ ...plan, limits, mutant: { site, reach: [site] } });
    const edited = new Map([...(startsClean ? PLAIN : overlay), ...editTogether(targets, [mutant])]);
    return this.#run({ ...plan, limits, mutant: { reach: [site] }, overlay: edited });
  }

  #run(plan: Partial<Plan> & Pick<Plan, 'limits'>): Promise<Run | Unsure> {
    const { overlay, startsClean, signal } = this.#court;
    const { group, setAside: skip } = this.#baseline;
    return this.#worker.run({ group, skip, bail: false, overlay: startsClean ? PLAIN : overlay, ...plan }, signal);
  }
}
