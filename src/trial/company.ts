/** Holds the kept tests against each other, and against the rest of the suite. */

import type { Mutant } from '../core/mutant.ts';
import { type Overlay, PLAIN } from '../core/run.ts';
import { byFile, Cohort } from './cohort.ts';
import type { Contest, Kept } from './contest.ts';
import type { Court } from './court.ts';
import { firstToSpoil, namedBy } from './culprits.ts';
import type { Hearing } from './hearing.ts';
import type { Lane } from './lane.ts';
import type { Proposal } from './proposal.ts';
import { redWithoutNewTests } from './yardstick.ts';

/** The whole text of each file, with these tests in it. */
export type Assemble = (proposals: Proposal[]) => Overlay | Promise<Overlay>;

export class Company {
  readonly #court: Court;
  readonly #contest: Contest;
  readonly #assemble: Assemble;
  /** The texts of files that have passed, and for each mutant the test and the text with which it was last killed. */
  readonly #sound = new Set<string>();
  readonly #confirmed = new Map<Mutant, { hearing: Hearing; text: string }>();

  constructor(court: Court, contest: Contest, assemble: Assemble) {
    this.#court = court;
    this.#contest = contest;
    this.#assemble = assemble;
  }

  async filesOf(hearings: Hearing[]): Promise<Overlay> {
    return this.#court.plain.tidied(await this.#assemble(hearings.map(({ proposal }) => proposal)));
  }

  /** Whether these files can be delivered. Otherwise a test is ruled out, or loses a kill. */
  async holds(kept: Kept, files: Overlay): Promise<boolean> {
    const { bench, onProgress } = this.#court;
    const hearings = [...kept.keys()];
    const cohorts = byFile(hearings).map((own) => new Cohort(own, files.get(own[0]!.proposal.file)!));
    const spoiled: Cohort[] = [];
    await bench.each(cohorts, async (cohort, lane) => {
      if (!(await this.#passes(cohort, lane))) spoiled.push(cohort);
    });
    if (spoiled.length > 0) return false;
    onProgress?.({ kind: 'stage', title: 'Running the whole suite with the new tests' });
    return (await this.#holdsBeside(hearings, files)) && this.#stillKill(cohorts, kept);
  }

  async #passes(cohort: Cohort, lane: Lane): Promise<boolean> {
    const { members, text } = cohort;
    const key = `${members[0]!.proposal.file}\0${text}`;
    if (this.#sound.has(key)) return true;
    const run = await cohort.run(lane, {});
    const failing = cohort.failingIn(run) ?? members;
    if (failing.length === 0) return Boolean(this.#sound.add(key));
    const spoils = async (some: Hearing[]): Promise<boolean> => {
      const part = await Cohort.of(some, this.#assemble);
      return part.failingIn(await part.run(lane, {}))?.length !== 0;
    };
    // What fails them all, such as a load error, is the fault of one.
    for (const culprit of failing.length === members.length ? [await firstToSpoil(members, spoils)] : failing) {
      const evidence = culprit.read(run, text);
      const how = evidence.kind === 'passed' ? 'some of them fail, or do not run' : evidence.message;
      culprit.rule('broken', `it passes alone, but not among the other tests of its file: ${how}`);
    }
    return false;
  }

  /** Whether the plain command passes with them. Otherwise those to blame are ruled out. */
  async #holdsBeside(hearings: Hearing[], files: Overlay): Promise<boolean> {
    const { plain, earlier, yardstick } = this.#court;
    const first = await plain.objectionTo(files, earlier, yardstick);
    if (!first) return true;
    const named = namedBy(first, hearings, files);
    for (const [hearing, message] of named) {
      if (first.places?.length) hearing.sendBack(message);
      else hearing.rule('broken', message);
    }
    if (named.size > 0) return false;

    const control = await plain.objectionTo(PLAIN, earlier);
    if (control) throw redWithoutNewTests(control.message);
    let objection = first;
    const spoils = async (some: Hearing[]): Promise<boolean> => {
      const found = await plain.objectionTo(await this.filesOf(some), earlier, yardstick);
      objection = found ?? objection;
      return found !== undefined;
    };
    const culprit = await firstToSpoil(hearings, spoils);
    const { message, places, isOfConduct } = objection;
    if (places?.length) culprit.sendBack(message);
    else culprit.rule('broken', isOfConduct ? message : `the plain test command fails with it: ${message}`);
    return false;
  }

  /** Whether each kills, in the file that it shares, what it killed alone. Otherwise it loses that. */
  async #stillKill(cohorts: Cohort[], kept: Kept): Promise<boolean> {
    const claims = cohorts.flatMap((cohort) =>
      cohort.members.flatMap((hearing) => kept.get(hearing)!.map((mutant) => ({ cohort, hearing, mutant }))),
    );
    let holds = true;
    await this.#court.bench.each(claims, async ({ cohort, hearing, mutant }, lane) => {
      const { text } = cohort;
      const known = this.#confirmed.get(mutant);
      if (known?.hearing === hearing && known.text === text) return;
      const fails = async (bail: boolean): Promise<boolean> =>
        hearing.read(await cohort.run(lane, { ...this.#contest.onDisk(mutant), bail }), text).kind === 'failed';
      // It is mostly the first to fail, and each further failure takes time.
      if ((await fails(true)) || (await fails(false))) this.#confirmed.set(mutant, { hearing, text });
      else hearing.kills.set(mutant, (holds = false));
    });
    return holds;
  }
}
