/** What `hunt` asks about one part of a running program: its tests, and then repairs for the faulty ones. */

import type { Identity } from '../../../apps/credentials.ts';
import { withoutCitations } from '../../../core/grid.ts';
import type { Front, OutsideMode, Surface } from '../../../hunt/outside/front.ts';
import { type Brief, repairPrompt, testPrompt } from '../../../hunt/outside/prompts.ts';
import { steady } from '../../../hunt/outside/steady.ts';
import { type Faults, Ledger, type Seen } from '../../../trial/ledger.ts';
import type { Ask, Exchange, Party } from '../../waves.ts';

export interface Terms {
  identities: Identity[];
  repairs: number;
  maxTestsPerUnit: number;
  seen: Seen;
}

export class OutsideParty implements Party {
  readonly mode: OutsideMode;
  readonly front: Front;
  readonly surface: Surface;
  readonly unit: Party['unit'];
  readonly ledger: Ledger;
  readonly testFile: string;
  readonly #terms: Terms;

  constructor(
    { mode, front, surface, testFile }: Pick<OutsideParty, 'mode' | 'front' | 'surface' | 'testFile'>,
    terms: Terms,
  ) {
    this.mode = mode;
    this.front = front;
    this.surface = surface;
    this.testFile = testFile;
    this.unit = { file: surface.file, name: surface.name, key: surface.name };
    this.ledger = new Ledger(terms.seen);
    this.#terms = terms;
  }

  async next(last: Exchange | undefined): Promise<Ask | undefined> {
    const { mode, front, surface, testFile } = this;
    const { identities, maxTestsPerUnit: mostTests, repairs } = this.#terms;
    const brief: Brief = { mode, front, surface, testFile, mostTests, identities: mode === 'cli' ? [] : identities };
    if (!last) return this.#ask(testPrompt(brief));
    const mends = await this.ledger.faults(repairs);
    if (!mends) return undefined;
    const faults = mends.rulings.map(({ proposal, reason }) => ({
      name: proposal.name,
      reason: steady(reason, testFile),
    }));
    const bare = faults.map(({ name }) => ({ name, reason: '' }));
    const basis = repairPrompt(brief, mends.code, bare);
    return { ...this.#ask(repairPrompt(brief, mends.code, faults), mends), basis };
  }

  #ask(prompt: string, mends?: Faults): Ask {
    const { mode, testFile, unit } = this;
    const { sample, interpreter } = this.front.dialect;
    const { maxTestsPerUnit: room } = this.#terms;
    const limit = `over --max-tests-per-unit ${room}`;
    const intake = { file: testFile, interpreter, subject: unit, sample, aims: [], room, limit, mends };
    return {
      mode,
      kind: mends ? 'repair' : 'test',
      testFile,
      prompt,
      read: (text, isCutOff) => this.ledger.take(text, isCutOff, { ...intake, tidy: withoutCitations }),
    };
  }
}
