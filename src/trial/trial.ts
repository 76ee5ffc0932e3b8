/** The one loop through which every proposed test passes, whoever wrote it. */

import type { Mutant } from '../core/mutant.ts';
import { type Overlay, PLAIN } from '../core/run.ts';
import { overlayOf } from '../engine/target.ts';
import { byFile, Cohort, withstandTogether } from './cohort.ts';
import { type Assemble, Company } from './company.ts';
import { Contest, type Kept } from './contest.ts';
import type { Court } from './court.ts';
import { Hearing } from './hearing.ts';
import type { Lane } from './lane.ts';
import { FAILS_NOW, type Proposal, type Ruling, untried } from './proposal.ts';
import { rewriteAll } from './rewrite.ts';

/** How many mutants that are killed already a test is put to, only to tell `redundant` from `trivial`. */
const MOST_SECOND_HAND = 12;
const TOLD_EVERY = 25;
export const NO_MUTANT = 'there is no mutant for it to face';

export class Trial {
  /** The whole text of each file with its delivered tests, as the plain command passed it. */
  files: Overlay = PLAIN;
  readonly #court: Court;
  readonly #assemble: Assemble;
  readonly #hearings: Hearing[];

  /** Of two tests that kill the same, the earlier is delivered. */
  constructor(court: Court, proposals: Proposal[], assemble: Assemble) {
    this.#court = court;
    this.#assemble = assemble;
    this.#hearings = proposals.map((proposal) => new Hearing(proposal, court));
  }

  /** One for each proposal, in the same order, also when `hold` was cut short. */
  get rulings(): Ruling[] {
    return this.#hearings.map(({ ruling, proposal }) => ruling ?? untried(proposal));
  }

  async hold(): Promise<void> {
    const { length } = this.#hearings;
    if (length === 0) return;
    this.#tell(`Trying ${length === 1 ? 'the proposed test' : `${length} proposed tests`}`);
    await this.#examine();
    const { unprovable } = this.#court;
    if (unprovable !== undefined) return this.#open.forEach((hearing) => hearing.rule('unproven', unprovable));
    const contest = new Contest(this.#court, await this.#steady());
    const company = new Company(this.#court, contest, this.#assemble);
    this.#tell('Putting mutants to those that pass');
    let kept = await contest.choose(this.#open, true);
    let files = await company.filesOf([...kept.keys()]);
    while (kept.size > 0 && !(await company.holds(kept, files))) {
      kept = await contest.choose(this.#open, false);
      files = await company.filesOf([...kept.keys()]);
    }

    const others = this.#open.filter((hearing) => !kept.has(hearing));
    await this.#court.bench.each(others, (hearing, lane) => this.#dismiss(hearing, kept, contest, lane));
    for (const [hearing, kills] of kept) {
      const count = kills.length === 1 ? 'a mutant' : `${kills.length} mutants`;
      hearing.rule('delivered', `it kills ${count} that the suite missed`, kills);
    }
    this.files = files;
  }

  get #open(): Hearing[] {
    return this.#hearings.filter(({ ruling }) => !ruling);
  }

  /** Goes by the state of the source, not by test, since a runner compiles the source anew at each change. */
  async #examine(): Promise<void> {
    const { bench, targets, yardstick, unprovable } = this.#court;
    const usual = await yardstick?.usual();
    const { length } = this.#hearings;
    let done = 0;
    await bench.each(this.#open, async (hearing, lane) => {
      await hearing.admit(lane, usual);
      if (++done % TOLD_EVERY === 0 && done < length) this.#tell(`Tried ${done} of ${length} proposed tests`);
    });
    const instrumented = overlayOf(targets);
    const telling = this.#open.filter(({ failure }) => failure || unprovable === undefined);
    await bench.each(telling, (hearing, lane) => hearing.survey(lane, instrumented));
    const failing = this.#open.filter(({ failure }) => failure);
    await bench.each(failing, (hearing, lane) => hearing.confirmFailure(lane));
    await bench.each(byFile(this.#open), (hearings, lane) => this.#ruleOnFindings(hearings, lane));
  }

  /** Rules out those that do not go on passing, and returns the ones that can be screened together with others. */
  async #steady(): Promise<Map<Hearing, Cohort>> {
    const { bench, targets, missed, isStrict } = this.#court;
    const instrumented = overlayOf(targets);
    const rewritten = await rewriteAll(targets, missed);
    const cohorts: Cohort[] = [];
    await bench.each(byFile(this.#open), async (hearings, lane) => {
      const cohort = await withstandTogether(hearings, { assemble: this.#assemble, rewritten, isStrict }, lane);
      if (cohort) cohorts.push(cohort);
    });
    const loners = this.#open.filter((hearing) => !cohorts.some(({ members }) => members.includes(hearing)));
    await bench.each(loners, (hearing, lane) => hearing.withstand(lane, rewritten));
    const represented = new Map<Hearing, Cohort>();
    await bench.each(cohorts, async (cohort, lane) => {
      for (const member of await cohort.represented(lane, instrumented)) represented.set(member, cohort);
    });
    return represented;
  }

  /** One that fails alone, and passes in the file as it was written, has found no fault in the code. */
  async #ruleOnFindings(hearings: Hearing[], lane: Lane): Promise<void> {
    const failing = hearings.filter(({ failure }) => failure);
    for (const hearing of failing) {
      const { message } = hearing.failure!;
      const earlier = hearings.slice(0, hearings.indexOf(hearing)).filter(({ failure }) => !failure);
      const cohort = earlier.length > 0 ? await Cohort.of([...earlier, hearing], this.#assemble) : undefined;
      if (cohort?.passingIn(await cohort.run(lane, {})).includes(hearing))
        hearing.rule('flaky', `it passes only after other tests of its file, and alone it fails: ${message}`);
      else hearing.rule('finding', FAILS_NOW + message);
    }
  }

  /** Rules on a test that passes, and kills nothing new. */
  async #dismiss(hearing: Hearing, kept: Kept, contest: Contest, lane: Lane): Promise<void> {
    const { missed, caught } = this.#court;
    if (missed.length + caught.length === 0) return hearing.rule('unproven', NO_MUTANT);
    const killers = new Map([...kept].flatMap(([killer, kills]) => kills.map((mutant) => [mutant, killer] as const)));
    const verdictOn = (mutant: Mutant): boolean | undefined =>
      hearing.kills.get(mutant) ?? hearing.suspects.get(mutant);
    const reached = [...killers.keys(), ...caught].filter((one) => hearing.reaches(one) && verdictOn(one) !== false);
    const rankOf = (mutant: Mutant): number =>
      verdictOn(mutant) ? 0 : hearing.proposal.aims.includes(mutant) ? 1 : hearing.runs(mutant) ? 2 : 3;
    for (const mutant of reached.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_SECOND_HAND)) {
      if (!(verdictOn(mutant) ?? (await contest.notices(hearing, mutant, lane)))) continue;
      const killer = killers.get(mutant)?.proposal.name;
      const unnamed = this.#court.earlier.size > 0 ? 'an earlier delivered test or the suite' : 'the suite';
      return hearing.rule('redundant', `${killer === undefined ? unnamed : `"${killer}"`} kills its mutant already`);
    }
    hearing.ruleTrivial();
  }

  #tell(title: string): void {
    this.#court.onProgress?.({ kind: 'stage', title });
  }
}
