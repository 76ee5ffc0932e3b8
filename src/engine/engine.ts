/** Turns mutants into verdicts: with the fast runner where it can be sure, and else with the reference runner. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Placebos } from '../core/placebo.ts';
import { isAmong, isUnsure, type SetAside } from '../core/run.ts';
import type { Controls, Spoilage } from './controls.ts';
import type { Crew } from './crew.ts';
import { type Case, Judge } from './judge.ts';
import { Memory, type Remembering } from './memory.ts';
import { asIsolated, spoilageNote, verdictAfter } from './outside-state.ts';
import { type Grounds, type Inquiry, searchPlacebos } from './placebos/search.ts';
import { owesNothingTo } from './sidelines.ts';
import { type Baseline, isIdle, Survey } from './survey.ts';
import { Surveyor, type SurveyorOptions } from './surveyor.ts';
import { editTogether } from './target.ts';
import { Trails } from './trail.ts';
import { includes } from './variation.ts';

const LEFT_TO_SET_ASIDE: Verdict = { status: 'Pending', reason: 'only tests that are set aside reach it' };

export interface EngineOptions extends SurveyorOptions {
  /** The user vouches that what the tests use outside the copy is each worker's own, and starts clean. */
  isolated: boolean;
  /** Absent when the cache is off. */
  remembering?: Remembering;
  /** These are outside the score, so a run that is cut short should have spent its time on the others. */
  lesser?: ReadonlySet<Mutant>;
}

type OnVerdict = (mutant: Mutant, verdict: Verdict) => void;

export class Engine {
  /** Sentences for the reader of the report. */
  readonly notes: string[] = [];
  /** How many verdicts came from the cache. */
  recalled = 0;
  readonly #options: EngineOptions;
  readonly #memory: Memory | undefined;
  readonly #surveyor: Surveyor;
  readonly #trails = new Trails();
  /** Those of every call of `judge`, and whom to tell when one is revised. */
  readonly #verdicts = new Map<Mutant, Verdict>();
  readonly #listeners = new Map<Mutant, OnVerdict>();
  #sawFlaky = false;
  /** What the present round of judging has found. */
  readonly #varied = new Map<Baseline, SetAside[]>();
  #spoiled: Spoilage | undefined;

  constructor(options: EngineOptions) {
    const { suites, isolated, remembering, targets } = options;
    this.#options = options;
    this.#memory = remembering && new Memory(remembering, targets);
    this.#surveyor = new Surveyor(
      { ...options, suites: isolated ? asIsolated(suites) : suites },
      this.#memory,
      this.notes,
    );
  }

  /** The tests that fail or vary with no mutant. The whole command is listed only where no single test is to blame. */
  get setAside(): SetAside[] {
    const distinct: SetAside[] = [];
    for (const test of this.#surveyor.setAside) {
      if (!includes(distinct, test) && (test.file || test.name || distinct.length === 0)) distinct.push(test);
    }
    return [...distinct, ...(this.#spoiled?.tests ?? [])];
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
        tell(mutant, verdictAfter(this.#spoiled, mutant));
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
        await this.#judgeAnew(open, tell);
      } finally {
        fallen = surveyor.sidelines.takeIn(this.#varied, survey.baselines);
        this.#varied.clear();
        open = withdraw(this.#restingOn(fallen));
      }
      if (this.#spoiled) break;
      if (fallen.size > 0) await surveyor.replace(fallen);
      // Any unmutated run may have shown up the test behind a kill. A runner that keeps using it gets no third try.
      const { setAside } = this;
      const suspect = [...verdicts].filter(([, verdict]) => isKillBy(verdict, setAside)).map(([mutant]) => mutant);
      open.push(...withdraw(suspect).filter((mutant) => !retried.has(mutant) && retried.add(mutant)));
    }
    for (const baseline of surveyor.survey.baselines)
      if (baseline.setAside.some(({ kind }) => kind === 'flaky')) this.#memory?.forget(baseline);
    if (this.#sawFlaky) return;
    for (const mutant of mutants)
      if (!recalled.has(mutant))
        this.#memory?.remember(mutant, verdicts.get(mutant)!, this.#trails.of(mutant), surveyor.survey);
  }

  /** Call `survey` first, and `judge` if it is to be called: known verdicts save runs. */
  async placebos(inquiry: Inquiry): Promise<Placebos> {
    if (this.#spoiled) return { tests: [], gaps: ['a mutant has spoiled what the tests share'] };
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

  async #judgeAnew(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const { survey, fast } = this.#surveyor;
    if (!fast) return this.#judgeByReference(await this.#settleUnreached(mutants, onVerdict), onVerdict);

    const { runner } = fast.suite;
    const slow = new Map<Mutant, string>();
    const cases: Case[] = [];
    for (const mutant of mutants) {
      if (survey.runsInSetup(mutant)) slow.set(mutant, "the code runs in the test runner's config or global set-up");
      else cases.push({ mutant, steps: survey.steps(mutant), otherwise: this.#undetected(mutant, runner) });
    }
    await this.#judgeWith(fast, survey, cases, onVerdict, (mutant, reason) => slow.set(mutant, reason));
    if (slow.size === 0) return;
    if (this.#spoiled) {
      for (const mutant of slow.keys()) onVerdict(mutant, verdictAfter(this.#spoiled, mutant));
      return;
    }

    // A global set-up that is still running may hold the port that the plain command needs.
    await fast.rest();
    for (const reason of new Set(slow.values())) {
      const count = [...slow.values()].filter((other) => other === reason).length;
      this.notes.push(
        `${count} ${count === 1 ? 'mutant' : 'mutants'} ran the whole test command, which is slow, because ${reason}.`,
      );
    }
    await this.#judgeByReference([...slow.keys()], onVerdict);
  }

  async #judgeByReference(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    if (mutants.length === 0) return;
    const { crew, baseline } = await this.#surveyor.reference();
    for (const mutant of mutants) this.#trails.of(mutant).volatile ||= baseline.volatile;
    if (isIdle(baseline)) {
      for (const mutant of mutants) onVerdict(mutant, LEFT_TO_SET_ASIDE);
      return;
    }
    const cases = mutants.map((mutant): Case => ({
      mutant,
      steps: [{ baseline, by: 'edit', tests: 0 }],
      otherwise: this.#undetected(mutant, crew.suite.runner),
    }));
    const survey = new Survey(this.#options.targets, [baseline]);
    await this.#judgeWith(crew, survey, cases, onVerdict, (mutant, reason) =>
      onVerdict(mutant, { status: 'RuntimeError', reason }),
    );
  }

  /**
   * A plain command may depend on code in ways that no site records, such as by reading it. So the mutants that
   * nothing runs are made all at once, and stand as uncovered only if that passes. Returns those still to be judged.
   */
  async #settleUnreached(mutants: Mutant[], onVerdict: OnVerdict): Promise<Mutant[]> {
    const { survey } = this.#surveyor;
    const unreached = mutants.filter((mutant) => !survey.runs(mutant));
    if (unreached.length === 0) return mutants;
    const reference = await this.#surveyor.reference();
    const edits = editTogether(this.#options.targets, unreached);
    const run = await reference.run(edits);
    if (isUnsure(run) || run.end !== 'passed') return mutants;
    for (const mutant of unreached) this.#trails.of(mutant).inputs = 'unknown';
    for (const mutant of unreached) onVerdict(mutant, this.#undetected(mutant, reference.crew.suite.runner));
    return mutants.filter((mutant) => survey.runs(mutant));
  }

  async #judgeWith(
    crew: Crew,
    survey: Survey,
    cases: Case[],
    onVerdict: OnVerdict,
    onUnsure: (mutant: Mutant, reason: string) => void,
  ): Promise<void> {
    const { targets, isolated, lesser, signal } = this.#options;
    const setting = {
      isolated,
      runner: crew.suite.runner,
      startsClean: crew.suite.startsClean ?? false,
      targets,
      overlay: this.#surveyor.overlay,
      survey,
      trails: this.#trails,
      signal,
    };
    const judge = new Judge(crew, setting, { onVerdict, onUnsure });
    // Such a suite confirms its survivors only once it has heard every case.
    const waits = ({ mutant }: Case): boolean => setting.startsClean && lesser?.has(mutant) === true;
    try {
      await judge.judge(cases, waits);
    } finally {
      this.notes.push(...(crew.suite.notes ?? []));
      this.#takeIn(judge.examiner.controls);
    }
  }

  #takeIn({ distrusted, varied, mended, spoiled }: Controls): void {
    const { targets } = this.#options;
    this.#sawFlaky ||= distrusted.size + varied.size > 0;
    this.#spoiled ??= spoiled;
    for (const [baseline, tests] of varied) this.#varied.set(baseline, tests);
    for (const spoilage of mended) this.notes.push(spoilageNote(spoilage, targets, true));
    if (spoiled) this.notes.push(spoilageNote(spoiled, targets, false));
    if (spoiled || mended.length > 0) return;
    for (const [baseline, failure] of distrusted) {
      if (varied.has(baseline)) continue;
      this.notes.push(
        `A test passed at first, later failed with no mutant, and got a new process for each run from then on: ${failure}`,
      );
    }
  }

  #undetected(mutant: Mutant, judgedBy: string): Verdict {
    const { survey } = this.#surveyor;
    if (survey.isBypassed(mutant)) {
      return {
        status: 'RuntimeError',
        reason: 'the tests load this file from your own folder, where testbite makes no edits',
      };
    }
    if (survey.isLeftToSetAside(mutant)) return LEFT_TO_SET_ASIDE;
    return { status: survey.runs(mutant) ? 'Survived' : 'NoCoverage', judgedBy };
  }
}

function isKillBy(verdict: Verdict, tests: SetAside[]): boolean {
  // A name with no file may be another test's too, which the runner has told apart.
  const known = tests.filter(({ file, kind }) => file !== '' || kind === 'flaky');
  return (
    verdict.status === 'Killed' &&
    isAmong(verdict.failure, verdict.failure.test ? known : known.filter(({ kind }) => kind === 'flaky'))
  );
}
