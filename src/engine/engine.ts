/** Turns mutants into verdicts: recalls those that it can, has the rest judged, and revises what a flaky test puts in doubt. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Placebos } from '../core/placebo.ts';
import type { SetAside } from '../core/run.ts';
import { Dispatcher, type DispatcherOptions, type OnVerdict } from './dispatcher.ts';
import { Memory, type Remembering } from './memory.ts';
import { asIsolated, verdictAfter } from './outside-state.ts';
import { type Grounds, type Inquiry, searchPlacebos } from './placebos/search.ts';
import { isKillBy, owesNothingTo } from './sidelines.ts';
import type { Baseline, Survey } from './survey.ts';
import { Surveyor, type SurveyorOptions } from './surveyor.ts';
import { includes } from './variation.ts';

export interface EngineOptions extends SurveyorOptions, DispatcherOptions {
  /** Absent when the cache is off. */
  remembering?: Remembering;
}

export class Engine {
  /** Sentences for the reader of the report. */
  readonly notes: string[] = [];
  /** How many verdicts came from the cache. */
  recalled = 0;
  readonly #options: EngineOptions;
  readonly #memory: Memory | undefined;
  readonly #surveyor: Surveyor;
  readonly #dispatcher: Dispatcher;
  /** Those of every call of `judge`, and whom to tell when one is revised. */
  readonly #verdicts = new Map<Mutant, Verdict>();
  readonly #listeners = new Map<Mutant, OnVerdict>();

  constructor(options: EngineOptions) {
    const { suites, isolated, remembering, targets } = options;
    this.#options = options;
    this.#memory = remembering && new Memory(remembering, targets);
    this.#surveyor = new Surveyor(
      { ...options, suites: isolated ? asIsolated(suites) : suites },
      this.#memory,
      this.notes,
    );
    this.#dispatcher = new Dispatcher(options, this.#surveyor, this.notes);
  }

  /** The tests that fail or vary with no mutant. The whole command is listed only where no single test is to blame. */
  get setAside(): SetAside[] {
    const distinct: SetAside[] = [];
    for (const test of this.#surveyor.setAside) {
      if (!includes(distinct, test) && (test.file || test.name || distinct.length === 0)) distinct.push(test);
    }
    return [...distinct, ...(this.#dispatcher.spoiled?.tests ?? [])];
  }

  /**
   * Runs the tests unmutated, and throws a `UserError` when none passes.
   * For the `detailed` test files it also learns what each single test runs.
   */
  async survey(detailed: ReadonlySet<string>): Promise<Survey> {
    await this.#surveyor.begin(detailed);
    return this.#surveyor.survey;
  }

  /** Call `survey` first. A verdict may be revised, so the last one for a mutant counts. */
  async judge(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const surveyor = this.#surveyor;
    const verdicts = this.#verdicts;
    for (const mutant of mutants) this.#listeners.set(mutant, onVerdict);
    const tell: OnVerdict = (mutant, verdict) => {
      verdicts.set(mutant, verdict);
      this.#listeners.get(mutant)!(mutant, verdict);
    };
    const recalled = new Set<Mutant>();
    for (const mutant of mutants) {
      const verdict = this.#memory?.recall(mutant, surveyor.survey);
      if (!verdict) continue;
      tell(mutant, verdict);
      recalled.add(mutant);
    }
    this.recalled += recalled.size;
    const withdraw = (doubtful: Mutant[]): Mutant[] => {
      for (const mutant of doubtful) {
        if (recalled.delete(mutant)) this.recalled--;
        tell(mutant, verdictAfter(this.#dispatcher.spoiled, mutant));
      }
      return doubtful;
    };

    let open = mutants.filter((mutant) => !recalled.has(mutant));
    const retried = new Set<Mutant>();
    while (open.length > 0) {
      await surveyor.proveGroupsOf(open);
      const { survey } = surveyor;
      let fallen: Set<Baseline>;
      try {
        await this.#dispatcher.judge(open, tell);
      } finally {
        fallen = surveyor.sidelines.takeIn(this.#dispatcher.varied, survey.baselines);
        this.#dispatcher.varied.clear();
        open = withdraw(this.#restingOn(fallen));
      }
      if (this.#dispatcher.spoiled) break;
      if (fallen.size > 0) await surveyor.replace(fallen);
      // Any unmutated run may have shown up the test behind a kill. A runner that keeps using it gets no third try.
      const { setAside } = this;
      const suspect = [...verdicts].filter(([, verdict]) => isKillBy(verdict, setAside)).map(([mutant]) => mutant);
      open.push(...withdraw(suspect).filter((mutant) => !retried.has(mutant) && retried.add(mutant)));
    }
    for (const baseline of surveyor.survey.baselines)
      if (baseline.setAside.some(({ kind }) => kind === 'flaky')) this.#memory?.forget(baseline);
    if (this.#dispatcher.sawFlaky) return;
    for (const mutant of mutants)
      if (!recalled.has(mutant))
        this.#memory?.remember(mutant, verdicts.get(mutant)!, this.#dispatcher.trails.of(mutant), surveyor.survey);
  }

  /** Call `survey` first, and `judge` if it is to be called: known verdicts save runs. */
  async placebos(inquiry: Inquiry): Promise<Placebos> {
    if (this.#dispatcher.spoiled) return { tests: [], gaps: ['a mutant has spoiled what the tests share'] };
    return searchPlacebos(this.grounds, inquiry);
  }

  /** For questions about single tests. Call `survey` first. */
  get grounds(): Grounds {
    return { ...this.#options, surveyor: this.#surveyor, memory: this.#memory };
  }

  /** Ends its processes. They start again when next needed. */
  async rest(): Promise<void> {
    await this.#surveyor.fast?.rest();
  }

  close(): Promise<void> {
    return this.#surveyor.close();
  }

  /** The mutants in whose verdicts a test that has varied in these groups may have had a part. */
  #restingOn(fallen: ReadonlySet<Baseline>): Mutant[] {
    if (fallen.size === 0) return [];
    const { survey, setAside, fast } = this.#surveyor;
    const referenceFell = [...fallen].some((baseline) => !survey.baselines.includes(baseline));
    const isDoubtful = ([mutant, verdict]: [Mutant, Verdict]): boolean => {
      if (verdict.status === 'RuntimeError' || owesNothingTo(verdict, setAside)) return false;
      const isByFast = 'judgedBy' in verdict && verdict.judgedBy === fast?.suite.runner;
      return (referenceFell && !isByFast) || survey.steps(mutant).some(({ baseline }) => fallen.has(baseline));
    };
    return [...this.#verdicts].filter(isDoubtful).map(([mutant]) => mutant);
  }
}
