/** Works with a model in waves: one request from each party, and then one trial of all the answers. */

import type { Lapse, Model, Quote, Reply, Request } from '../models/model.ts';
import type { Ledger, Taken } from '../trial/ledger.ts';
import type { Proposal } from '../trial/proposal.ts';
import type { Setting } from './courts.ts';
import { fromCwd } from './file-results.ts';

/** What became of one request. Its `file` is relative to the folder where the command ran. */
export interface Exchange extends Pick<Request, 'kind' | 'round'> {
  mode: string;
  file: string;
  name: string;
  outcome: 'answered' | 'cut-off' | 'no-test' | 'repeated' | 'waiting' | Lapse;
  reason?: string;
}

/** Its paths are from the project's root. */
export interface Ask extends Omit<Request, 'target' | 'round'> {
  mode: string;
  read(text: string, isCutOff: boolean): Promise<Taken>;
}

/** The one who asks about a function, or about a part of a running program. */
export interface Party {
  /** Its `key` tells it from every other of its file. */
  unit: { file: string; name: string; key: string };
  ledger: Ledger;
  /** Nothing once there is no more to ask. `last` is what became of the request before. */
  next(last: Exchange | undefined): Promise<Ask | undefined>;
}

export interface Tribunal<One extends Party> {
  setting: Pick<Setting, 'project' | 'signal' | 'onProgress'>;
  /** Tries the proposals of one wave, and records each ruling in its party's ledger. */
  hold(proposals: Map<One, Proposal[]>): Promise<void>;
}

interface Call<One extends Party> {
  party: One;
  ask: Ask;
  request: Request;
}

export class Waves<One extends Party> {
  readonly #tribunal: Tribunal<One>;
  readonly #model: Model;
  readonly #exchanges = new Map<Party, Exchange[]>();

  constructor(tribunal: Tribunal<One>, model: Model) {
    this.#tribunal = tribunal;
    this.#model = model;
  }

  exchangesOf(party: Party): Exchange[] {
    return this.#exchanges.get(party) ?? [];
  }

  /** The first wave. Those after it depend on its answers. */
  async quote(parties: One[]): Promise<Quote[]> {
    return this.#model.quote((await this.#next(parties)).map(({ request }) => request));
  }

  /** Until no party has more to ask, or a request waits for the agent. */
  async carryOut(parties: One[]): Promise<void> {
    const { signal, onProgress } = this.#tribunal.setting;
    for (let wave = await this.#next(parties); wave.length > 0; wave = await this.#next(parties)) {
      const title = `Asking the model (${wave.length} ${wave.length === 1 ? 'request' : 'requests'})`;
      onProgress?.({ kind: 'stage', title });
      const replies = await this.#model.ask(wave.map(({ request }) => request));
      const proposals = new Map<One, Proposal[]>();
      for (const [at, call] of wave.entries()) proposals.set(call.party, await this.#read(call, replies[at]!));
      signal.throwIfAborted();
      await this.#tribunal.hold(proposals);
      // The next requests depend on every answer of this wave.
      if (replies.some(({ outcome }) => outcome === 'waiting')) return;
    }
  }

  async #next(parties: One[]): Promise<Call<One>[]> {
    const wave: Call<One>[] = [];
    for (const party of parties) {
      const earlier = this.exchangesOf(party);
      const last = earlier.at(-1);
      // After a request that got no text, another would only meet the same end.
      const ask = last && !hadText(last) ? undefined : await party.next(last);
      if (!ask) continue;
      const { mode, kind, prompt, basis, testFile } = ask;
      const target = `${mode} ${party.unit.file} ${party.unit.key}`;
      const round = earlier.filter((one) => one.mode === mode).length + 1;
      const shown = testFile && fromCwd(this.#tribunal.setting.project, testFile);
      wave.push({ party, ask, request: { kind, target, round, testFile: shown, prompt, basis } });
    }
    return wave;
  }

  async #read({ party, ask, request: { kind, round } }: Call<One>, reply: Reply): Promise<Proposal[]> {
    const file = party.unit.file && fromCwd(this.#tribunal.setting.project, party.unit.file);
    const note = (end: Pick<Exchange, 'outcome' | 'reason'>): void => {
      const exchange = { kind, round, mode: ask.mode, file, name: party.unit.name, ...end };
      this.#exchanges.set(party, [...this.exchangesOf(party), exchange]);
    };
    if (!('text' in reply)) {
      party.ledger.pass();
      note(reply);
      return [];
    }
    const { outcome, text } = reply;
    const { proposals, lapse } = await ask.read(text, outcome === 'cut-off');
    note(outcome === 'cut-off' ? { outcome, reason: "the answer ends at the model's limit" } : (lapse ?? { outcome }));
    return proposals;
  }
}

export function hadText({ outcome }: Exchange): boolean {
  return ['answered', 'cut-off', 'no-test', 'repeated'].includes(outcome);
}
