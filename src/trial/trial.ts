/** The one loop through which every proposed test passes, whoever wrote it. */

import type { Mutant } from '../core/mutant.ts';
import type { Progress } from '../core/result.ts';
import { type Overlay, PLAIN } from '../core/run.ts';
import { overlayOf, type Targets } from '../engine/target.ts';
import type { Bench } from './bench.ts';
import { type Assemble, Company, type Kept } from './company.ts';
import { Hearing } from './hearing.ts';
import type { PlainCommand } from './plain-command.ts';
import type { Proposal, Ruling } from './proposal.ts';
import { rewriteHarmlessly } from './rewrite.ts';

/** How many mutants that are killed already a test is put to, only to tell `redundant` from `trivial`. */
const MOST_SECOND_HAND = 12;

export interface Court {
  bench: Bench;
  plain: PlainCommand;
  /** The files that earlier trials of the job delivered. */
  earlier: Overlay;
  targets: Targets;
  /** The mutants that the suite does not notice, and those that it kills. */
  missed: Mutant[];
  caught: Mutant[];
  onProgress?: (progress: Progress) => void;
  /** Ends its workers, once its trials are over. */
  close(): Promise<void>;
}

export class Trial {
  /** The whole text of each file with its delivered tests, as the plain command passed it. */
  files: Overlay = PLAIN;
  readonly #court: Court;
  readonly #company: Company;
  readonly #hearings: Hearing[];

  /** Of two tests that kill the same, the earlier is delivered. */
  constructor(court: Court, proposals: Proposal[], assemble: Assemble) {
    this.#court = court;
    this.#company = new Company(court.bench, court.plain, court.earlier, assemble);
    this.#hearings = proposals.map((proposal) => new Hearing(proposal, court.bench, court.targets));
  }

  /** One for each proposal, in the same order, also when `hold` was cut short. */
  get rulings(): Ruling[] {
    const reason = 'the run was stopped first';
    return this.#hearings.map(({ ruling, proposal }) => ruling ?? { proposal, outcome: 'unproven', reason, kills: [] });
  }

  async hold(): Promise<void> {
    this.#tell('Trying the proposed tests');
    await this.#examine();
    let kept: Kept;
    let files: Overlay;
    do {
      kept = await this.#choose();
      files = await this.#company.filesOf([...kept.keys()]);
    } while (kept.size > 0 && !(await this.#holds(kept, files)));

    for (const hearing of this.#open) if (!kept.has(hearing)) await this.#dismiss(hearing, kept);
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
    const { targets, missed } = this.#court;
    for (const hearing of this.#open) await hearing.admit();

    const instrumented = overlayOf(targets);
    const suspected = new Set<Mutant>();
    for (const hearing of this.#open) {
      await hearing.survey(instrumented);
      for (const mutant of hearing.ruling ? [] : missed) {
        if (!suspected.has(mutant) || hearing.proposal.aims.includes(mutant))
          await hearing.screen(mutant, instrumented);
        if (hearing.suspects.get(mutant)) suspected.add(mutant);
      }
    }

    const rewritten = new Map<string, string>();
    for (const [file, { source }] of targets) rewritten.set(file, await rewriteHarmlessly(source));
    for (const hearing of this.#open) await hearing.withstand(rewritten);
  }

  async #choose(): Promise<Kept> {
    const left = new Set(this.#court.missed);
    const kept: Kept = new Map();
    for (const hearing of this.#open) {
      const { aims } = hearing.proposal;
      const further = [...left].filter(
        (mutant) => !aims.includes(mutant) && hearing.reaches(mutant) && hearing.suspects.get(mutant) !== false,
      );
      const kills: Mutant[] = [];
      for (const mutant of [...aims.filter((aim) => left.has(aim)), ...further]) {
        if (await hearing.killsTwice(mutant)) kills.push(mutant);
      }
      for (const mutant of kills) left.delete(mutant);
      if (kills.length > 0) kept.set(hearing, kills);
    }
    return kept;
  }

  async #holds(kept: Kept, files: Overlay): Promise<boolean> {
    if (!(await this.#company.holdsTogether(kept, files))) return false;
    this.#tell('Running the whole suite with the new tests');
    return this.#company.holdsBeside([...kept.keys()], files);
  }

  /** Rules on a test that passes, and kills nothing new. */
  async #dismiss(hearing: Hearing, kept: Kept): Promise<void> {
    const { missed, caught } = this.#court;
    if (missed.length + caught.length === 0) return hearing.rule('unproven', 'there is no mutant for it to face');
    const killers = new Map([...kept].flatMap(([killer, kills]) => kills.map((mutant) => [mutant, killer] as const)));
    const known = [...killers.keys(), ...caught];
    const aimed = hearing.proposal.aims.filter((aim) => known.includes(aim));
    const others = known.filter((mutant) => hearing.reaches(mutant) && !aimed.includes(mutant));
    for (const mutant of [...aimed, ...others].slice(0, MOST_SECOND_HAND)) {
      if (!(hearing.suspects.get(mutant) ?? hearing.kills.get(mutant) ?? (await hearing.failsOn(mutant)))) continue;
      const killer = killers.get(mutant)?.proposal.name;
      return hearing.rule(
        'redundant',
        `${killer === undefined ? 'the suite' : `"${killer}"`} kills its mutant already`,
      );
    }
    hearing.rule('trivial', 'it kills no mutant');
  }

  #tell(title: string): void {
    this.#court.onProgress?.({ kind: 'stage', title });
  }
}
