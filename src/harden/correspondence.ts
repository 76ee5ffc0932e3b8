/** The exchange with a model about one function: what to ask next, and what each answer adds to the trial. */

import type { Mutant } from '../core/mutant.ts';
import type { Lapse, Reply, Request } from '../models/model.ts';
import type { Draft, DraftTest } from '../trial/drafts/draft.ts';
import { draftOfAnswer, joined } from '../trial/drafts/index.ts';
import type { Proposal, Ruling } from '../trial/proposal.ts';
import { type Brief, type Gap, type ModelMode, repairPrompt, testPrompt } from './prompts.ts';

export interface Allowance {
  /** One request for each, in this order, while mutants are left. */
  rounds: ModelMode[];
  /** For each answer. */
  repairs: number;
  /** Delivered tests and findings together. */
  mostTests: number;
}

/** What became of one request. */
export interface Exchange extends Pick<Request, 'kind' | 'round'> {
  mode: ModelMode;
  file: string;
  name: string;
  outcome: 'answered' | 'cut-off' | 'no-test' | 'repeated' | 'waiting' | Lapse;
  reason?: string;
}

export interface Desk {
  /** What the request says of the function and of the file, which is one that no delivered test has taken. */
  briefFor(mode: ModelMode): Brief;
  /** What that file holds now, if it exists. */
  textAt(file: string): string | undefined;
  gapOf(mutant: Mutant): Gap;
  interpreter?: string;
  /** The tests that the job has had already, from any request. */
  seen: Set<string>;
}

interface Submission {
  brief: Brief;
  draft?: Draft;
  /** The whole answer, when it could not be read as tests. */
  code?: string;
  tests: Map<Proposal, DraftTest | undefined>;
  repairs: number;
}

export class Correspondence {
  readonly exchanges: Exchange[] = [];
  /** Set when the allowance of tests has ended it. */
  isFull = false;
  readonly #desk: Desk;
  readonly #allowance: Allowance;
  readonly #mutants: Mutant[];
  /** By proposal, in the order of their coming. A repaired test takes the place of the faulty one. */
  readonly #rulings = new Map<Proposal, Ruling>();
  #rounds = 0;
  #isOver = false;
  #last: Submission | undefined;
  #asked: { request: Request; brief: Brief; aims: Mutant[]; faults: Ruling[] } | undefined;

  constructor(mutants: Mutant[], desk: Desk, allowance: Allowance) {
    this.#mutants = mutants;
    this.#desk = desk;
    this.#allowance = allowance;
  }

  get rulings(): Ruling[] {
    return [...this.#rulings.values()];
  }

  /** Nothing once there is no more to ask. */
  async next(killed: ReadonlySet<Mutant>): Promise<Request | undefined> {
    const aims = this.#mutants.filter((mutant) => !killed.has(mutant));
    this.isFull = this.#room <= 0;
    if (this.#isOver || this.isFull || aims.length === 0) return undefined;

    const last = this.#last;
    const mayRepair = last !== undefined && last.repairs < this.#allowance.repairs;
    const faults = mayRepair ? this.rulings.filter((one) => one.isRepairable && last.tests.has(one.proposal)) : [];
    const mode = faults.length > 0 ? last!.brief.mode : this.#allowance.rounds[this.#rounds++];
    if (mode === undefined) return undefined;
    const brief = this.#desk.briefFor(mode);
    const gaps = aims.map((mutant) => this.#desk.gapOf(mutant));
    const prompt =
      faults.length > 0
        ? repairPrompt(brief, await faultyCodeOf(last!, faults), faults)
        : testPrompt(brief, gaps, this.rulings, this.#room);
    const { file, key } = brief.unit;
    const request: Request = {
      kind: faults.length > 0 ? 'repair' : 'test',
      target: `${mode} ${file} ${key}`,
      round: this.exchanges.filter((one) => one.mode === mode).length + 1,
      testFile: brief.testFile,
      prompt,
    };
    this.#asked = { request, brief, aims, faults };
    return request;
  }

  /** Returns the proposals that need a trial. */
  async read(reply: Reply): Promise<Proposal[]> {
    const { request, brief, faults } = this.#asked!;
    const { kind, round } = request;
    const { file, name } = brief.unit;
    const exchange: Exchange = { kind, round, mode: brief.mode, file, name, outcome: reply.outcome };
    this.exchanges.push(exchange);
    const repairs = faults.length > 0 ? this.#last!.repairs + 1 : 0;
    const submission: Submission = (this.#last = { brief, tests: new Map(), repairs });
    if (!('text' in reply)) {
      // Asking again would only meet the same end.
      this.#isOver = true;
      if ('reason' in reply) exchange.reason = reply.reason;
      return [];
    }

    const isCutOff = reply.outcome === 'cut-off';
    const { interpreter } = this.#desk;
    const placing = { file: brief.testFile, interpreter, isCutOff, sample: brief.dossier.sample!.whole };
    const draft = await draftOfAnswer(reply.text, { ...placing, subject: { file, name } });
    if (isCutOff) exchange.reason = "the answer ends at the model's limit";
    if ('fault' in draft && draft.code === undefined) {
      if (!isCutOff) Object.assign(exchange, { outcome: 'no-test', reason: draft.fault });
      // It has said that no test can kill the rest, unless it has only had one mode to say so in.
      this.#isOver = faults.length === 0 && !isCutOff && !this.#hasOtherMode(brief.mode);
      return [];
    }
    const proposals = 'fault' in draft ? this.#takeUnreadable(submission, draft) : await this.#take(submission, draft);
    if (submission.tests.size === 0 && !isCutOff)
      Object.assign(exchange, { outcome: 'repeated', reason: 'each of its tests has been proposed before' });
    return proposals;
  }

  record(ruling: Ruling): void {
    if (this.#rulings.has(ruling.proposal)) this.#rulings.set(ruling.proposal, ruling);
  }

  /** The text of the last answer with only those of these tests that are its own, and where it is to stand. */
  async fileWith(kept: Proposal[]): Promise<{ file: string; text: string } | undefined> {
    const { brief, draft, tests } = this.#last!;
    const own = kept.flatMap((proposal) => tests.get(proposal) ?? []);
    return own.length > 0 ? { file: brief.testFile, text: await draft!.textWith(own) } : undefined;
  }

  get #room(): number {
    const kept = this.rulings.filter(({ outcome }) => outcome === 'delivered' || outcome === 'finding');
    return this.#allowance.mostTests - kept.length;
  }

  #hasOtherMode(mode: ModelMode): boolean {
    return this.#allowance.rounds.slice(this.#rounds).some((other) => other !== mode);
  }

  #takeUnreadable(submission: Submission, { fault, code = '' }: { fault: string; code?: string }): Proposal[] {
    const { unit, testFile: file } = submission.brief;
    const name = `the answer for ${unit.name}`;
    if (!this.#isNew(file, code)) return [];
    submission.code = code;
    const proposal = { name, sentence: `The answer for ${unit.name} in ${unit.file}.`, file, text: code, aims: [] };
    this.#enter(submission, undefined, { proposal, outcome: 'broken', reason: fault, kills: [], isRepairable: true });
    return [];
  }

  async #take(submission: Submission, draft: Draft): Promise<Proposal[]> {
    const file = submission.brief.testFile;
    submission.draft = draft;
    const room = this.#room;
    const proposals: Proposal[] = [];
    for (const test of draft.tests) {
      const text = await draft.textWith([test]);
      if (!this.#isNew(file, text)) continue;
      const proposal = { name: test.name, sentence: test.sentence, file, text, aims: this.#asked!.aims };
      const objection = test.objection ?? (await this.#objectionTo(proposal));
      const isOver = proposals.length >= room;
      const reason = isOver
        ? `over --max-tests-per-function ${this.#allowance.mostTests}`
        : 'the run was stopped first';
      const outcome = objection === undefined ? 'unproven' : 'broken';
      this.#enter(submission, test, { proposal, outcome, reason: objection ?? reason, kills: [] });
      if (objection === undefined && !isOver) proposals.push(proposal);
    }
    return proposals;
  }

  async #objectionTo({ name, file, text }: Proposal): Promise<string | undefined> {
    if (this.rulings.some(({ outcome, proposal }) => outcome === 'finding' && proposal.name === name))
      return 'it rewrites a test that fails on the present code, and such a test is never changed';
    const existing = this.#desk.textAt(file);
    const whole =
      existing === undefined ? text : await joined(existing, text, { file, interpreter: this.#desk.interpreter });
    return typeof whole === 'string' ? undefined : `it cannot be added to ${file}: ${whole.fault}`;
  }

  #enter(submission: Submission, test: DraftTest | undefined, ruling: Ruling): void {
    for (const { proposal } of this.#asked!.faults) {
      const isWholeAnswer = proposal.aims.length === 0;
      if (isWholeAnswer || proposal.name === ruling.proposal.name) this.#rulings.delete(proposal);
    }
    submission.tests.set(ruling.proposal, test);
    this.#rulings.set(ruling.proposal, ruling);
  }

  /** The same text in the same folder would fare the same. */
  #isNew(file: string, text: string): boolean {
    const key = `${file.replace(/[^/]*$/, '')}\n${text}`;
    return !this.#desk.seen.has(key) && Boolean(this.#desk.seen.add(key));
  }
}

async function faultyCodeOf({ draft, code, tests }: Submission, faults: Ruling[]): Promise<string> {
  return code ?? draft!.textWith(faults.map(({ proposal }) => tests.get(proposal)!));
}
