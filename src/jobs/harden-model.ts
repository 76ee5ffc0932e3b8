/** The modes `example` and `property` of `harden`: waves of requests, one for each function, each followed by a trial. */

import type { Mutant } from '../core/mutant.ts';
import { Correspondence, type Exchange } from '../harden/correspondence.ts';
import type { ModelMode } from '../harden/prompts.ts';
import type { Model, Quote, Request } from '../models/model.ts';
import type { Assemble } from '../trial/company.ts';
import { joined } from '../trial/drafts/index.ts';
import type { Proposal, Ruling } from '../trial/proposal.ts';
import { fromCwd } from './file-results.ts';
import { type Errand, errandsFor } from './harden-errands.ts';
import type { Limits } from './harden-options.ts';
import type { Seat, Sitting } from './sitting.ts';

interface Party extends Errand {
  correspondence: Correspondence;
}

export class Commission {
  readonly #sitting: Sitting;
  readonly #model: Model;
  readonly #modes: ModelMode[];
  readonly #limits: Limits;
  readonly #passedOver = new Map<Mutant, string>();
  #parties: Party[] = [];

  constructor(sitting: Sitting, model: Model, modes: ModelMode[], limits: Limits) {
    this.#sitting = sitting;
    this.#model = model;
    this.#modes = modes;
    this.#limits = limits;
  }

  get rulings(): Ruling[] {
    return this.#parties.flatMap(({ correspondence }) => correspondence.rulings);
  }

  get exchanges(): Exchange[] {
    const { project } = this.#sitting.setting;
    const all = this.#parties.flatMap(({ correspondence }) => correspondence.exchanges);
    return all.map((exchange) => ({ ...exchange, file: fromCwd(project, exchange.file) }));
  }

  /** For each mutant that was up for a model: why it is left, if it is. */
  get whyLeft(): Map<Mutant, string> {
    const asked = this.#parties.flatMap(({ unit, correspondence }) => {
      const why = this.#endOf(correspondence);
      return unit.mutants.flatMap((mutant) => (why === undefined ? [] : [[mutant, why] as const]));
    });
    return new Map([...this.#passedOver, ...asked]);
  }

  /** The first wave. Those after it depend on its answers. */
  async quote(): Promise<Quote[]> {
    await this.#gather();
    return this.#model.quote([...(await this.#nextWave()).values()]);
  }

  async carryOut(): Promise<void> {
    const { signal, onProgress } = this.#sitting.setting;
    await this.#gather();
    for (let wave = await this.#nextWave(); wave.size > 0; wave = await this.#nextWave()) {
      onProgress?.({
        kind: 'stage',
        title: `Asking the model (${wave.size} ${wave.size === 1 ? 'request' : 'requests'})`,
      });
      const replies = await this.#model.ask([...wave.values()]);
      const proposals = new Map<Party, Proposal[]>();
      for (const [at, party] of [...wave.keys()].entries())
        proposals.set(party, await party.correspondence.read(replies[at]!));
      signal.throwIfAborted();
      for (const seat of new Set([...wave.keys()].map((party) => party.seat))) await this.#try(seat, proposals);
      // The next requests depend on every answer of this wave.
      if (replies.some(({ outcome }) => outcome === 'waiting')) return;
    }
  }

  async #gather(): Promise<void> {
    const { maxFunctions, maxTestsPerFunction: mostTests, repairs, rounds } = this.#limits;
    const errands = await errandsFor(this.#sitting, {
      modes: this.#modes,
      maxFunctions,
      passOver: ({ mutants }, reason) => mutants.forEach((mutant) => this.#passedOver.set(mutant, reason)),
    });
    const allowance = { rounds: Array.from({ length: rounds }, () => this.#modes).flat(), repairs, mostTests };
    this.#parties = errands.map((errand) => ({
      ...errand,
      correspondence: new Correspondence(errand.unit.mutants, errand.desk, allowance),
    }));
  }

  async #nextWave(): Promise<Map<Party, Request>> {
    const { setting, killed } = this.#sitting;
    const wave = new Map<Party, Request>();
    for (const party of this.#parties) {
      const request = await party.correspondence.next(killed);
      if (request) wave.set(party, { ...request, testFile: fromCwd(setting.project, request.testFile!) });
    }
    return wave;
  }

  async #try(seat: Seat, all: Map<Party, Proposal[]>): Promise<void> {
    const own = [...all].filter(([party]) => party.seat === seat);
    const bases = new Map(
      own.flatMap(([{ desk }, proposals]) => proposals.map(({ file }) => [file, desk.textAt(file)] as const)),
    );
    const assemble: Assemble = async (kept) => {
      const files = new Map<string, string>();
      for (const [{ correspondence, desk }] of own) {
        const { file, text } = (await correspondence.fileWith(kept)) ?? {};
        if (file === undefined || text === undefined) continue;
        const base = files.get(file) ?? bases.get(file);
        const whole = base === undefined ? text : await joined(base, text, { file, interpreter: desk.interpreter });
        // Tests that are left out here kill nothing in company, and so lose their place.
        files.set(file, typeof whole === 'string' ? whole : base!);
      }
      return files;
    };
    await this.#sitting.try(seat, {
      proposals: own.flatMap(([, proposals]) => proposals),
      assemble,
      isByModel: true,
      bases,
      record: (ruling) => own.forEach(([{ correspondence }]) => correspondence.record(ruling)),
    });
  }

  #endOf({ exchanges, rulings, isFull }: Correspondence): string | undefined {
    const last = exchanges.at(-1);
    if (!last) return undefined;
    if (last.outcome === 'waiting') return "its request waits for the agent's answer";
    const isOver = rulings.some(({ reason }) => reason.startsWith('over --max-tests'));
    if (isFull || isOver) return `over --max-tests-per-function ${this.#limits.maxTestsPerFunction}`;
    if (last.outcome === 'no-test') return 'the model wrote no test for it';
    if (!['answered', 'repeated', 'cut-off'].includes(last.outcome)) return `${last.outcome}: ${last.reason}`;
    return `no test of the model's kills it, within --rounds ${this.#limits.rounds} and --repairs ${this.#limits.repairs}`;
  }
}
