/** The modes `example` and `property` of `harden`. */

import type { Mutant } from '../../core/mutant.ts';
import type { ModelMode } from '../../harden/prompts.ts';
import type { Model, Quote } from '../../models/model.ts';
import type { Secrets } from '../../secrets/index.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { errandsFor } from './errands.ts';
import type { Limits } from './options.ts';
import { HardenParty } from './party.ts';
import { seatedIn, type SeatedParty } from '../seated.ts';
import type { Sitting } from '../sitting.ts';
import { type Exchange, Waves } from '../waves.ts';

type Terms = Limits & { modes: ModelMode[]; secrets: Secrets };

/** Fills up as it goes, so that a job that is stopped still accounts for each proposal. */
export class Commission {
  readonly #sitting: Sitting;
  readonly #waves: Waves<SeatedParty>;
  readonly #terms: Terms;
  readonly #passedOver = new Map<Mutant, string>();
  #parties: HardenParty[] = [];

  constructor(sitting: Sitting, model: Model, terms: Terms) {
    this.#sitting = sitting;
    this.#waves = new Waves(seatedIn(sitting), model);
    this.#terms = terms;
  }

  get rulings(): Ruling[] {
    return this.#parties.flatMap(({ ledger }) => ledger.rulings);
  }

  get exchanges(): Exchange[] {
    return this.#parties.flatMap((party) => this.#waves.exchangesOf(party));
  }

  /** For each mutant that was up for a model: why it is left, if it is. */
  get whyLeft(): Map<Mutant, string> {
    const asked = this.#parties.flatMap((party) => {
      const last = this.#waves.exchangesOf(party).at(-1);
      return last ? party.unit.mutants.map((mutant) => [mutant, party.endAfter(last)] as const) : [];
    });
    return new Map([...this.#passedOver, ...asked]);
  }

  async quote(): Promise<Quote[]> {
    return this.#waves.quote(await this.#gather());
  }

  async carryOut(): Promise<void> {
    const parties = await this.#gather();
    // Before any model is paid.
    for (const seat of new Set(parties.map((party) => party.seat)))
      await (await this.#sitting.venueOf(seat)).requireGreenWhenStrict(this.#sitting.delivered);
    await this.#waves.carryOut(parties);
  }

  async #gather(): Promise<HardenParty[]> {
    const errands = await errandsFor(this.#sitting, {
      ...this.#terms,
      passOver: ({ mutants }, reason) => mutants.forEach((mutant) => this.#passedOver.set(mutant, reason)),
    });
    const terms = { ...this.#terms, killed: this.#sitting.killed, seen: new Map() };
    return (this.#parties = errands.map((errand) => new HardenParty(errand, terms)));
  }
}
