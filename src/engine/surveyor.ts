/** Opens the runners of one suite, and learns from their unmutated runs which tests can judge what. */

import type { Site } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import { isUnsure, type Overlay, type SetAside, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Suites } from '../core/runner.ts';
import { warmBaselines } from './baseline.ts';
import { Crew } from './crew.ts';
import type { Memory, Surveyed } from './memory.ts';
import { sharingNotes } from './outside-state.ts';
import { Reference } from './reference.ts';
import { Sidelines } from './sidelines.ts';
import { type Baseline, isIdle, Survey } from './survey.ts';
import { overlayOf, type Targets } from './target.ts';
import { adding } from './variation.ts';

/** For fewer mutants than this, a worker costs more to start than it saves. */
const MUTANTS_PER_WORKER = 40;
/** Knowing that a test leaves the clock alone saves the repeats of its kills, which take about this long. */
const SCRUTINY_MS = { least: 500, perMutant: 25 };

export interface SurveyorOptions {
  suites: Suites;
  copies: Copies;
  targets: Targets;
  /** How many of their mutants are likely to be judged. Default: all. */
  expected?: number;
  workers: number;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export class Surveyor {
  /** Set once it has turned to the plain command for every mutant. */
  whySlow: string | undefined;
  /** The instrumented sources. */
  readonly overlay: Overlay;
  readonly sidelines = new Sidelines();
  /** The latest. Set by `begin`. */
  survey!: Survey;
  /** Absent while it is not needed, and where it cannot be used. */
  fast: Crew | undefined;
  readonly #options: SurveyorOptions;
  readonly #memory: Memory | undefined;
  readonly #notes: string[];
  #detailed: ReadonlySet<string> = new Set();
  /** Baselines from the cache, whose tests have not run in this job. */
  #unproved = new Set<Baseline>();
  #reference: Reference | undefined;

  /** It adds sentences for the reader to `notes`. */
  constructor(options: SurveyorOptions, memory: Memory | undefined, notes: string[]) {
    this.#options = options;
    this.#memory = memory;
    this.#notes = notes;
    this.overlay = overlayOf(options.targets);
  }

  get setAside(): SetAside[] {
    const baselines = [...(this.survey?.baselines ?? []), ...(this.#reference ? [this.#reference.baseline] : [])];
    return [...baselines.flatMap(({ setAside }) => setAside), ...this.sidelines.tests];
  }

  async begin(detailed: ReadonlySet<string>): Promise<void> {
    this.#detailed = detailed;
    const recalled = this.#memory?.recallSurvey(detailed);
    this.#unproved = new Set(recalled?.baselines);
    if (recalled?.isWhole) this.#adopt(recalled);
    else await this.#runUnmutated(recalled?.baselines ?? []);
  }

  /** A group judges a mutant only after it has passed here and now. */
  async proveGroupsOf(mutants: Mutant[]): Promise<void> {
    const steps = mutants.flatMap((mutant) => this.survey.steps(mutant));
    await this.proveGroups(new Set(steps.map(({ baseline }) => baseline.group.id)));
  }

  async proveGroups(ids: ReadonlySet<string>): Promise<void> {
    const known = this.survey.baselines.filter((one) => !ids.has(one.group.id) || !this.#unproved.has(one));
    if (known.length < this.survey.baselines.length || (!this.fast && !this.#reference))
      await this.#runUnmutated(known);
  }

  /** Runs these groups again, without the tests that have been sidelined since. */
  async replace(fallen: ReadonlySet<Baseline>): Promise<void> {
    await this.fast?.rest();
    await this.#reference?.crew.close();
    this.#reference = undefined;
    await this.#runUnmutated(this.survey.baselines.filter((baseline) => !fallen.has(baseline)));
  }

  /** `red` are tests that always fail in the fast runner, and `flaky` those that it has just seen vary. */
  async reference(red: SetAside[] = [], flaky: SetAside[] = []): Promise<Reference> {
    const { suites, copies, signal } = this.#options;
    const setAside = adding([], [...this.setAside, ...flaky]);
    return (this.#reference ??= await Reference.admit(suites, copies, signal, { setAside, red }));
  }

  async close(): Promise<void> {
    await this.#dismissFast();
    await this.#reference?.crew.close();
  }

  async #runUnmutated(known: Baseline[]): Promise<void> {
    const { suites, onProgress } = this.#options;
    onProgress?.({ kind: 'stage', title: 'Running the tests unmutated' });
    const warm = isUnsure(suites.fast) ? suites.fast : await this.#surveyWarm(suites.fast, known);
    const surveyed = isUnsure(warm) ? await this.#surveyPlain(warm) : warm;
    this.#memory?.rememberSurvey(surveyed, this.#detailed);
    this.#adopt(surveyed);
  }

  #adopt({ baselines, inTeardown, notes }: Surveyed): void {
    this.#notes.push(...notes, ...sharingNotes(baselines));
    this.survey = new Survey(this.#options.targets, baselines, inTeardown);
  }

  async #surveyPlain({ unsure }: Unsure): Promise<Surveyed> {
    this.whySlow = unsure;
    await this.#dismissFast();
    const notes = [`Each mutant runs the whole test command, which is slow, because ${unsure}.`];
    this.#notes.push(...notes);
    const title = `Running the plain test command, because ${unsure}`;
    this.#options.onProgress?.({ kind: 'stage', title, mayQuote: true });
    const measured = await (await this.reference()).measure(this.overlay);
    if (!measured.coverage && !isIdle(measured))
      notes.push('Coverage could not be measured, so mutants that no test reaches are listed as survivors.');
    return { baselines: [measured], inTeardown: [], notes };
  }

  async #surveyWarm(suite: Suite, known: Baseline[]): Promise<Surveyed | Unsure> {
    const { copies, targets, workers, signal } = this.#options;
    const { overlay } = this;
    const mutants = [...targets.values()].reduce((sum, { instrumented }) => sum + instrumented.placements.size, 0);
    const atFirst = Math.max(1, Math.ceil(mutants / MUTANTS_PER_WORKER));
    const crew = (this.fast ??= new Crew({ suite, copies, overlay, atFirst, atMost: workers, signal }));
    const closed = await crew.open();
    if (closed) return closed;

    const scrutinyMs = SCRUTINY_MS.least + SCRUTINY_MS.perMutant * (this.#options.expected ?? mutants);
    const unmutated = { overlay, detailed: this.#detailed, scrutinyMs, sidelined: this.sidelines.groups, signal };
    let warm = await warmBaselines(crew, { ...unmutated, known, confirmed: [] });
    const inTeardown: Site[] = [];
    if (warm.red.length > 0) {
      inTeardown.push(...(await crew.rest()));
      const flaky = [...warm.baselines, ...warm.sidelined.values()].flatMap(({ setAside }) => setAside);
      const confirmed = (await this.reference(warm.red, flaky)).baseline.setAside;
      const sidelined = new Map([...unmutated.sidelined, ...warm.sidelined]);
      if (confirmed.length > 0)
        warm = await warmBaselines(crew, { ...unmutated, sidelined, known: warm.baselines, confirmed });
    }
    const { baselines, unsure } = warm;
    if (unsure !== undefined && baselines.length === 0) return { unsure };
    // Code that the set-up loads may also run in the teardown, and the only way to see that is to let it.
    const setupLoadsTargets = baselines.some(({ coverage }) => coverage?.inSetup.length);
    if (setupLoadsTargets || unsure !== undefined) inTeardown.push(...(await crew.rest()));
    if (unsure !== undefined) {
      const whole = await (await this.reference()).measure(overlay);
      baselines.push({ ...whole, needsPlainSource: false, unsure });
    }
    return { baselines, inTeardown, notes: [...(suite.notes ?? [])] };
  }

  async #dismissFast(): Promise<void> {
    await this.fast?.close();
    this.fast = undefined;
  }
}
