/** Puts one mutant to one group of tests, and makes sure that a failure is the mutant's doing. */

import { Gate } from '../core/gate.ts';
import type { Mutant } from '../core/mutant.ts';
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
import { Alone, type RunAlone } from './alone.ts';
import { Controls } from './controls.ts';
import { type Finding, findingOf, type Proof } from './finding.ts';
import { patientLimits, quickLimits } from './limits.ts';
import { verdictAfter } from './outside-state.ts';
import type { Baseline, Step, Survey } from './survey.ts';
import { editTogether, type Targets } from './target.ts';
import type { Trails } from './trail.ts';
import { timeoutsIn } from './variation.ts';

/**
 * A failure that touched the clock or chance has to repeat, and to go away without the mutant. After this many in a
 * test file, the second is left to the judge's audit, which one unmutated run does for many kills.
 */
const CONTROLS_AT_ONCE = 8;

export interface Setting {
  runner: string;
  startsClean: boolean;
  /** What the tests use outside the copy is each worker's own. */
  isolated: boolean;
  targets: Targets;
  /** The instrumented sources. */
  overlay: Overlay;
  survey: Survey;
  trails: Trails;
  signal: AbortSignal;
}

export class Examiner {
  readonly controls: Controls;
  readonly #setting: Setting;
  readonly #outside = new Gate();
  readonly #alone = new Alone();
  /** Groups that need more memory than a quick run allows. */
  readonly #hungry = new Set<Baseline>();
  /** How many failures each test file has had looked into. */
  readonly #doubted = new Map<string, number>();
  /** By group and `sameAs`. */
  readonly #passed = new Set<string>();

  constructor(setting: Setting) {
    this.#setting = setting;
    this.controls = new Controls(
      (worker, baseline, how) =>
        this.#run(worker, { baseline, by: 'switch', tests: 0 }, patientLimits(baseline.durationMs), [], how),
      setting.startsClean,
    );
  }

  async examine(worker: Worker, mutant: Mutant, step: Step): Promise<Finding> {
    const { baseline, sameAs } = step;
    if (baseline.unsure) return { unsure: baseline.unsure };
    const key = sameAs && `${baseline.group.id} ${sameAs}`;
    if (key && this.#passed.has(key)) return { kind: 'known' };
    const finding = await this.#guarded(worker, baseline, () => this.#examine(worker, mutant, step));
    if (!finding) return { kind: 'void', verdict: verdictAfter(this.controls.spoiled, mutant) };
    if (key && !isUnsure(finding) && finding.kind === 'passed') this.#passed.add(key);
    return finding;
  }

  /** Whether the whole group passes with all of these edits made at once. */
  async passTogether(worker: Worker, mutants: Mutant[], baseline: Baseline): Promise<boolean> {
    // With several at once, there would be no telling which had spoiled the state.
    if (baseline.stateful) return false;
    const step: Step = { baseline, by: 'edit', tests: 0, whole: true };
    const quick = quickLimits(baseline.durationMs, this.#hungry.has(baseline));
    const run = await this.#guarded(worker, baseline, () =>
      this.#inTurn(baseline, baseline.contact, () => this.#run(worker, step, quick, mutants)),
    );
    return run !== undefined && !isUnsure(run) && run.end === 'passed' && run.blocked.length === 0;
  }

  /** Runs the group unmutated, to show that earlier runs have left nothing that fails it. Says in which process. */
  async audit(worker: Worker, baseline: Baseline): Promise<string | undefined> {
    const control = await this.#guarded(worker, baseline, () =>
      this.#inTurn(baseline, baseline.contact, () => this.controls.run(worker, baseline)),
    );
    return control && !isUnsure(control) ? control.process?.id : undefined;
  }

  /**
   * `undefined` when the group is halted, before or by the work. Work on state outside the copy has that state to
   * itself, and has unmutated runs before and after it, so that what it leaves there is never blamed on the next.
   */
  async #guarded<T>(worker: Worker, baseline: Baseline, work: () => Promise<T>): Promise<T | undefined> {
    const { controls } = this;
    const unlessHalted = async <R>(go: () => Promise<R>): Promise<R | undefined> => {
      const result = controls.isHalted(baseline) ? undefined : await go();
      return controls.isHalted(baseline) ? undefined : result;
    };
    if (!baseline.stateful) return unlessHalted(work);
    return this.#outside.pass(undefined, () =>
      unlessHalted(async () => {
        if (!controls.hasPassed(baseline)) await controls.run(worker, baseline);
        const result = await unlessHalted(work);
        if (controls.isDue(baseline) && !controls.isHalted(baseline)) await controls.run(worker, baseline);
        const sharing = this.#setting.survey.judges.filter(({ stateful, unsure }) => stateful && !unsure);
        await controls.runNeighbours(worker, sharing);
        return result;
      }),
    );
  }

  /** `undefined` when the group is halted. */
  async #examine(worker: Worker, mutant: Mutant, step: Step): Promise<Finding | undefined> {
    const { baseline } = step;
    const { runner: judgedBy, startsClean, survey } = this.#setting;
    const believe = (run: Run, proof: Proof): Finding =>
      findingOf(run, { judgedBy, proof, baseline, judges: survey.judges });
    const quick = quickLimits(baseline.durationMs, this.#hungry.has(baseline));
    const first = await this.#inTurn(baseline, baseline.contact, () => this.#run(worker, step, quick, [mutant]));
    if (isUnsure(first)) return first;
    const isTrusted = !this.controls.distrusted.has(baseline);
    // A deadline that was rung early, since nothing could happen any more, owes nothing to the speed of the code.
    const overran = timeoutsIn(first).some((ms) => first.durationMs >= ms);
    const isCertain = first.end === 'failed' && first.contact === 'none' && !overran && isTrusted;
    if (first.end === 'passed' || first.blocked.length > 0 || isCertain)
      return believe(first, startsClean || first.process?.isNew ? 'group' : 'none');

    const isOutside =
      reachesOutside(first.contact) ||
      baseline.contact === 'shared' ||
      (!startsClean && reachesOutside(baseline.contact));
    const triesAlone = !isOutside && isTrusted && mayBeChance(first) && this.#alone.suits(baseline, first);
    // With two ways to come back, a flaky failure would have two chances. So each asks for one repeat more.
    const needed = (): number => this.controls.repeatsFor(baseline) + Number(triesAlone);
    const runAlone: RunAlone = (test, isMutated) =>
      this.#run(worker, step, quick, isMutated ? [mutant] : [], { only: [test], isLean: true });
    if (triesAlone && (await this.#alone.bearsOut(baseline, first, needed(), runAlone))) return believe(first, 'test');

    return this.#inTurn(baseline, isOutside ? 'shared' : 'none', async () => {
      // With no route, an unmutated run takes in every file of the group.
      const file = `${baseline.group.id} ${first.route === undefined ? '' : first.failures[0]?.test?.file}`;
      const doubted = this.#doubted.get(file) ?? 0;
      this.#doubted.set(file, doubted + 1);
      const isDear = doubted >= CONTROLS_AT_ONCE && !this.controls.areCheap(baseline);
      const mayWait = !isOutside && first.end === 'failed' && isDear && isTrusted;
      let last = first;
      let wasByChance = mayBeChance(first);
      // A failure that first shows in the patient run has to come back as often as any other.
      const repeats = (): number => (wasByChance ? needed() + Number(!mayBeChance(first)) : 1);
      for (let repeat = 0; repeat < repeats() && last.end !== 'passed'; repeat++) {
        if (repeat === 0 ? !mayWait : baseline.stateful) {
          const control = await this.controls.run(worker, baseline, first.route);
          if (!control || isUnsure(control)) return control;
        }
        const again = await this.#repeat(worker, mutant, step, first);
        if (isUnsure(again)) return again;
        last = again;
        wasByChance ||= mayBeChance(again);
      }
      if (first.end === 'out-of-memory' && last.end !== 'out-of-memory') this.#hungry.add(baseline);
      if (wasByChance && last.end === 'passed' && (await this.controls.run(worker, baseline, first.route)))
        await this.controls.probe(worker, baseline);
      return believe(last, mayWait ? 'none' : 'group');
    });
  }

  /** Keeps runs apart that could disturb each other through ports, databases or files outside their copies. */
  #inTurn<T>(baseline: Baseline, contact: Contact, run: () => Promise<T>): Promise<T> {
    if (baseline.stateful || this.#setting.isolated || !reachesOutside(contact)) return run();
    return this.#outside.pass(contact === 'shared' ? undefined : this, run);
  }

  /** Switches slow code down, so whatever turns on time is decided by the plain edit where that can be made. */
  async #repeat(worker: Worker, mutant: Mutant, step: Step, first: Run): Promise<Run | Unsure> {
    const limits = patientLimits(step.baseline.durationMs);
    const wasSlow = first.end === 'timed-out' || timeoutsIn(first).length > 0;
    const edited =
      wasSlow && step.by === 'switch' ? await this.#run(worker, { ...step, by: 'edit' }, limits, [mutant]) : undefined;
    return edited && !isUnsure(edited) ? edited : this.#run(worker, step, limits, [mutant], { route: first.route });
  }

  async #run(
    worker: Worker,
    step: Step,
    limits: Limits,
    mutants: Mutant[],
    how: Pick<Plan, 'route' | 'fresh' | 'only' | 'isLean'> = {},
  ): Promise<Run | Unsure> {
    const { baseline, by, whole } = step;
    const { targets, overlay, survey, startsClean, trails, signal } = this.#setting;
    const base = baseline.needsPlainSource || startsClean ? PLAIN : overlay;
    const { group, setAside: skip } = baseline;
    const fresh = how.fresh ?? this.controls.distrusted.has(baseline);
    const plan: Plan = { group, overlay: base, skip, bail: true, limits, shortcut: !whole, ...how, fresh };
    const reach = mutants.map((mutant) => survey.siteOf(mutant));
    if (reach.length > 0 && by === 'switch') plan.mutant = { site: reach[0], reach };
    else if (reach.length > 0) {
      plan.mutant = { reach };
      plan.overlay = new Map([...base, ...editTogether(targets, mutants)]);
    }
    const run = await worker.run(plan, signal);
    for (const mutant of mutants) trails.note(mutant, baseline, run);
    if (!isUnsure(run)) this.controls.note(baseline, mutants, run, !how.only && !run.reachedBy);
    return run;
  }
}

function mayBeChance(run: Run): boolean {
  return run.end === 'failed' && run.contact !== 'none' && timeoutsIn(run).length === 0;
}
