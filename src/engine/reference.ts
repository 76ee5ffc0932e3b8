/** The plain test command, once it has been seen to pass. */

import { isUnsure, PLAIN, UNLIMITED, type Overlay, type Plan, type Run, type TestRef } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { Crew } from './crew.ts';
import { patientLimits } from './limits.ts';
import { noTestRan, redSuite } from './refusals.ts';
import { type Baseline, baselineOf } from './survey.ts';

export class Reference {
  readonly crew: Crew;
  readonly baseline: Baseline;
  readonly #signal: AbortSignal;

  /** Throws a `UserError` when the command is red, or runs no test. */
  static async open(
    { reference, command }: Suites,
    copies: Copies,
    signal: AbortSignal,
    skip: TestRef[] = [],
  ): Promise<Reference> {
    const crew = new Crew({ suite: reference, copies, overlay: PLAIN, atFirst: 1, atMost: 1, signal });
    await crew.open();
    const run = await runWhole(crew, { overlay: PLAIN, skip, bail: false, limits: UNLIMITED }, signal);
    if (run.testCount === 0) throw noTestRan(command);
    if (run.end !== 'passed') throw redSuite(run, command);
    return new Reference(crew, { ...baselineOf(crew.groups[0]!, run), needsPlainSource: true }, signal);
  }

  private constructor(crew: Crew, baseline: Baseline, signal: AbortSignal) {
    this.crew = crew;
    this.baseline = baseline;
    this.#signal = signal;
  }

  /** Runs the command, patiently, with these edits on disk or with none. */
  run(edits?: Overlay): Promise<Run> {
    return this.#run({ overlay: edits ?? PLAIN, mutant: edits && { reach: [] }, bail: true });
  }

  /** The baseline with its coverage, which stays unknown when the instrumented code does not pass. */
  async measure(instrumented: Overlay): Promise<Baseline> {
    const run = await this.#run({ overlay: instrumented, record: 'coverage', bail: false });
    return { ...this.baseline, coverage: run.end === 'passed' ? run.coverage : undefined };
  }

  #run(plan: Omit<Plan, 'group' | 'limits'>): Promise<Run> {
    return runWhole(this.crew, { ...plan, limits: patientLimits(this.baseline.durationMs) }, this.#signal);
  }
}

/** The reference runner has one worker and one group. */
async function runWhole(crew: Crew, plan: Omit<Plan, 'group'>, signal: AbortSignal): Promise<Run> {
  const runs: Run[] = [];
  await crew.each(crew.groups, async (worker, group) => {
    const run = await worker.run({ ...plan, group }, signal);
    if (isUnsure(run)) throw new Error(`The reference runner was unsure: ${run.unsure}`);
    runs.push(run);
  });
  return runs[0]!;
}
