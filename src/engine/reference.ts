/** The plain test command, once it has been seen to pass. */

import {
  isUnsure,
  PLAIN,
  UNLIMITED,
  type Overlay,
  type Plan,
  type Run,
  type SetAside,
  type TestRef,
  type Unsure,
} from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { Crew } from './crew.ts';
import { patientLimits } from './limits.ts';
import { noTestRan, redSuite } from './refusals.ts';
import { type Baseline, baselineOf, isIdle, withSitesOf } from './survey.ts';
import { adding, classify, includes, isWhole, testsOf } from './variation.ts';

/** Tests that fail to load can hide others that fail, and each run can show another that is flaky. */
const MOST_ROUNDS = 6;

/** What the fast runner has learnt: the tests that it has set aside, and those that always fail there. */
interface Foreknowledge {
  setAside: SetAside[];
  red: SetAside[];
}

export class Reference {
  readonly crew: Crew;
  readonly baseline: Baseline;
  readonly #skip: readonly TestRef[];
  readonly #signal: AbortSignal;

  /** Throws a `UserError` when the command runs no test, or when any but those to `skip` fail. */
  static async open(suites: Suites, copies: Copies, signal: AbortSignal, skip: TestRef[] = []): Promise<Reference> {
    const crew = await crewOf(suites, copies, signal);
    const run = await runUnmutated(crew, skip, suites.command, signal);
    if (run.end !== 'passed') throw redSuite(run, suites.command);
    return new Reference(crew, baselineOf(crew.groups[0]!, run), skip, signal);
  }

  /** Sets aside the tests that fail or vary. Throws a `UserError` when they always fail, and the rest cannot run. */
  static async admit(suites: Suites, copies: Copies, signal: AbortSignal, known: Foreknowledge): Promise<Reference> {
    const crew = await crewOf(suites, copies, signal);
    const group = crew.groups[0]!;
    let { setAside } = known;
    for (let round = 1; ; round++) {
      const skip = setAside;
      const rerun = (): Promise<Run> => runUnmutated(crew, skip, suites.command, signal);
      const run = await rerun();
      const settle = (hasTests: boolean): Reference =>
        new Reference(crew, { ...baselineOf(group, run, { setAside }), hasTests }, setAside, signal);
      if (run.end === 'passed') return settle(!isWhole(setAside, group));
      if (run.blocked.length > 0 || run.failures[0]?.kind === 'build') throw redSuite(run, suites.command);

      const failing = testsOf(run, group, 'failing');
      const isKnown = failing.every((test) => includes(known.red, test) || includes(skip, test));
      setAside = adding(skip, isKnown ? failing : await classify(run, group, rerun));
      if (setAside.length > skip.length && !isWhole(setAside, group) && round < MOST_ROUNDS) continue;
      if (!setAside.some(({ kind }) => kind === 'flaky')) throw redSuite(run, suites.command);
      return settle(false);
    }
  }

  private constructor(crew: Crew, baseline: Baseline, skip: readonly TestRef[], signal: AbortSignal) {
    this.crew = crew;
    this.baseline = { ...baseline, needsPlainSource: true };
    this.#skip = skip;
    this.#signal = signal;
  }

  /** Runs the command, patiently, with these edits on disk or with none. */
  run(edits?: Overlay): Promise<Run | Unsure> {
    return this.#run({ overlay: edits ?? PLAIN, mutant: edits && { reach: [] }, bail: true });
  }

  /** The baseline with its coverage, which stays unknown when the instrumented code does not pass. */
  async measure(instrumented: Overlay): Promise<Baseline> {
    const record = async (): Promise<Run> =>
      sure(await this.#run({ overlay: instrumented, record: 'coverage', bail: false }));
    let run = await record();
    // A flaky test may be to blame.
    if (run.end === 'failed') run = await record();
    const coverage = run.end === 'passed' ? run.coverage : undefined;
    return { ...this.baseline, coverage, ...(isIdle(this.baseline) && { reachedWithAll: withSitesOf(coverage) }) };
  }

  #run(plan: Omit<Plan, 'group' | 'limits'>): Promise<Run | Unsure> {
    return runWhole(
      this.crew,
      { ...plan, skip: this.#skip, limits: patientLimits(this.baseline.durationMs) },
      this.#signal,
    );
  }
}

async function crewOf({ reference }: Suites, copies: Copies, signal: AbortSignal): Promise<Crew> {
  const crew = new Crew({ suite: reference, copies, overlay: PLAIN, atFirst: 1, atMost: 1, signal });
  await crew.open();
  return crew;
}

async function runUnmutated(crew: Crew, skip: TestRef[], command: string, signal: AbortSignal): Promise<Run> {
  const run = sure(await runWhole(crew, { overlay: PLAIN, skip, bail: false, limits: UNLIMITED }, signal));
  if (run.testCount === 0) throw noTestRan(command);
  return run;
}

function sure(unmutated: Run | Unsure): Run {
  if (isUnsure(unmutated)) throw new Error(`The reference runner was unsure with no mutant: ${unmutated.unsure}`);
  return unmutated;
}

/** The reference runner has one worker and one group. */
async function runWhole(crew: Crew, plan: Omit<Plan, 'group'>, signal: AbortSignal): Promise<Run | Unsure> {
  const runs: (Run | Unsure)[] = [];
  await crew.each(crew.groups, async (worker, group) => {
    runs.push(await worker.run({ ...plan, group }, signal));
  });
  return runs[0]!;
}
