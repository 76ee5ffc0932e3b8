/** Turns mutants into verdicts: with the fast runner where it can be sure, and else with the reference runner. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import { isUnsure, type Overlay, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Suites } from '../core/runner.ts';
import { type Unmutated, warmBaselines } from './baseline.ts';
import { Crew } from './crew.ts';
import { type Case, Judge } from './judge.ts';
import { Reference } from './reference.ts';
import { Survey } from './survey.ts';
import { editTogether, overlayOf, type Targets } from './target.ts';

/** For fewer mutants than this, a worker costs more to start than it saves. */
const MUTANTS_PER_WORKER = 40;

export interface EngineOptions {
  suites: Suites;
  copies: Copies;
  targets: Targets;
  workers: number;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type OnVerdict = (mutant: Mutant, verdict: Verdict) => void;

export class Engine {
  /** Sentences for the reader of the report. */
  readonly notes: string[] = [];
  readonly #options: EngineOptions;
  readonly #overlay: Overlay;
  #fast: Crew | undefined;
  #reference: Reference | undefined;
  #survey: Survey | undefined;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.#overlay = overlayOf(options.targets);
  }

  /**
   * Runs the tests unmutated, and throws a `UserError` when they are red or none ran.
   * For the `detailed` test files it also learns what each single test runs.
   */
  async survey(detailed: ReadonlySet<string>): Promise<Survey> {
    const { suites, targets, signal, onProgress } = this.#options;
    const unmutated: Unmutated = { overlay: this.#overlay, detailed, signal };
    onProgress?.({ kind: 'stage', title: 'Running the tests unmutated' });
    const warm = isUnsure(suites.fast) ? suites.fast : await this.#surveyWarm(suites.fast, unmutated);
    if (!isUnsure(warm)) return (this.#survey = warm);

    await this.#dismissFast();
    this.notes.push(`Each mutant runs the whole test command, which is slow, because ${warm.unsure}.`);
    onProgress?.({ kind: 'stage', title: `Running the plain test command, because ${warm.unsure}` });
    const measured = await (await this.#openReference()).measure(this.#overlay);
    if (!measured.coverage) {
      this.notes.push('Coverage could not be measured, so mutants that no test reaches are listed as survivors.');
    }
    return (this.#survey = new Survey(targets, [measured]));
  }

  /** Call `survey` first. A verdict may be revised, so the last one for a mutant counts. */
  async judge(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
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

  /** Ends its processes. They start again when next needed. */
  async rest(): Promise<void> {
    await this.#fast?.rest();
  }

  async close(): Promise<void> {
    await this.#dismissFast();
    await this.#reference?.crew.close();
  }

  async #surveyWarm(suite: Suite, unmutated: Unmutated): Promise<Survey | Unsure> {
    const { copies, targets, workers, signal } = this.#options;
    const mutants = [...targets.values()].reduce((sum, { instrumented }) => sum + instrumented.placements.size, 0);
    const atFirst = Math.max(1, Math.ceil(mutants / MUTANTS_PER_WORKER));
    const crew = (this.#fast = new Crew({ suite, copies, overlay: this.#overlay, atFirst, atMost: workers, signal }));
    const closed = await crew.open();
    if (closed) return closed;
    const { baselines, unsure } = await warmBaselines(crew, unmutated);
    if (unsure !== undefined && baselines.length === 0) return { unsure };
    // Code that the set-up loads may also run in the teardown, and the only way to see that is to let it.
    const setupLoadsTargets = baselines.some(({ coverage }) => coverage?.inSetup.length);
    const inTeardown = setupLoadsTargets || unsure !== undefined ? await crew.rest() : [];
    if (unsure !== undefined) {
      const whole = await (await this.#openReference()).measure(this.#overlay);
      baselines.push({ ...whole, needsPlainSource: false, unsure });
    }
    return new Survey(targets, baselines, inTeardown);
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
      signal,
    };
    const judge = new Judge(crew, setting, { onVerdict, onUnsure });
    try {
      await judge.judge(cases);
    } finally {
      this.notes.push(...(crew.suite.notes ?? []));
      const { distrusted, setAside } = judge.examiner;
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
