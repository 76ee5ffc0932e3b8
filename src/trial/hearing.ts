/** One proposed test, judged alone: whether it passes every time, what it runs, and what it kills. */

import type { Mutant } from '../core/mutant.ts';
import { type Failure, isUnsure, type Overlay, reachesOutside, type Run, type Unsure } from '../core/run.ts';
import { hiddenFileIn } from './blindfold.ts';
import { concernsProject } from './concern.ts';
import { faultInText, flawOf, leftoverIn, litterOf, readingIn } from './conduct.ts';
import { type Court, placementOf } from './court.ts';
import { OBJECTIONS } from './drafts/objections.ts';
import { isTitled } from './drafts/titles.ts';
import { type Evidence, evidenceOf } from './evidence.ts';
import type { Lane, Order } from './lane.ts';
import type { Outcome, Proposal, Ruling } from './proposal.ts';
import { commonTo } from './wording.ts';

/** Further runs for a test that has touched the clock, chance or another process. */
export const WARY_RUNS = 6;
export const VARIES = 'its result varies from run to run, or with the clock or chance';

export type Manner = Omit<Order, 'file' | 'text' | 'isWhole'>;

interface Observed {
  evidence: Evidence;
  run?: Run;
  isAlone: boolean;
  isPlain?: boolean;
}

/** For a round of runs, from 0. A witness is known to need neither the clock, nor chance, nor any text. */
export function mannerOf(round: number, isStrict: boolean): Manner {
  return !isStrict ? {} : round === 0 ? { isBlind: true } : { unsettles: round - 1 };
}

export class Hearing {
  readonly proposal: Proposal;
  /** Set once nothing can change it. */
  ruling: Ruling | undefined;
  /** How it has failed on the present code. */
  failure: Extract<Evidence, { message: string }> | undefined;
  /** Whether it fails with a mutant's edit on disk, for those that have been tried. */
  readonly kills = new Map<Mutant, boolean>();
  /** The same by a switch or among other tests, which only says what is worth trying. */
  readonly suspects = new Map<Mutant, boolean>();
  /** It has touched nothing that could vary. */
  isCalm = false;
  /** Whatever it read would have been seen. */
  isWatched = false;
  usualMs = 0;
  /** How many tests the plain command ran with it, where that was how it ran. */
  totalRun: number | undefined;
  readonly #court: Court;
  /** Absent when that is not known. */
  #coverage: Run['coverage'];
  readonly #failures: Failure[] = [];
  #concernsProject = true;
  /** Why it seems to check nothing. */
  #flaw: string | undefined;

  constructor(proposal: Proposal, court: Court) {
    this.proposal = proposal;
    this.#court = court;
  }

  rule(outcome: Outcome, reason: string, kills: Mutant[] = []): void {
    this.ruling = { proposal: this.proposal, outcome, reason, kills };
    if (outcome === 'finding') this.ruling.seen = { failures: this.#failures, coverage: this.#coverage };
  }

  /** For a test that is faulty in itself. */
  sendBack(fault: string): void {
    this.ruling = { proposal: this.proposal, outcome: 'broken', reason: fault, kills: [], isRepairable: true };
  }

  /** Its first run, on the present code. `usual` is the suite's own run, where there is one to compare with. */
  async admit(lane: Lane, usual: Run | undefined): Promise<void> {
    const fault = faultInText(this.proposal);
    if (fault) return this.sendBack(fault);
    if (this.#court.isStrict) this.#flaw = await flawOf(this.proposal, this.#court.root);
    const { evidence, run, isPlain } = await this.observe(lane, {});
    this.usualMs = run?.durationMs ?? 0;
    this.totalRun = run?.totalRun;
    if (evidence.kind === 'void') return this.rule('broken', evidence.message);
    if (evidence.kind === 'varies') return this.rule('flaky', VARIES);
    // A warm process may still hide the source, as it did from an earlier test.
    if (this.#isCaughtReading(evidence)) return;
    const lacksTotals = isPlain && run?.totalRun === undefined && usual?.totalRun !== undefined;
    if (lacksTotals && evidence.kind === 'passed') return this.rule('broken', 'it ends the test process');
    const litter = run && usual && litterOf(run, usual);
    if (litter && evidence.kind === 'passed') return this.rule('broken', litter);
    if (evidence.kind !== 'passed') this.failure = evidence;
    if (evidence.kind === 'failed') this.#failures.push(evidence.failure);
  }

  /** Learns what it runs, reads and leaves behind. */
  async survey(lane: Lane, instrumented: Overlay): Promise<void> {
    if (this.failure?.kind === 'faulty') return;
    const { evidence, run, isAlone } = await this.observe(lane, { sources: instrumented, record: 'tests' });
    const { proposal } = this;
    const reading = run && isAlone && readingIn(run, proposal, this.#court.targets);
    if (reading) return this.rule('broken', reading);
    if (evidence.kind === 'faulty' && run?.testCount === 0 && run.end === 'passed')
      return this.sendBack(evidence.message);
    this.#concernsProject = concernsProject(proposal, run);
    if (!run?.coverage || evidence.kind !== (this.failure?.kind ?? 'passed')) {
      if (!this.failure && evidence.kind === 'failed' && this.#court.bearsInstrumenting)
        await this.#objectTo(lane, { sources: instrumented }, 'probes are added to the source, which behaves the same');
      return;
    }
    const leftover = this.#court.isStrict && !this.failure && leftoverIn(run, proposal);
    if (leftover) return this.sendBack(leftover);
    const { switchable, onDisk, byTest } = run.coverage;
    this.isWatched = byTest !== undefined && !reachesOutside(run.contact);
    // The plain command does not see the clock or chance, but a witness is known not to depend on them.
    this.isCalm = run.contact === 'none' || (run.selfContained === true && !this.#court.isStrict);
    if (byTest || switchable.size + onDisk.length > 0) this.#coverage = run.coverage;
  }

  /** Rules on a test that has failed, unless it does so every time in a way that makes it a finding. */
  async confirmFailure(lane: Lane): Promise<void> {
    const failure = this.failure!;
    const isFinding = failure.kind === 'failed' && this.#concernsProject;
    // Without a fast runner, each run is one of the whole suite.
    const rounds = !isFinding || this.isCalm ? 0 : this.#coverage?.byTest ? WARY_RUNS : WARY_RUNS / 2;
    for (let round = 0; round <= rounds; round++) {
      // No finding may owe anything to what another test has left in a warm process.
      const { evidence } = await this.observe(
        lane,
        round === 0 ? { fresh: isFinding } : mannerOf(round, this.#court.isStrict),
      );
      if (evidence.kind !== failure.kind) return this.rule('flaky', VARIES);
      if (evidence.kind === 'failed') this.#failures.push(evidence.failure);
      if (round === 0) failure.message = commonTo(failure.message, evidence.message);
    }
    if (failure.kind === 'faulty') this.sendBack(failure.message);
    else if (!isFinding) this.sendBack(`it fails, but runs none of the project's code: ${failure.message}`);
  }

  /** Whether it passes under a harmless rewrite, and goes on passing. */
  async withstand(lane: Lane, rewritten: Overlay): Promise<void> {
    for (let round = 0; round <= (this.isCalm ? 0 : WARY_RUNS); round++) {
      const manner = { sources: rewritten, ...mannerOf(round, this.#court.isStrict) };
      const { evidence } = await this.observe(lane, manner);
      if (evidence.kind === 'passed') continue;
      if (round > 0) return this.rule('flaky', VARIES);
      if (this.#isCaughtReading(evidence)) return;
      return this.#objectTo(lane, manner, 'only the spacing of the source changes, or its text is hidden');
    }
  }

  /** Code that crashes fails any test that calls it, so one that seems to check nothing has to show otherwise. */
  isKill(evidence: Evidence): boolean {
    return evidence.kind === 'failed' && !(evidence.isCrash && this.#flaw !== undefined);
  }

  ruleTrivial(): void {
    const flaw = this.#flaw ?? (this.proposal.mocked && OBJECTIONS.mocks);
    this.rule('trivial', flaw === undefined ? 'it kills no mutant' : `it kills no mutant: ${flaw}`);
  }

  /** Where it is not known what the test runs, only its aims are worth a run. */
  reaches(mutant: Mutant): boolean {
    if (this.proposal.mocked?.includes(mutant)) return false;
    const { site, recompiles } = placementOf(this.#court.targets, mutant);
    const isAim = this.proposal.aims.includes(mutant);
    if (!this.#coverage || (isAim && recompiles !== undefined)) return isAim;
    return this.#coverage.switchable.has(site) || this.#coverage.onDisk.includes(site);
  }

  /** Whether the test itself runs a mutant's code, and not just the loading of its file, as far as that is known. */
  runs(mutant: Mutant): boolean {
    const { site } = placementOf(this.#court.targets, mutant);
    return this.#coverage?.byTest?.some(({ sites }) => sites.includes(site)) ?? true;
  }

  /** Whether, in a run among other tests, it runs all that it did alone. One of them may have left a mock in place. */
  runsAllIn({ coverage }: Run): boolean {
    const own = coverage?.byTest?.filter(({ name }) => isTitled(name, this.proposal.name)) ?? [];
    const sites = new Set(own.flatMap((test) => test.sites));
    return this.#coverage?.byTest?.every((test) => test.sites.every((site) => sites.has(site))) ?? true;
  }

  /** Whether switching a mutant on is, for this test, the same as making its edit. */
  feelsSwitch(mutant: Mutant): boolean {
    const { site, switchable, recompiles } = placementOf(this.#court.targets, mutant);
    if (!switchable || recompiles !== undefined) return false;
    return this.#coverage?.switchable.has(site) === true && !this.#coverage.onDisk.includes(site);
  }

  async observe(lane: Lane, manner: Manner): Promise<Observed> {
    const { file, text } = this.proposal;
    const { run, isAlone, isPlain } = await lane.run({ ...manner, file, text });
    return {
      evidence: evidenceOf(run, this.proposal, isAlone),
      run: isUnsure(run) ? undefined : run,
      isAlone,
      isPlain,
    };
  }

  /** From a run of this text of its file, which holds other tests too. */
  read(run: Run | Unsure, text: string): Evidence {
    return evidenceOf(run, { ...this.proposal, text }, false);
  }

  #isCaughtReading(evidence: Evidence): boolean {
    const read = evidence.kind === 'passed' ? undefined : hiddenFileIn(evidence.message);
    if (read !== undefined) this.rule('broken', `it reads the text of ${read}`);
    return read !== undefined;
  }

  /** It has failed once on sources that behave as the present ones do. Either it looks at them, or it varies. */
  async #objectTo(lane: Lane, manner: Manner, change: string): Promise<void> {
    for (let round = 0; round < (this.isCalm ? 1 : WARY_RUNS / 2); round++) {
      const isSteady = (await this.observe(lane, manner)).evidence.kind !== 'passed';
      if (!isSteady || (await this.observe(lane, {})).evidence.kind !== 'passed') return this.rule('flaky', VARIES);
    }
    this.rule('broken', `it fails when ${change}`);
  }
}
