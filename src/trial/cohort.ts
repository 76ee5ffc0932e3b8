/** Tests of one file that pass together, so that one run can speak for them all. */

import { isUnsure, type Overlay, type Run, type Unsure } from '../core/run.ts';
import type { Assemble } from './company.ts';
import { type Hearing, type Manner, mannerOf, VARIES, WARY_RUNS } from './hearing.ts';
import type { Lane } from './lane.ts';

export class Cohort {
  readonly members: Hearing[];
  readonly text: string;

  constructor(members: Hearing[], text: string) {
    this.members = members;
    this.text = text;
  }

  static async of(members: Hearing[], assemble: Assemble): Promise<Cohort> {
    const files = await assemble(members.map(({ proposal }) => proposal));
    return new Cohort(members, files.get(members[0]!.proposal.file)!);
  }

  get usualMs(): number {
    return this.members.reduce((ms, { usualMs }) => ms + usualMs, 0);
  }

  async run(lane: Lane, manner: Manner): Promise<Run | Unsure> {
    return (await lane.run({ ...manner, file: this.members[0]!.proposal.file, text: this.text, isWhole: true })).run;
  }

  /** Those for which a run of them all says what a run alone would. */
  async represented(lane: Lane, instrumented: Overlay): Promise<Hearing[]> {
    if (!this.members.some(({ isWatched }) => isWatched)) return this.members;
    const run = await this.run(lane, { sources: instrumented, record: 'tests' });
    return isUnsure(run) || run.end !== 'passed' ? [] : this.members.filter((member) => member.runsAllIn(run));
  }

  /** A runner may stop at the first failure, so a later test that is not named may not have run. */
  passingIn(run: Run | Unsure): Hearing[] {
    const failing = this.failingIn(run);
    if (!failing || isUnsure(run)) return [];
    const hasRunAll = failing.length === 0 || (run.testCount ?? 0) >= this.members.length;
    const ran = hasRunAll ? this.members : this.members.slice(0, this.members.indexOf(failing[0]!));
    return ran.filter((member) => !failing.includes(member));
  }

  /** `undefined` when some of the tests did not run, so that it does not say which pass. */
  failingIn(run: Run | Unsure): Hearing[] | undefined {
    const failing = this.members.filter((member) => member.read(run, this.text).kind !== 'passed');
    return failing.length === 0 && (isUnsure(run) || run.end !== 'passed' || this.#isShort(run)) ? undefined : failing;
  }

  #isShort({ testCount = Infinity, totalRun = Infinity }: Run): boolean {
    const { length } = this.members;
    const withOne = Math.min(...this.members.map((member) => member.totalRun ?? Infinity));
    return testCount < length || (totalRun < withOne + length - 1 && withOne !== Infinity);
  }
}

/** The tests of each file, in their order. */
export function byFile(hearings: Hearing[]): Hearing[][] {
  const files = new Set(hearings.map(({ proposal }) => proposal.file));
  return [...files].map((file) => hearings.filter(({ proposal }) => proposal.file === file));
}

/** Puts the tests of one file to a harmless rewrite, and to further runs. Those that pass as one need no run alone. */
export async function withstandTogether(
  hearings: Hearing[],
  { assemble, rewritten, isStrict }: { assemble: Assemble; rewritten: Overlay; isStrict: boolean },
  lane: Lane,
): Promise<Cohort | undefined> {
  let members = hearings;
  for (let round = 0; members.length > 1;) {
    const cohort = await Cohort.of(members, assemble);
    const rounds = members.every(({ isCalm }) => isCalm) ? 0 : WARY_RUNS;
    let failing: Hearing[] | undefined;
    do failing = cohort.failingIn(await cohort.run(lane, { sources: rewritten, ...mannerOf(round, isStrict) }));
    while (failing?.length === 0 && ++round <= rounds);
    if (failing?.length === 0) return cohort;
    if (!failing || failing.length === members.length) return undefined;
    // They have passed in this very company.
    if (round > 0) for (const member of failing) member.rule('flaky', VARIES);
    members = members.filter((member) => !failing.includes(member));
    round = 0;
  }
  return undefined;
}
