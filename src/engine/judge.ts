/** Judges mutants with one crew: each goes to the groups that reach it, until one of them notices. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { isUnsure } from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import { inBatches, type Unconfirmed } from './batches.ts';
import { KILLS_PER_AUDIT } from './controls.ts';
import type { Crew } from './crew.ts';
import { Examiner, type Setting } from './examiner.ts';
import { Ordering } from './ordering.ts';
import type { Baseline, Step } from './survey.ts';

export interface Case {
  mutant: Mutant;
  /** Those still to be run. */
  steps: Step[];
  /** The verdict if none of them detects the mutant. */
  otherwise: Verdict;
  /** Why some step gave no answer, so that `otherwise` cannot stand. */
  doubt?: string;
}

export interface Listener {
  /** May be told of a mutant again, when a kill turns out to be unsafe. */
  onVerdict(mutant: Mutant, verdict: Verdict): void;
  onUnsure(mutant: Mutant, reason: string): void;
}

/** The kills that each group has made in one worker since it last passed there. */
type Unaudited = Map<Baseline, (Case & { process?: string })[]>;

export class Judge {
  readonly examiner: Examiner;
  readonly #crew: Crew;
  readonly #listener: Listener;
  readonly #ordering = new Ordering();
  readonly #unaudited = new Map<Worker, Unaudited>();
  /** Groups that have passed in a process where other runs came first. */
  readonly #seenWarm = new Set<Baseline>();
  /** Mutants whose kill could not be audited, since its process had gone. A second process is believed. */
  readonly #orphans = new Set<Mutant>();
  #later: Case[] = [];
  readonly #unconfirmed: Unconfirmed<Case>[] = [];

  constructor(crew: Crew, setting: Setting, listener: Listener) {
    this.#crew = crew;
    this.examiner = new Examiner(setting);
    this.#listener = listener;
  }

  /**
   * Edits wait until all switches are done, since going from one to the other has the source transformed again.
   * A case that `waits` goes only to a worker for which the others have nothing left.
   */
  async judge(cases: Case[], waits: (open: Case) => boolean = () => false): Promise<void> {
    const waiting = cases.filter(waits);
    this.#later = cases.filter((open) => !waits(open));
    for (let round = 0; [this.#later, this.#unconfirmed, waiting].some(({ length }) => length > 0); round++) {
      await this.#share(this.#later.splice(0), round === 0);
      const last = this.#later.length === 0 ? waiting.splice(0) : [];
      await this.#share([...inBatches(this.#unconfirmed.splice(0)), ...last], false);
    }
  }

  /** Each item is a case to hear, or a batch of survivors to confirm. */
  #share(items: (Case | Case[])[], onlySwitches: boolean): Promise<void> {
    return this.#crew.each(
      items,
      (worker, item) => (Array.isArray(item) ? this.#confirm(worker, item) : this.#hear(worker, item, onlySwitches)),
      (worker) => this.#audit(worker, () => true),
    );
  }

  /** Has the tests that do not reach these survivors run too, since they may see what the others left behind. */
  async #confirm(worker: Worker, batch: Case[]): Promise<void> {
    const [first] = batch as [Case];
    if (batch.length === 1) return this.#hear(worker, first, false);
    const mutants = batch.map(({ mutant }) => mutant);
    if (await this.examiner.passTogether(worker, mutants, first.steps[0]!.baseline)) {
      for (const open of batch) await this.#hear(worker, { ...open, steps: open.steps.slice(1) }, false);
      return;
    }
    await this.#confirm(worker, batch.slice(0, batch.length >> 1));
    await this.#confirm(worker, batch.slice(batch.length >> 1));
  }

  async #hear(worker: Worker, open: Case, onlySwitches: boolean): Promise<void> {
    const { mutant } = open;
    const steps = this.#ordering.sort(mutant, open.steps);
    const waiting: Step[] = [];
    let { otherwise, doubt } = open;
    for (const [at, step] of steps.entries()) {
      if (onlySwitches && step.by === 'edit') {
        waiting.push(step);
        continue;
      }
      const { baseline } = step;
      const finding = await this.examiner.examine(worker, mutant, step);
      if (isUnsure(finding)) {
        if (step.by === 'edit') doubt ??= finding.unsure;
        else waiting.push({ ...step, by: 'edit' });
      } else if (finding.kind === 'void') otherwise = otherwise.status === 'RuntimeError' ? otherwise : finding.verdict;
      else if (finding.kind === 'partial') {
        const left = [{ ...step, whole: true }, ...steps.slice(at + 1), ...waiting];
        this.#unconfirmed.push({
          item: { mutant, otherwise, doubt, steps: left },
          group: baseline,
          tests: finding.reachedBy,
        });
        return;
      } else if (finding.kind === 'passed') this.#clear(worker, baseline, finding.process);
      else if (finding.kind === 'detected') {
        this.#listener.onVerdict(mutant, finding.verdict);
        this.#ordering.noteKill(mutant, baseline);
        if (finding.proof === 'test') return;
        if (finding.proof === 'group') return this.#clear(worker, baseline, finding.process);
        const unaudited = this.#unauditedIn(worker);
        const reopened = {
          mutant,
          otherwise,
          doubt,
          steps: [...waiting, ...steps.slice(at)],
          process: finding.process,
        };
        unaudited.set(baseline, [...(unaudited.get(baseline) ?? []), reopened]);
        return this.#audit(worker, (group, kills) => kills >= (this.#seenWarm.has(group) ? KILLS_PER_AUDIT : 1));
      }
    }
    if (waiting.length > 0) this.#later.push({ mutant, otherwise, doubt, steps: waiting });
    else if (doubt === undefined) this.#listener.onVerdict(mutant, otherwise);
    else this.#listener.onUnsure(mutant, doubt);
  }

  /**
   * A kill that touched nothing outside is taken at once. That is safe only while runs leave nothing behind, which
   * the next run that passes shows. Where none comes by itself, one is made.
   */
  async #audit(worker: Worker, isDue: (baseline: Baseline, kills: number) => boolean): Promise<void> {
    for (const [baseline, kills] of this.#unauditedIn(worker)) {
      if (!isDue(baseline, kills.length)) continue;
      this.#clear(worker, baseline, await this.examiner.audit(worker, baseline));
    }
  }

  /** A pass vouches only for the kills of its own process. */
  #clear(worker: Worker, baseline: Baseline, passedIn: string | undefined): void {
    const unaudited = this.#unauditedIn(worker);
    const isDistrusted = this.examiner.controls.distrusted.has(baseline);
    this.#seenWarm.add(baseline);
    for (const { process, ...kill } of unaudited.get(baseline) ?? []) {
      if (!isDistrusted && (process === passedIn || this.#orphans.has(kill.mutant))) continue;
      this.#orphans.add(kill.mutant);
      const reason = isDistrusted
        ? 'the test that killed it also fails with no mutant'
        : 'its kill is yet to be confirmed';
      this.#listener.onVerdict(kill.mutant, { status: 'Pending', reason });
      this.#later.push(kill);
    }
    unaudited.delete(baseline);
  }

  #unauditedIn(worker: Worker): Unaudited {
    return once(this.#unaudited, worker, () => new Map());
  }
}
