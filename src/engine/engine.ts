/** Turns mutants into verdicts: with the fast runner where it can be sure, and else with the reference runner. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import { isUnsure, type Overlay, type SetAside, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Suites } from '../core/runner.ts';
import { warmBaselines } from './baseline.ts';
import { Crew } from './crew.ts';
import { type Case, Judge } from './judge.ts';
import { Memory, type Remembering, type Surveyed } from './memory.ts';
import { Reference } from './reference.ts';
import { type Baseline, Survey } from './survey.ts';
import { editTogether, overlayOf, type Targets } from './target.ts';
import { Trails } from './trail.ts';

/** For fewer mutants than this, a worker costs more to start than it saves. */
const MUTANTS_PER_WORKER = 40;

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
  readonly setAside: SetAside[] = [];
  /** How many verdicts came from the cache. */
  recalled = 0;
  readonly #options: EngineOptions;
  readonly #memory: Memory | undefined;
  readonly #trails = new Trails();
  #detailed: ReadonlySet<string> = new Set();
  /** Baselines from the cache, whose tests have not run in this job. */
  #unproved: Baseline[] = [];
  #sawFlaky = false;
  readonly #overlay: Overlay;
  #fast: Crew | undefined;
  #reference: Reference | undefined;
  #survey: Survey | undefined;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.#overlay = overlayOf(options.targets);
    this.#memory = options.remembering && new Memory(options.remembering, options.targets);
  }

  /**
   * Runs the tests unmutated, and throws a `UserError` when they are red or none ran.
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
    const open = mutants.filter((mutant) => {
      const verdict = this.#memory?.recall(mutant, this.#survey!);
      if (verdict) onVerdict(mutant, verdict);
      return !verdict;
    });
    this.recalled += mutants.length - open.length;
    if (open.length === 0) return;

    // A group judges a mutant only after it has passed here and now.
    const needed = new Set(open.flatMap((mutant) => this.#survey!.steps(mutant).map(({ baseline }) => baseline)));
    if (this.#unproved.some((baseline) => needed.has(baseline)) || (!this.#fast && !this.#reference)) {
      await this.#runUnmutated(
        this.#survey!.baselines.filter((one) => !needed.has(one) || !this.#unproved.includes(one)),
      );
    }
    const verdicts = new Map<Mutant, Verdict>();
    await this.#judgeAnew(open, (mutant, verdict) => {
      verdicts.set(mutant, verdict);
      onVerdict(mutant, verdict);
    });
    if (this.#sawFlaky) return;
    for (const [mutant, verdict] of verdicts)
      this.#memory?.remember(mutant, verdict, this.#trails.of(mutant), this.#survey!);
  }

  /** Ends its processes. They start again when next needed. */
  async rest(): Promise<void> {
    await this.#fast?.rest();
  }

  async close(): Promise<void> {
    await this.#dismissFast();
    await this.#reference?.crew.close();
  }

  async #runUnmutated(known: Baseline[]): Promise<Survey> {
    const { suites, onProgress } = this.#options;
    onProgress?.({ kind: 'stage', title: 'Running the tests unmutated' });
    const warm = isUnsure(suites.fast) ? suites.fast : await this.#surveyWarm(suites.fast, known);
    const surveyed = isUnsure(warm) ? await this.#surveyPlain(warm) : warm;
    this.#unproved = surveyed.baselines.filter((baseline) => known.includes(baseline));
    this.#memory?.rememberSurvey(surveyed, this.#detailed);
    return this.#adopt(surveyed);
  }

  #adopt({ baselines, inTeardown, notes }: Surveyed): Survey {
    this.notes.push(...notes);
    return (this.#survey = new Survey(this.#options.targets, baselines, inTeardown));
  }

  async #surveyPlain({ unsure }: Unsure): Promise<Surveyed> {
    await this.#dismissFast();
    const notes = [`Each mutant runs the whole test command, which is slow, because ${unsure}.`];
    this.notes.push(...notes);
    this.#options.onProgress?.({ kind: 'stage', title: `Running the plain test command, because ${unsure}` });
    const measured = await (await this.#openReference()).measure(this.#overlay);
    if (!measured.coverage)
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
    const { baselines, unsure } = await warmBaselines(crew, {
      overlay: this.#overlay,
      detailed: this.#detailed,
      known,
      signal,
    });
    if (unsure !== undefined && baselines.length === 0) return { unsure };
    // Code that the set-up loads may also run in the teardown, and the only way to see that is to let it.
    const setupLoadsTargets = baselines.some(({ coverage }) => coverage?.inSetup.length);
    const inTeardown = setupLoadsTargets || unsure !== undefined ? await crew.rest() : [];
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

  async #openReference(): Promise<Reference> {
    const { suites, copies, signal } = this.#options;
    this.#reference ??= await Reference.open(suites, copies, signal);
    return this.#reference;
  }

  async #judgeByReference(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    if (mutants.length === 0) return;
    const { crew, baseline } = await this.#openReference();
    for (const mutant of mutants) this.#trails.of(mutant).volatile ||= baseline.volatile;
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
    const { end } = await reference.run(editTogether(this.#options.targets, unreached));
    if (end !== 'passed') return mutants;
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
    const { targets, signal } = this.#options;
    const setting = {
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
      const { distrusted, setAside } = judge.examiner;
      this.#sawFlaky ||= distrusted.size > 0;
      for (const [baseline, failure] of distrusted) {
        const outcome = setAside.has(baseline) ? 'was set aside' : 'got a new process for each run from then on';
        this.notes.push(`A test passed at first, later failed with no mutant, and ${outcome}: ${failure}`);
      }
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
    return { status: survey.runs(mutant) ? 'Survived' : 'NoCoverage', judgedBy };
  }
}
