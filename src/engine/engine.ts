/** Turns mutants into verdicts: with the fast runner where it can be sure, and else with the reference runner. */

import type { Site } from '../core/language.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import { isAmong, isUnsure, type Overlay, type SetAside, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Suites } from '../core/runner.ts';
import { warmBaselines } from './baseline.ts';
import type { Controls, Spoilage } from './controls.ts';
import { Crew } from './crew.ts';
import { type Case, Judge } from './judge.ts';
import { Memory, type Remembering, type Surveyed } from './memory.ts';
import { asIsolated, sharingNotes, spoilageNote, verdictAfter } from './outside-state.ts';
import { Reference } from './reference.ts';
import { owesNothingTo, Sidelines } from './sidelines.ts';
import { type Baseline, isIdle, Survey } from './survey.ts';
import { editTogether, overlayOf, type Targets } from './target.ts';
import { Trails } from './trail.ts';
import { adding, includes } from './variation.ts';

/** For fewer mutants than this, a worker costs more to start than it saves. */
const MUTANTS_PER_WORKER = 40;

const LEFT_TO_SET_ASIDE: Verdict = { status: 'Pending', reason: 'only tests that are set aside reach it' };

export interface EngineOptions {
  suites: Suites;
  copies: Copies;
  targets: Targets;
  workers: number;
  /** The user vouches that what the tests use outside the copy is each worker's own, and starts clean. */
  isolated: boolean;
  signal: AbortSignal;
  /** Absent when the cache is off. */
  remembering?: Remembering;
  onProgress?: (progress: Progress) => void;
}

type OnVerdict = (mutant: Mutant, verdict: Verdict) => void;

export class Engine {
  /** Sentences for the reader of the report. */
  readonly notes: string[] = [];
  /** How many verdicts came from the cache. */
  recalled = 0;
  readonly #options: EngineOptions;
  readonly #memory: Memory | undefined;
  readonly #trails = new Trails();
  #detailed: ReadonlySet<string> = new Set();
  /** Baselines from the cache, whose tests have not run in this job. */
  #unproved: Baseline[] = [];
  readonly #proved = new WeakSet<Baseline>();
  #sawFlaky = false;
  readonly #sidelines = new Sidelines();
  /** What the present round of judging has found. */
  readonly #varied = new Map<Baseline, SetAside[]>();
  #spoiled: Spoilage | undefined;
  readonly #withdrawn = new Set<Mutant>();
  readonly #overlay: Overlay;
  #fast: Crew | undefined;
  #reference: Reference | undefined;
  #survey: Survey | undefined;

  constructor(options: EngineOptions) {
    const { suites, isolated } = options;
    const vouchedFor = (): Suites => ({
      ...suites,
      reference: asIsolated(suites.reference),
      fast: isUnsure(suites.fast) ? suites.fast : asIsolated(suites.fast),
    });
    this.#options = isolated ? { ...options, suites: vouchedFor() } : options;
    this.#overlay = overlayOf(options.targets);
    this.#memory = options.remembering && new Memory(options.remembering, options.targets);
  }

  /** The tests that fail or vary with no mutant. */
  get setAside(): SetAside[] {
    const baselines = [...(this.#survey?.baselines ?? []), ...(this.#reference ? [this.#reference.baseline] : [])];
    const tests = [...baselines.flatMap(({ setAside }) => setAside), ...this.#sidelines.tests];
    return [...tests, ...(this.#spoiled?.tests ?? [])].reduce<SetAside[]>(
      (all, test) => (includes(all, test) || (all.length > 0 && !test.file && !test.name) ? all : [...all, test]),
      [],
    );
  }

  /**
   * Runs the tests unmutated, and throws a `UserError` when none passes.
   * For the `detailed` test files it also learns what each single test runs.
   */
  async survey(detailed: ReadonlySet<string>): Promise<Survey> {
    this.#detailed = detailed;
    const recalled = this.#memory?.recallSurvey(detailed);
    if (!recalled?.isWhole) return this.#runUnmutated(recalled?.baselines ?? []);
    this.#unproved = recalled.baselines;
    return this.#adopt(recalled);
  }

  /** Call `survey` first. A verdict may be revised, so the last one for a mutant counts. */
  async judge(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const verdicts = new Map<Mutant, Verdict>();
    const tell: OnVerdict = (mutant, verdict) => {
      verdicts.set(mutant, verdict);
      onVerdict(mutant, verdict);
    };
    const recalled = new Set(
      mutants.filter((mutant) => {
        const verdict = this.#memory?.recall(mutant, this.#survey!);
        if (verdict) tell(mutant, verdict);
        return verdict;
      }),
    );
    let open = mutants.filter((mutant) => !recalled.has(mutant));
    while (open.length > 0) {
      await this.#proveGroupsOf(open);
      await this.#judgeAnew(open, tell);
      open = await this.#withdrawVerdicts(verdicts, tell);
      for (const mutant of open) recalled.delete(mutant);
    }
    this.recalled += recalled.size;
    for (const [mutant, verdict] of verdicts) {
      const trail = this.#trails.of(mutant);
      trail.volatile ||= this.#sawFlaky;
      if (!recalled.has(mutant)) this.#memory?.remember(mutant, verdict, trail, this.#survey!);
    }
  }

  /** Ends its processes. They start again when next needed. */
  async rest(): Promise<void> {
    await this.#fast?.rest();
  }

  async close(): Promise<void> {
    await this.#dismissFast();
    await this.#reference?.crew.close();
  }

  /** A group judges a mutant only after it has passed here and now. */
  async #proveGroupsOf(mutants: Mutant[]): Promise<void> {
    const survey = this.#survey!;
    const needed = new Set(mutants.flatMap((mutant) => survey.steps(mutant).map(({ baseline }) => baseline)));
    const unproved = this.#unproved.filter((baseline) => needed.has(baseline));
    if (this.#spoiled || (unproved.length === 0 && (this.#fast ?? this.#reference))) return;
    await this.#runUnmutated(survey.baselines.filter((baseline) => !unproved.includes(baseline)));
  }

  /** Sets aside the tests that have varied, and returns the mutants whose verdicts they may have had a part in. */
  async #withdrawVerdicts(verdicts: ReadonlyMap<Mutant, Verdict>, tell: OnVerdict): Promise<Mutant[]> {
    const survey = this.#survey!;
    const reference = this.#reference?.baseline;
    const fallen = this.#sidelines.takeIn(this.#varied, survey.baselines);
    const referenceFell = reference !== undefined && fallen.has(reference);
    this.#varied.clear();
    const { setAside } = this;
    const flaky = setAside.filter(({ kind }) => kind === 'flaky');
    const isDoubtful = ([mutant, verdict]: [Mutant, Verdict]): boolean => {
      // A kill from the cache may be that of a test which has only now been found out.
      if (verdict.status === 'Killed' && isAmong(verdict.failure, flaky) && !this.#withdrawn.has(mutant)) return true;
      if (fallen.size === 0 || owesNothingTo(verdict, setAside) || verdict.status === 'RuntimeError') return false;
      const byReference = !('judgedBy' in verdict) || verdict.judgedBy === this.#reference?.crew.suite.runner;
      return (referenceFell && byReference) || survey.steps(mutant).some(({ baseline }) => fallen.has(baseline));
    };
    const doubtful = [...verdicts].filter(isDoubtful).map(([mutant]) => mutant);
    for (const mutant of doubtful) {
      this.#withdrawn.add(mutant);
      tell(mutant, verdictAfter(this.#spoiled, mutant));
    }
    if (this.#spoiled) return [];
    if (fallen.size > 0) {
      await this.#fast?.rest();
      this.#reference = undefined;
      await this.#runUnmutated(survey.baselines.filter((baseline) => !fallen.has(baseline)));
    }
    return doubtful;
  }

  async #runUnmutated(known: Baseline[]): Promise<Survey> {
    const { suites, onProgress } = this.#options;
    onProgress?.({ kind: 'stage', title: 'Running the tests unmutated' });
    const warm = isUnsure(suites.fast) ? suites.fast : await this.#surveyWarm(suites.fast, known);
    const surveyed = isUnsure(warm) ? await this.#surveyPlain(warm) : warm;
    this.#unproved = surveyed.baselines.filter((one) => known.includes(one) && !this.#proved.has(one));
    for (const baseline of surveyed.baselines) if (!known.includes(baseline)) this.#proved.add(baseline);
    this.#memory?.rememberSurvey(surveyed, this.#detailed);
    return this.#adopt(surveyed);
  }

  #adopt({ baselines, inTeardown, notes }: Surveyed): Survey {
    this.notes.push(...notes, ...sharingNotes(baselines));
    return (this.#survey = new Survey(this.#options.targets, baselines, inTeardown));
  }

  async #surveyPlain({ unsure }: Unsure): Promise<Surveyed> {
    await this.#dismissFast();
    const notes = [`Each mutant runs the whole test command, which is slow, because ${unsure}.`];
    this.notes.push(...notes);
    this.#options.onProgress?.({ kind: 'stage', title: `Running the plain test command, because ${unsure}` });
    const measured = await (await this.#openReference()).measure(this.#overlay);
    if (!measured.coverage && !isIdle(measured))
      notes.push('Coverage could not be measured, so mutants that no test reaches are listed as survivors.');
    return { baselines: [measured], inTeardown: [], notes };
  }

  async #judgeAnew(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const survey = this.#survey!;
    if (!this.#fast) return this.#judgeByReference(await this.#settleUnreached(mutants, onVerdict), onVerdict);

    const { runner } = this.#fast.suite;
    const slow = new Map<Mutant, string>();
    const cases: Case[] = [];
    for (const mutant of mutants) {
      if (survey.runsInSetup(mutant)) slow.set(mutant, "the code runs in the test runner's config or global set-up");
      else cases.push({ mutant, steps: survey.steps(mutant), otherwise: this.#undetected(mutant, runner) });
    }
    await this.#judgeWith(this.#fast, survey, cases, onVerdict, (mutant, reason) => slow.set(mutant, reason));
    if (slow.size === 0) return;
    if (this.#spoiled) {
      for (const mutant of slow.keys()) onVerdict(mutant, verdictAfter(this.#spoiled, mutant));
      return;
    }

    // A global set-up that is still running may hold the port that the plain command needs.
    await this.#fast.rest();
    for (const reason of new Set(slow.values())) {
      const count = [...slow.values()].filter((other) => other === reason).length;
      this.notes.push(
        `${count} ${count === 1 ? 'mutant' : 'mutants'} ran the whole test command, which is slow, because ${reason}.`,
      );
    }
    await this.#judgeByReference([...slow.keys()], onVerdict);
  }

  async #surveyWarm(suite: Suite, known: Baseline[]): Promise<Surveyed | Unsure> {
    const { copies, targets, workers, signal } = this.#options;
    const mutants = [...targets.values()].reduce((sum, { instrumented }) => sum + instrumented.placements.size, 0);
    const atFirst = Math.max(1, Math.ceil(mutants / MUTANTS_PER_WORKER));
    const crew = (this.#fast ??= new Crew({ suite, copies, overlay: this.#overlay, atFirst, atMost: workers, signal }));
    const closed = await crew.open();
    if (closed) return closed;
    const unmutated = { overlay: this.#overlay, detailed: this.#detailed, sidelined: this.#sidelines.groups, signal };
    let warm = await warmBaselines(crew, { ...unmutated, known, confirmed: [] });
    const inTeardown: Site[] = [];
    if (warm.red.length > 0) {
      inTeardown.push(...(await crew.rest()));
      const flaky = warm.baselines.flatMap(({ setAside }) => setAside);
      const confirmed = (await this.#openReference(warm.red, flaky)).baseline.setAside;
      if (confirmed.length > 0) warm = await warmBaselines(crew, { ...unmutated, known: warm.baselines, confirmed });
    }
    const { baselines, unsure } = warm;
    if (unsure !== undefined && baselines.length === 0) return { unsure };
    // Code that the set-up loads may also run in the teardown, and the only way to see that is to let it.
    const setupLoadsTargets = baselines.some(({ coverage }) => coverage?.inSetup.length);
    if (setupLoadsTargets || unsure !== undefined) inTeardown.push(...(await crew.rest()));
    if (unsure !== undefined) {
      const whole = await (await this.#openReference()).measure(this.#overlay);
      baselines.push({ ...whole, needsPlainSource: false, unsure });
    }
    return { baselines, inTeardown, notes: [...(suite.notes ?? [])] };
  }

  async #dismissFast(): Promise<void> {
    await this.#fast?.close();
    this.#fast = undefined;
  }

  /** `red` are tests that always fail in the fast runner, and `flaky` those that it has just seen vary. */
  async #openReference(red: SetAside[] = [], flaky: SetAside[] = []): Promise<Reference> {
    const { suites, copies, signal } = this.#options;
    const known = this.#survey?.baselines.flatMap(({ setAside }) => setAside) ?? [];
    const setAside = adding([], [...known, ...this.#sidelines.tests, ...flaky]);
    this.#reference ??= await Reference.admit(suites, copies, signal, { setAside, red });
    return this.#reference;
  }

  async #judgeByReference(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    if (mutants.length === 0) return;
    const { crew, baseline } = await this.#openReference();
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
    const survey = this.#survey!;
    const unreached = mutants.filter((mutant) => !survey.runs(mutant));
    if (unreached.length === 0) return mutants;
    const reference = await this.#openReference();
    const edits = editTogether(this.#options.targets, unreached);
    if ((await reference.run(edits)).end !== 'passed') return mutants;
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
    const { targets, isolated, signal } = this.#options;
    const setting = {
      isolated,
      runner: crew.suite.runner,
      startsClean: crew.suite.startsClean ?? false,
      targets,
      overlay: this.#overlay,
      survey,
      trails: this.#trails,
      signal,
    };
    const judge = new Judge(crew, setting, { onVerdict, onUnsure });
    try {
      await judge.judge(cases);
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
    const survey = this.#survey!;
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
