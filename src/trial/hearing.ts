/** One proposed test, judged alone: whether it passes every time, what it runs, and what it kills. */

import { applyMutant, type Mutant } from '../core/mutant.ts';
import { isUnsure, type Overlay, type Run } from '../core/run.ts';
import type { Targets } from '../engine/target.ts';
import type { Bench, Order } from './bench.ts';
import { type Evidence, evidenceOf } from './evidence.ts';
import type { Outcome, Proposal, Ruling } from './proposal.ts';

/** Further runs for a test that has touched the clock, chance or another process, and for one that is to be called a finding. */
const WARY_RUNS = 6;
const USES_TESTBITE = /\b(?:from|import|require)[\s(]*['"]?_?testbite\b|__testbite|\bTESTBITE_(?!URL\b)/;

export class Hearing {
  proposal: Proposal;
  /** Set once nothing can change it. */
  ruling: Ruling | undefined;
  /** Whether it fails with a mutant's edit on disk, for those that have been tried. */
  readonly kills = new Map<Mutant, boolean>();
  /** The same by a switch, which only says what is worth trying. */
  readonly suspects = new Map<Mutant, boolean>();
  readonly #bench: Bench;
  readonly #targets: Targets;
  /** Absent when that is not known. */
  #sites: Set<number> | undefined;
  #usualMs = 0;
  #isCalm = false;

  constructor(proposal: Proposal, bench: Bench, targets: Targets) {
    this.proposal = proposal;
    this.#bench = bench;
    this.#targets = targets;
  }

  rule(outcome: Outcome, reason: string, kills: Mutant[] = []): void {
    this.ruling = { proposal: this.proposal, outcome, reason, kills };
  }

  /** Rules on a test that does not pass every time on the present code. */
  async admit(): Promise<void> {
    if (USES_TESTBITE.test(this.proposal.text)) return this.#repair('it depends on testbite');
    const { evidence: first } = await this.observe({});
    if (first.kind === 'void') return this.rule('broken', first.message);
    if (!(await this.#repeats(first, first.kind === 'failed' ? WARY_RUNS : 1))) return;
    if (first.kind === 'failed') this.rule('finding', `it fails on the present code: ${first.message}`);
    if (first.kind === 'faulty') this.#repair(first.message);
  }

  /** Learns which code it runs. Call it for every test in turn, so that the instrumented code is compiled once. */
  async survey(instrumented: Overlay): Promise<void> {
    const { evidence, run, isAlone } = await this.observe({ sources: instrumented, record: 'coverage' });
    if (evidence.kind !== 'passed' || !run?.coverage) return;
    this.#isCalm = run.contact === 'none' || run.selfContained === true;
    const { switchable, onDisk, inSetup, read } = run.coverage;
    const source = isAlone && read.find((file) => this.#targets.has(file));
    if (source) return this.rule('broken', `it reads the text of ${source}`);
    this.#sites = new Set([...switchable.keys(), ...onDisk, ...inSetup]);
  }

  async screen(mutant: Mutant, instrumented: Overlay): Promise<void> {
    const { site, switchable } = this.#placementOf(mutant);
    if (!switchable || !this.#sites?.has(site) || !(await this.#bench.canSwitch(this.proposal.file))) return;
    const order = { sources: instrumented, mutant: { site, reach: [site] }, usualMs: this.#usualMs };
    const { evidence, run } = await this.observe(order);
    if (run) this.suspects.set(mutant, evidence.kind === 'failed');
  }

  async withstand(rewritten: Overlay): Promise<void> {
    const { evidence } = await this.observe({ sources: rewritten });
    if (evidence.kind === 'passed') {
      await this.#repeats(evidence, this.#isCalm ? 0 : WARY_RUNS, rewritten);
      return;
    }
    const isSteady = (await this.observe({ sources: rewritten })).evidence.kind !== 'passed';
    if (isSteady && (await this.observe({})).evidence.kind === 'passed')
      this.rule('broken', `it fails when only the spacing of the source changes: ${evidence.message}`);
    else this.rule('flaky', `its result varies from run to run: ${evidence.message}`);
  }

  /** Where it is not known what the test runs, only its aims are worth a run. */
  reaches(mutant: Mutant): boolean {
    return this.#sites?.has(this.#placementOf(mutant).site) ?? this.proposal.aims.includes(mutant);
  }

  /** Twice, with the edit on disk. */
  async killsTwice(mutant: Mutant): Promise<boolean> {
    if (!this.kills.has(mutant)) this.kills.set(mutant, (await this.failsOn(mutant)) && (await this.failsOn(mutant)));
    return this.kills.get(mutant)!;
  }

  /** With the edit on disk. `company` is the file as it will be delivered. */
  async failsOn(mutant: Mutant, company?: string): Promise<boolean> {
    const sources = new Map([[mutant.file, applyMutant(this.#targets.get(mutant.file)!.source.text, mutant)]]);
    const isLikely = company !== undefined || this.proposal.aims.includes(mutant) || this.suspects.get(mutant);
    const order = { sources, mutant: { reach: [] }, usualMs: isLikely ? undefined : this.#usualMs };
    const fails = async (bail: boolean): Promise<boolean> =>
      (await this.observe({ ...order, bail }, company)).evidence.kind === 'failed';
    // In company it is mostly the first to fail, and each further failure takes time.
    return (company !== undefined && (await fails(true))) || fails(false);
  }

  async observe(
    order: Omit<Order, 'file' | 'text'>,
    company?: string,
  ): Promise<{ evidence: Evidence; run?: Run; isAlone: boolean }> {
    const { file, text } = this.proposal;
    const isWhole = company !== undefined;
    const { run, isAlone } = await this.#bench.run({ ...order, file, text: company ?? text, isWhole });
    return { evidence: this.read(run, isAlone && !isWhole), run: isUnsure(run) ? undefined : run, isAlone };
  }

  read(run: Parameters<typeof evidenceOf>[0], isAlone: boolean): Evidence {
    const mentions = (word: string): boolean =>
      [...this.#targets.values()].some(({ source }) => source.text.split(/[^\w$]+/).includes(word));
    return evidenceOf(run, this.proposal, isAlone, mentions);
  }

  /** Rules it flaky unless so many more runs end as one did. */
  async #repeats(first: Evidence, runs: number, sources?: Overlay): Promise<boolean> {
    for (let left = runs; left > 0; left--) {
      const { evidence, run } = await this.observe({ sources });
      this.#usualMs = run?.durationMs ?? 0;
      if (evidence.kind === first.kind) continue;
      const { message } = [first, evidence].find((one) => one.kind !== 'passed')!;
      this.rule('flaky', `its result varies from run to run: ${message}`);
      return false;
    }
    return true;
  }

  #repair(fault: string): void {
    this.ruling = { proposal: this.proposal, outcome: 'broken', reason: fault, kills: [], isRepairable: true };
  }

  #placementOf({ file, id }: Mutant): { site: number; switchable: boolean } {
    return this.#targets.get(file)!.instrumented.placements.get(id)!;
  }
}
