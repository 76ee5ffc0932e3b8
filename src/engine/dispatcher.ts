/** Has mutants judged once: by the fast runner where it can be sure, and else by the reference runner. */

import { groupBy } from '../core/group.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import { isUnsure, type SetAside } from '../core/run.ts';
import type { Controls, Spoilage } from './controls.ts';
import type { Crew } from './crew.ts';
import { type Case, Judge, type Listener } from './judge.ts';
import { spoilageNote, verdictAfter } from './outside-state.ts';
import { type Baseline, isIdle, Survey } from './survey.ts';
import type { Surveyor, SurveyorOptions } from './surveyor.ts';
import { editTogether } from './target.ts';
import { Trails } from './trail.ts';

const LEFT_TO_SET_ASIDE: Verdict = { status: 'Pending', reason: 'only tests that are set aside reach it' };

export interface DispatcherOptions extends Pick<SurveyorOptions, 'targets' | 'signal'> {
  /** The user vouches that what the tests use outside the copy is each worker's own, and starts clean. */
  isolated: boolean;
  /** These are outside the score, so a run that is cut short should have spent its time on the others. */
  lesser?: Pick<ReadonlySet<Mutant>, 'has'>;
}

export type OnVerdict = (mutant: Mutant, verdict: Verdict) => void;

export class Dispatcher {
  readonly trails = new Trails();
  /** The groups in which tests have varied, until the caller clears them. */
  readonly varied = new Map<Baseline, SetAside[]>();
  /** Whether any test has failed with no mutant. */
  sawFlaky = false;
  spoiled: Spoilage | undefined;
  readonly #options: DispatcherOptions;
  readonly #surveyor: Surveyor;
  readonly #notes: string[];

  /** It adds sentences for the reader to `notes`. */
  constructor(options: DispatcherOptions, surveyor: Surveyor, notes: string[]) {
    this.#options = options;
    this.#surveyor = surveyor;
    this.#notes = notes;
  }

  async judge(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const { survey, fast } = this.#surveyor;
    if (!fast) return this.#judgeByReference(await this.#settleUnreached(mutants, onVerdict), onVerdict);

    const { runner } = fast.suite;
    const slow = new Map<Mutant, string>();
    const cases: Case[] = [];
    for (const mutant of mutants) {
      if (survey.runsInSetup(mutant)) slow.set(mutant, "the code runs in the test runner's config or global set-up");
      else cases.push({ mutant, steps: survey.steps(mutant), otherwise: this.#undetected(mutant, runner) });
    }
    await this.#judgeWith(fast, survey, cases, { onVerdict, onUnsure: (mutant, reason) => slow.set(mutant, reason) });
    if (slow.size === 0) return;
    if (this.spoiled) {
      for (const mutant of slow.keys()) onVerdict(mutant, verdictAfter(this.spoiled, mutant));
      return;
    }

    // A global set-up that is still running may hold the port that the plain command needs.
    await fast.rest();
    for (const [reason, { length: count }] of groupBy([...slow.values()], (why) => why)) {
      this.#notes.push(
        `${count} ${count === 1 ? 'mutant' : 'mutants'} ran the whole test command, which is slow, because ${reason}.`,
      );
    }
    await this.#judgeByReference([...slow.keys()], onVerdict);
  }

  async #judgeByReference(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    if (mutants.length === 0) return;
    const { crew, baseline } = await this.#surveyor.reference();
    for (const mutant of mutants) this.trails.of(mutant).volatile ||= baseline.volatile;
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
    await this.#judgeWith(crew, survey, cases, {
      onVerdict,
      onUnsure: (mutant, reason) => onVerdict(mutant, { status: 'RuntimeError', reason }),
    });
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
    for (const mutant of unreached) {
      this.trails.of(mutant).inputs = 'unknown';
      onVerdict(mutant, this.#undetected(mutant, reference.crew.suite.runner));
    }
    return mutants.filter((mutant) => survey.runs(mutant));
  }

  async #judgeWith(crew: Crew, survey: Survey, cases: Case[], listener: Listener): Promise<void> {
    const { targets, isolated, lesser, signal } = this.#options;
    const setting = {
      isolated,
      runner: crew.suite.runner,
      startsClean: crew.suite.startsClean ?? false,
      targets,
      overlay: this.#surveyor.overlay,
      survey,
      trails: this.trails,
      signal,
    };
    const judge = new Judge(crew, setting, listener);
    // Such a suite confirms its survivors only once it has heard every case.
    const waits = ({ mutant }: Case): boolean => setting.startsClean && lesser?.has(mutant) === true;
    try {
      await judge.judge(cases, waits);
    } finally {
      this.#notes.push(...(crew.suite.notes ?? []));
      this.#takeIn(judge.examiner.controls);
    }
  }

  #takeIn({ distrusted, varied, mended, spoiled }: Controls): void {
    const { targets } = this.#options;
    this.sawFlaky ||= distrusted.size + varied.size > 0;
    this.spoiled ??= spoiled;
    for (const [baseline, tests] of varied) this.varied.set(baseline, tests);
    for (const spoilage of mended) this.#notes.push(spoilageNote(spoilage, targets, true));
    if (spoiled) this.#notes.push(spoilageNote(spoiled, targets, false));
    if (spoiled || mended.length > 0) return;
    for (const [baseline, failure] of distrusted) {
      if (varied.has(baseline)) continue;
      this.#notes.push(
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
