/** Finds, for each mutant, the first test that kills it. The work on one mutant owes nothing to that on another. */

import { applyMutant, type Mutant } from '../core/mutant.ts';
import { isUnsure, type Overlay, type Run, type Unsure } from '../core/run.ts';
import { overlayOf } from '../engine/target.ts';
import type { Cohort } from './cohort.ts';
import { type Court, placementOf } from './court.ts';
import type { Hearing, Manner } from './hearing.ts';
import type { Lane } from './lane.ts';
import { withQuoted } from './rewrite.ts';

/** The mutants that each test is kept for. */
export type Kept = Map<Hearing, Mutant[]>;

export class Contest {
  readonly #court: Court;
  readonly #cohorts: Map<Hearing, Cohort>;
  readonly #instrumented: Overlay;
  /** Those with which a run did not finish, though it was given time. */
  readonly #hanging = new Set<Mutant>();
  /** By test, the mutants that it has noticed while the source's text was the same as with no mutant. */
  readonly #bySwitch = new Map<Hearing, Set<Mutant>>();
  readonly #readers = new Set<Hearing>();

  /** `cohorts` has the tests that can be screened together with others. */
  constructor(court: Court, cohorts: Map<Hearing, Cohort>) {
    this.#court = court;
    this.#cohorts = cohorts;
    this.#instrumented = overlayOf(court.targets);
  }

  /** Of two tests that kill the same, the earlier is kept. It can be asked again with fewer tests. */
  async choose(hearings: Hearing[], showsProgress: boolean): Promise<Kept> {
    const { bench, missed, onProgress } = this.#court;
    const rivalsFor = (mutant: Mutant): Hearing[] =>
      hearings.filter((one) => one.reaches(mutant) && one.kills.get(mutant) !== false);
    const contested = missed.filter((mutant) => rivalsFor(mutant).length > 0);
    // Switches come first, while the instrumented source is in place.
    await bench.each(contested, async (mutant, lane) => {
      for (const rival of rivalsFor(mutant)) {
        const isSwitchable = await this.#canSwitch(rival, mutant, lane);
        if (!isSwitchable || (await this.#isSuspect(rival, mutant, lane, true))) break;
      }
    });

    const killers = new Map<Mutant, Hearing>();
    let done = 0;
    await bench.each(contested, async (mutant, lane) => {
      for (const rival of rivalsFor(mutant)) {
        if (!(await this.#isSuspect(rival, mutant, lane, false)) || !(await this.#proves(rival, mutant, lane)))
          continue;
        killers.set(mutant, rival);
        break;
      }
      const count = { done: ++done, total: contested.length, flagged: done - killers.size };
      if (showsProgress) onProgress?.({ kind: 'count', ...count });
    });

    const readers = hearings.filter((one) => this.#readers.has(one));
    for (const reader of readers) reader.rule('broken', 'it notices an edit only by the text of the source');
    if (readers.length > 0)
      return this.choose(
        hearings.filter(({ ruling }) => !ruling),
        false,
      );
    const kills = hearings.map((one) => [one, missed.filter((mutant) => killers.get(mutant) === one)] as const);
    return new Map(kills.filter(([, own]) => own.length > 0));
  }

  /** By the quickest way, which proves nothing. */
  async notices(hearing: Hearing, mutant: Mutant, lane: Lane): Promise<boolean> {
    const manner = this.#mannerFor(mutant, await this.#canSwitch(hearing, mutant, lane));
    return (await this.#fails(hearing, mutant, lane, manner)) === true;
  }

  onDisk(mutant: Mutant): Manner {
    return this.#mannerFor(mutant, false);
  }

  /** False only when a run has shown that it does not kill the mutant. */
  async #isSuspect(hearing: Hearing, mutant: Mutant, lane: Lane, bySwitch: boolean): Promise<boolean> {
    const known = hearing.kills.get(mutant) ?? hearing.suspects.get(mutant);
    if (known !== undefined) return known;
    const manner = this.#mannerFor(mutant, bySwitch);
    const cohort = this.#cohorts.get(hearing);
    const rivals = cohort?.members.filter((one) => !one.ruling && this.#cohorts.has(one) && one.reaches(mutant)) ?? [];
    if (cohort && rivals.length > 1 && !this.#hanging.has(mutant)) {
      const run = await this.#patiently(mutant, cohort.usualMs, (usualMs) => cohort.run(lane, { ...manner, usualMs }));
      // What fails them all, such as a load error or a hang, may come from any one.
      const isShared = cohort.failingIn(run)?.length === cohort.members.length;
      const passing = cohort.passingIn(run);
      for (const rival of rivals) {
        const evidence = rival.read(run, cohort.text);
        const isTold = evidence.kind === 'passed' ? passing.includes(rival) : evidence.kind === 'failed' || !isShared;
        if (isTold) this.#note(rival, mutant, rival.isKill(evidence), bySwitch);
      }
    }
    if (!hearing.suspects.has(mutant)) {
      // Each further test could take as long to give up on.
      if (this.#hanging.has(mutant) && !hearing.proposal.aims.includes(mutant)) return false;
      const fails = bySwitch ? await this.#fails(hearing, mutant, lane, manner) : undefined;
      if (fails !== undefined) this.#note(hearing, mutant, fails, true);
    }
    return hearing.suspects.get(mutant) ?? true;
  }

  #note(hearing: Hearing, mutant: Mutant, fails: boolean, bySwitch: boolean): void {
    if (bySwitch && !hearing.feelsSwitch(mutant)) return;
    hearing.suspects.set(mutant, fails);
    if (fails && bySwitch) this.#bySwitch.set(hearing, (this.#bySwitch.get(hearing) ?? new Set()).add(mutant));
  }

  /** Alone, with the edit on disk. The second such run is in the file that is delivered. */
  async #proves(hearing: Hearing, mutant: Mutant, lane: Lane): Promise<boolean> {
    if (hearing.kills.has(mutant)) return hearing.kills.get(mutant)!;
    const manner = this.onDisk(mutant);
    const fails = async (how: Manner): Promise<boolean> => (await this.#fails(hearing, mutant, lane, how)) === true;
    let kills = await fails(manner);
    const isByBehaviour = hearing.isWatched || this.#bySwitch.get(hearing)?.has(mutant);
    if (kills && this.#court.isStrict && !isByBehaviour) {
      // With the original text still there, a search for some piece of it passes.
      const { source } = this.#court.targets.get(mutant.file)!;
      const decoy = withQuoted({ ...source, text: manner.sources!.get(mutant.file)! }, [source.text]);
      kills = await fails({ ...manner, sources: new Map([[mutant.file, decoy]]) });
      if (!kills && (await fails(manner))) this.#readers.add(hearing);
    } else if (kills && !hearing.isCalm) kills = await fails(manner);
    hearing.kills.set(mutant, kills);
    return kills;
  }

  /** `undefined` when the runner cannot tell. */
  async #fails(hearing: Hearing, mutant: Mutant, lane: Lane, manner: Manner): Promise<boolean | undefined> {
    let fails = false;
    const run = await this.#patiently(mutant, hearing.usualMs, async (usualMs) => {
      const { evidence, run } = await hearing.observe(lane, { ...manner, usualMs });
      fails = hearing.isKill(evidence);
      return run ?? { unsure: '' };
    });
    return isUnsure(run) ? undefined : fails;
  }

  /** A short limit may be met on a busy machine, so the first run of a mutant that meets one is made again without. */
  async #patiently(
    mutant: Mutant,
    usualMs: number,
    run: (usualMs?: number) => Promise<Run | Unsure>,
  ): Promise<Run | Unsure> {
    const hasEnded = (made: Run | Unsure): boolean => isUnsure(made) || made.end === 'passed' || made.end === 'failed';
    let made = await run(usualMs);
    if (!isUnsure(made) && made.end === 'timed-out' && !this.#hanging.has(mutant)) made = await run();
    if (!hasEnded(made)) this.#hanging.add(mutant);
    return made;
  }

  async #canSwitch(hearing: Hearing, mutant: Mutant, lane: Lane): Promise<boolean> {
    return hearing.feelsSwitch(mutant) && lane.canSwitch(hearing.proposal.file);
  }

  #mannerFor(mutant: Mutant, bySwitch: boolean): Manner {
    const { site } = placementOf(this.#court.targets, mutant);
    if (bySwitch) return { sources: this.#instrumented, mutant: { site, reach: [site] } };
    const edited = applyMutant(this.#court.targets.get(mutant.file)!.source.text, mutant);
    return { sources: new Map([[mutant.file, edited]]), mutant: { reach: [] } };
  }
}
