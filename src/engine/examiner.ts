/** Puts one mutant to one group of tests, and makes sure that a failure is the mutant's doing. */

import { Gate } from '../core/gate.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import {
  type Contact,
  isUnsure,
  PLAIN,
  reachesOutside,
  type Limits,
  type Overlay,
  type Plan,
  type Run,
  type Unsure,
} from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import { patientLimits, quickLimits } from './limits.ts';
import { describeFailure } from './refusals.ts';
import type { Baseline, Step, Survey } from './survey.ts';
import { editTogether, type Targets } from './target.ts';
import type { Trails } from './trail.ts';

/**
 * A failure that touched the clock or chance has to repeat, and to go away without the mutant. After this many in a
 * test file, the second is left to the judge's audit, which one unmutated run does for many kills.
 */
const CONTROLS_AT_ONCE = 8;

export type Finding =
  | { kind: 'passed'; process?: string }
  /** The tests that reach the mutant have passed, and the others are yet to run. */
  | { kind: 'partial'; reachedBy: number[] }
  /** The same run has passed before, so none was made. */
  | { kind: 'known' }
  /** `proved` when no earlier run can be to blame: there was none, or it went away without the mutant and came back. */
  | { kind: 'detected'; verdict: Verdict; proved: boolean; process?: string }
  /** This group cannot say. The verdict stands unless another group detects the mutant. */
  | { kind: 'void'; verdict: Verdict }
  | Unsure;

export interface Setting {
  runner: string;
  startsClean: boolean;
  targets: Targets;
  /** The instrumented sources. */
  overlay: Overlay;
  survey: Survey;
  trails: Trails;
  signal: AbortSignal;
}

export class Examiner {
  /** Groups that failed once with no mutant, and why. They get a new process for every run. */
  readonly distrusted = new Map<Baseline, string>();
  /** Those that failed again in one. They kill nothing more. */
  readonly setAside = new Set<Baseline>();
  readonly #setting: Setting;
  readonly #outside = new Gate();
  /** Groups that need more memory than a quick run allows. */
  readonly #hungry = new Set<Baseline>();
  readonly #controls = new Map<string, number>();
  /** By group and `sameAs`. */
  readonly #passed = new Set<string>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async examine(worker: Worker, mutant: Mutant, step: Step): Promise<Finding> {
    const key = step.sameAs && `${step.baseline.group.id} ${step.sameAs}`;
    if (key && this.#passed.has(key)) return { kind: 'known' };
    const finding = await this.#examine(worker, mutant, step);
    if (key && !isUnsure(finding) && finding.kind === 'passed') this.#passed.add(key);
    return finding;
  }

  async #examine(worker: Worker, mutant: Mutant, step: Step): Promise<Finding> {
    const { baseline } = step;
    if (baseline.unsure) return { unsure: baseline.unsure };
    if (this.setAside.has(baseline)) return this.#voidBySetAside(baseline);
    const quick = quickLimits(baseline.durationMs, this.#hungry.has(baseline));
    const first = await this.#inTurn(baseline.contact, () => this.#run(worker, step, quick, [mutant]));
    if (isUnsure(first)) return first;
    // A deadline that was rung early, since nothing could happen any more, owes nothing to the speed of the code.
    const overran = timeoutsIn(first).some((ms) => first.durationMs >= ms);
    const isCertain = first.end === 'failed' && first.contact === 'none' && !overran && !this.distrusted.has(baseline);
    if (first.end === 'passed' || first.blocked.length > 0 || isCertain)
      return this.#findingOf(first, baseline, this.#setting.startsClean || first.process?.isNew === true);

    const isOutside =
      reachesOutside(first.contact) ||
      baseline.contact === 'shared' ||
      (!this.#setting.startsClean && reachesOutside(baseline.contact));
    return this.#inTurn(isOutside ? 'shared' : 'none', async () => {
      const file = `${baseline.group.id} ${first.failures[0]?.test?.file}`;
      const controls = this.#controls.get(file) ?? 0;
      this.#controls.set(file, controls + 1);
      const mayWait =
        !isOutside && first.end === 'failed' && controls >= CONTROLS_AT_ONCE && !this.distrusted.has(baseline);
      if (!mayWait) {
        const control = await this.#control(worker, step, first.route);
        if (!control) return this.#voidBySetAside(baseline);
        if (isUnsure(control)) return control;
      }
      const second = await this.#repeat(worker, mutant, step, first);
      if (isUnsure(second)) return second;
      if (first.end === 'out-of-memory' && second.end !== 'out-of-memory') this.#hungry.add(baseline);
      return this.#findingOf(second, baseline, !mayWait);
    });
  }

  /** Whether the whole group passes with all of these edits made at once. */
  async passTogether(worker: Worker, mutants: Mutant[], baseline: Baseline): Promise<boolean> {
    const step: Step = { baseline, by: 'edit', tests: 0, whole: true };
    const quick = quickLimits(baseline.durationMs, this.#hungry.has(baseline));
    const run = await this.#inTurn(baseline.contact, () => this.#run(worker, step, quick, mutants));
    return !isUnsure(run) && run.end === 'passed' && run.blocked.length === 0;
  }

  /** Runs the group unmutated, to show that earlier runs have left nothing that fails it. Says in which process. */
  async audit(worker: Worker, baseline: Baseline): Promise<string | undefined> {
    const step: Step = { baseline, by: 'switch', tests: 0 };
    const control = await this.#inTurn(baseline.contact, () => this.#control(worker, step));
    return control && !isUnsure(control) ? control.process?.id : undefined;
  }

  /** Keeps runs apart that could disturb each other through ports, databases or files outside their copies. */
  #inTurn<T>(contact: Contact, run: () => Promise<T>): Promise<T> {
    if (!reachesOutside(contact)) return run();
    return this.#outside.pass(contact === 'shared' ? undefined : this, run);
  }

  /** The run in which the group passes with no mutant, in the worker's process or else in a new one. */
  async #control(worker: Worker, step: Step, route?: unknown): Promise<Run | Unsure | undefined> {
    const { baseline } = step;
    for (let attempt = 1; attempt <= 2; attempt++) {
      const run = await this.#run(worker, step, patientLimits(baseline.durationMs), [], route);
      if (isUnsure(run) || run.end === 'passed') return run;
      const [failure] = run.failures;
      this.distrusted.set(
        baseline,
        failure ? describeFailure(failure) : `${baseline.group.files[0] ?? 'The test command'}: it did not finish`,
      );
    }
    this.setAside.add(baseline);
    return undefined;
  }

  /** Switches slow code down, so whatever turns on time is decided by the plain edit where that can be made. */
  async #repeat(worker: Worker, mutant: Mutant, step: Step, first: Run): Promise<Run | Unsure> {
    const limits = patientLimits(step.baseline.durationMs);
    const wasSlow = first.end === 'timed-out' || timeoutsIn(first).length > 0;
    const edited =
      wasSlow && step.by === 'switch' ? await this.#run(worker, { ...step, by: 'edit' }, limits, [mutant]) : undefined;
    return edited && !isUnsure(edited) ? edited : this.#run(worker, step, limits, [mutant], first.route);
  }

  async #run(worker: Worker, step: Step, limits: Limits, mutants: Mutant[], route?: unknown): Promise<Run | Unsure> {
    const { baseline, by, whole } = step;
    const { targets, overlay, survey, startsClean, trails, signal } = this.#setting;
    const base = baseline.needsPlainSource || startsClean ? PLAIN : overlay;
    const fresh = this.distrusted.has(baseline);
    const plan: Plan = { group: baseline.group, overlay: base, bail: true, limits, fresh, shortcut: !whole, route };
    const reach = mutants.map((mutant) => survey.siteOf(mutant));
    if (reach.length > 0 && by === 'switch') plan.mutant = { site: reach[0], reach };
    else if (reach.length > 0) {
      plan.mutant = { reach };
      plan.overlay = new Map([...base, ...editTogether(targets, mutants)]);
    }
    const run = await worker.run(plan, signal);
    for (const mutant of mutants) trails.note(mutant, baseline, run);
    return run;
  }

  #findingOf(run: Run, baseline: Baseline, proved: boolean): Finding {
    const judgedBy = this.#setting.runner;
    const process = run.process?.id;
    const detected = (verdict: Verdict): Finding => ({ kind: 'detected', verdict, proved, process });
    if (run.blocked.length > 0) {
      const reason = `it tried to write outside the private copy, and was stopped: ${run.blocked[0]}`;
      return { kind: 'void', verdict: { status: 'RuntimeError', reason } };
    }
    switch (run.end) {
      case 'passed': {
        if (run.reachedBy) return { kind: 'partial', reachedBy: run.reachedBy };
        const others = this.#setting.survey.baselines.filter((other) => other !== baseline);
        const mayUse = ({ inputs }: Baseline, file: string): boolean =>
          !baseline.altered.has(file) || (inputs !== 'unknown' && inputs.includes(file));
        const lost = run.altered.find((file) => others.some((other) => mayUse(other, file)));
        return lost === undefined
          ? { kind: 'passed', process }
          : { unsure: `a mutant changes ${lost}, which other tests may read` };
      }
      case 'failed': {
        const failure = run.failures[0]!;
        if (failure.kind === 'build') return detected({ status: 'CompileError', judgedBy, reason: failure.message });
        return detected({ status: 'Killed', judgedBy, failure });
      }
      case 'stalled':
        return detected({
          status: 'Timeout',
          judgedBy,
          reason: 'the tests were stuck in a loop or a wait that nothing would end',
        });
      case 'timed-out':
        return detected({ status: 'Timeout', judgedBy, reason: 'the tests did not finish in time' });
      case 'out-of-memory':
        return detected({ status: 'Timeout', judgedBy, reason: 'the tests ran out of memory' });
    }
  }

  #voidBySetAside(baseline: Baseline): Finding {
    const reason = `a test that reaches it now fails with no mutant: ${this.distrusted.get(baseline)}`;
    return { kind: 'void', verdict: { status: 'Pending', reason } };
  }
}

/** The limits, in milliseconds, of the tests that its runner timed out. */
function timeoutsIn({ failures }: Run): number[] {
  const timeouts = failures.map(({ message }) => /(?:timed out (?:in|after)|timeout of) (\d+) ?ms/i.exec(message)?.[1]);
  return timeouts.filter((ms) => ms !== undefined).map(Number);
}
