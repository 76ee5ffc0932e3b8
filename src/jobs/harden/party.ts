/** What `harden` asks about one function: tests while mutants are left, and repairs for those that are faulty. */

import type { Mutant } from '../../core/mutant.ts';
import { type ModelMode, repairPrompt, testPrompt } from '../../harden/prompts.ts';
import type { Unit } from '../../harden/units.ts';
import { Ledger, type Seen } from '../../trial/ledger.ts';
import type { Desk, Errand } from './errands.ts';
import type { Limits } from './options.ts';
import type { Seat } from '../sitting.ts';
import { type Ask, type Exchange, hadText } from '../waves.ts';
import type { SeatedParty } from '../seated.ts';

export interface Terms extends Limits {
  modes: ModelMode[];
  /** It grows as the job goes. */
  killed: ReadonlySet<Mutant>;
  seen: Seen;
}

export class HardenParty implements SeatedParty {
  readonly unit: Unit;
  readonly seat: Seat;
  readonly ledger: Ledger;
  readonly #desk: Desk;
  readonly #terms: Terms;
  /** One request for each. */
  #rounds: ModelMode[];
  #mode: ModelMode | undefined;

  constructor({ unit, seat, desk }: Errand, terms: Terms) {
    this.unit = unit;
    this.seat = seat;
    this.ledger = new Ledger(terms.seen);
    this.#desk = desk;
    this.#terms = terms;
    this.#rounds = Array.from({ length: terms.rounds }, () => terms.modes).flat();
  }

  async next(last: Exchange | undefined): Promise<Ask | undefined> {
    const aims = this.unit.mutants.filter((mutant) => !this.#terms.killed.has(mutant));
    const room = this.#room;
    if (aims.length === 0 || room <= 0) return undefined;
    // It has said that this mode can do no more.
    if (last?.outcome === 'no-test' && last.kind === 'test')
      this.#rounds = this.#rounds.filter((mode) => mode !== last.mode);
    const mends = await this.ledger.faults(this.#terms.repairs);
    const mode = (this.#mode = mends ? this.#mode : this.#rounds.shift());
    if (mode === undefined) return undefined;

    const { briefFor, textAt, gapOf, interpreter } = this.#desk;
    const brief = briefFor(mode);
    const { testFile: file, dossier } = brief;
    const placing = { file, interpreter, subject: this.unit, sample: dossier.sample!.whole, existing: textAt(file) };
    return {
      mode,
      kind: mends ? 'repair' : 'test',
      testFile: file,
      prompt: mends ? repairPrompt(brief, mends) : testPrompt(brief, aims.map(gapOf), this.ledger.rulings, room),
      read: (text, isCutOff) => this.ledger.take(text, isCutOff, { ...placing, aims, room, limit: this.#limit, mends }),
    };
  }

  /** Why any of its mutants are left. */
  endAfter(last: Exchange): string {
    const { rounds, repairs } = this.#terms;
    if (last.outcome === 'waiting') return "its request waits for the agent's answer";
    if (!hadText(last)) return `${last.outcome}: ${last.reason}`;
    if (this.#room <= 0 || this.ledger.rulings.some(({ reason }) => reason === this.#limit)) return this.#limit;
    if (last.outcome === 'no-test') return 'the model wrote no test for it';
    return `no test of the model's kills it, within --rounds ${rounds} and --repairs ${repairs}`;
  }

  get #limit(): string {
    return `over --max-tests-per-function ${this.#terms.maxTestsPerFunction}`;
  }

  get #room(): number {
    const kept = this.ledger.rulings.filter(({ outcome }) => outcome === 'delivered' || outcome === 'finding');
    return this.#terms.maxTestsPerFunction - kept.length;
  }
}
