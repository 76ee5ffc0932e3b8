/** A provider as a model: the store first, then the limit on cost, then the call, whose answer is stored at once. */

import { ExitCode } from '../core/errors.ts';
import { once } from '../core/once.ts';
import type { Secrets } from '../secrets/index.ts';
import { newAccount, noCost } from './account.ts';
import { cleaned, gist, replyOf } from './answer.ts';
import { Budget } from './budget.ts';
import { Caller, type Patience } from './caller.ts';
import type { Account, Cost, Model, Quote, Reply, Request } from './model.ts';
import { dollars } from './money.ts';
import type { Completion, Fault, Provider } from './provider.ts';
import { seal, type Sealed } from './request.ts';
import type { Store } from './store.ts';

/** What a provider wraps around a prompt. */
const FRAME_TOKENS = 100;

interface Terms {
  maxCost: number;
  /** One that other models share. */
  budget?: Budget;
  patience: Patience;
  secrets: Secrets;
  signal: AbortSignal;
}

export class LiveModel implements Model {
  readonly account: Account;
  readonly #provider: Provider;
  readonly #store: Store;
  readonly #secrets: Secrets;
  readonly #maxCost: number;
  readonly #budget: Budget;
  readonly #caller: Caller;

  constructor(provider: Provider, store: Store, { maxCost, budget, patience, secrets, signal }: Terms) {
    const { name, tariff, width } = provider;
    this.account = newAccount(name, tariff !== 'unknown' && tariff !== 'local');
    this.#provider = provider;
    this.#store = store;
    this.#secrets = secrets;
    this.#maxCost = maxCost;
    this.#budget = budget ?? new Budget(maxCost, width);
    this.#caller = new Caller(provider, patience, signal);
  }

  async ask(requests: Request[]): Promise<Reply[]> {
    const all = requests.map((request) => seal(request, this.#secrets));
    const stored = all.map(({ id }) => this.#store.read(id));
    this.account.recalled += stored.filter(Boolean).length;
    const sent = new Map<string, Promise<Reply>>();
    return Promise.all(
      all.map(async (sealed, index) => {
        const answer = stored[index];
        return answer ? replyOf(answer) : once(sent, sealed.id, () => this.#send(sealed));
      }),
    );
  }

  async quote(requests: Request[]): Promise<Quote[]> {
    return requests.map((given) => {
      const { id, request } = seal(given, this.#secrets);
      const isStored = this.#store.has(id);
      return { request, isStored, cost: isStored ? noCost() : this.#worstCase(request) };
    });
  }

  /** No token is shorter than a byte. */
  #worstCase({ prompt }: Request): Cost {
    const { mostOutput, tariff } = this.#provider;
    if (mostOutput === undefined) return noCost();
    const tokens = { inputTokens: Buffer.byteLength(prompt) + FRAME_TOKENS, outputTokens: mostOutput };
    const usd = typeof tariff === 'function' ? tariff(tokens) : 0;
    return { usd, ...tokens, isPriceKnown: this.account.cost.isPriceKnown };
  }

  async #send(sealed: Sealed): Promise<Reply> {
    if (this.#provider.tariff === 'unknown' && this.#maxCost === 0) {
      return { outcome: 'over-cost', reason: 'the price is unknown, and --max-cost is 0' };
    }
    const worst = this.#worstCase(sealed.request).usd;
    const settle = await this.#budget.admit(worst);
    if (!settle) {
      if (this.#caller.ended) return this.#lapse(this.#caller.ended);
      const left = `${dollars(this.#budget.left)} is left of --max-cost ${this.#maxCost}`;
      return { outcome: 'over-cost', reason: `a call could cost up to ${dollars(worst)}, and ${left}` };
    }
    const noteBreak = (): void => {
      if (worst > 0) this.#note('A call that gave no answer may still be billed. It counted against --max-cost only.');
    };
    let usd = worst;
    try {
      const result = await this.#caller.call(sealed.request, () => {
        noteBreak();
        return this.#budget.forfeit(worst);
      });
      if ('lapse' in result) {
        if (result.mayBeBilled) noteBreak();
        else usd = 0;
        return this.#lapse(result);
      }
      usd = this.#charge(result, worst);
      return this.#keep(sealed, result);
    } finally {
      settle(usd);
    }
  }

  #charge({ tokens }: Completion, worst: number): number {
    const { tariff } = this.#provider;
    const { cost } = this.account;
    const usd = tokens && typeof tariff === 'function' ? tariff(tokens) : worst;
    if (!tokens && worst > 0) this.#note('The server did not count the tokens of a call, so its worst case is shown.');
    this.account.asked++;
    cost.usd += usd;
    cost.inputTokens += tokens?.inputTokens ?? 0;
    cost.outputTokens += tokens?.outputTokens ?? 0;
    return usd;
  }

  #keep(sealed: Sealed, completion: Completion): Reply {
    const answer = cleaned(completion, this.#secrets);
    try {
      this.#store.write(sealed, answer);
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      const why = `${this.#store.dir} (${(error as NodeJS.ErrnoException).code})`;
      this.#note(`Answers could not be stored in ${why}. They were used, but another run will ask for them again.`);
    }
    return replyOf(answer);
  }

  #lapse({ lapse, reason: raw, remedy, next }: Fault): Reply {
    const reason = gist(this.#secrets.redact(raw));
    if (remedy !== undefined && (!this.account.failure || next === 'halt')) {
      const cause = `The model (${this.account.model}) failed: ${reason}`;
      this.account.failure = { cause, remedy, exitCode: ExitCode.CannotJudge };
    }
    return { outcome: lapse, reason };
  }

  #note(note: string): void {
    if (!this.account.notes.includes(note)) this.account.notes.push(note);
  }
}
