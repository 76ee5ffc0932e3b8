/** The tests that a model's answers about one subject have proposed, and how each has fared. */

import type { Mutant } from '../core/mutant.ts';
import type { AnswerPlacing, Draft, DraftTest, Unreadable } from './drafts/draft.ts';
import { draftOfAnswer, joined } from './drafts/index.ts';
import { OBJECTIONS } from './drafts/objections.ts';
import { type Proposal, type Ruling, untried } from './proposal.ts';

export interface Intake extends Omit<AnswerPlacing, 'isCutOff'> {
  aims: Mutant[];
  /** Tests past so many are not tried. */
  room: number;
  /** The limit that leaves that room, as a reason. */
  limit: string;
  /** The faulty tests of the last answer that this one is to replace. */
  mends?: Faults;
  /** Whether a test is about the subject. One that is not goes to a subject that it is about, should it come for that too. */
  isAbout?: (proposal: Proposal) => boolean;
  /** The text of a test file as it is to be tried and kept. */
  tidy?: (text: string) => string;
}

export interface Faults {
  rulings: Ruling[];
  /** A file with only those tests. */
  code: string;
}

export interface Taken {
  /** Those that need a trial. */
  proposals: Proposal[];
  lapse?: { outcome: 'no-test' | 'repeated'; reason: string };
}

interface Submission {
  intake: Intake;
  draft?: Draft;
  proposals: Proposal[];
  repairs: number;
}

/** How well a test is placed with one subject. */
interface Claim {
  hasRoom: boolean;
  isAbout: boolean;
}

/** By a test's folder and text. One that has had no trial may be withdrawn in favour of a better claim. */
export type Seen = Map<string, { proposal: Proposal; yieldTo?: (rival: Claim) => boolean }>;

export class Ledger {
  readonly #seen: Seen;
  /** In the order of their coming. A repaired test takes the place of the faulty one. */
  readonly #rulings = new Map<Proposal, Ruling>();
  /** An answer that could not be read as tests is a proposal with none. */
  readonly #tests = new Map<Proposal, DraftTest>();
  readonly #submissions: Submission[] = [];
  #last: Submission | undefined;

  /** `seen` is shared by the whole job, so that no test is tried or counted twice. */
  constructor(seen: Seen) {
    this.#seen = seen;
  }

  get rulings(): Ruling[] {
    return [...this.#rulings.values()];
  }

  /** False once it has gone to another subject. */
  holds(proposal: Proposal): boolean {
    return this.#rulings.has(proposal);
  }

  testOf(proposal: Proposal): DraftTest | undefined {
    return this.#tests.get(proposal);
  }

  record(ruling: Ruling): void {
    if (this.#rulings.has(ruling.proposal)) this.#rulings.set(ruling.proposal, ruling);
  }

  /** The tests of the last answer that are faulty in themselves, unless it has been sent back so often already. */
  async faults(mostRepairs: number): Promise<Faults | undefined> {
    const { draft, proposals = [], repairs = 0 } = this.#last ?? {};
    const rulings = this.rulings.filter(({ isRepairable, proposal }) => isRepairable && proposals.includes(proposal));
    if (rulings.length === 0 || repairs >= mostRepairs) return undefined;
    const code = await draft?.textWith(rulings.map(({ proposal }) => this.#tests.get(proposal)!));
    return { rulings, code: code ?? rulings[0]!.proposal.text };
  }

  /** For a request that got no text. */
  pass(): void {
    this.#last = undefined;
  }

  async take(answer: string, isCutOff: boolean, intake: Intake): Promise<Taken> {
    const last: Submission = { intake, proposals: [], repairs: intake.mends ? this.#last!.repairs + 1 : 0 };
    this.#last = last;
    this.#submissions.push(last);
    const draft = await draftOfAnswer(answer, { ...intake, isCutOff });
    if ('fault' in draft && draft.code === undefined)
      return { proposals: [], lapse: { outcome: 'no-test', reason: draft.fault } };
    const proposals = 'fault' in draft ? this.#takeUnreadable(last, draft) : await this.#takeTests(last, draft);
    if (last.proposals.length > 0) return { proposals };
    return { proposals, lapse: { outcome: 'repeated', reason: 'each of its tests has been proposed before' } };
  }

  /** The text of the last answer with only those of these tests that are its own, and where it is to stand. */
  async additionOf(kept: Proposal[]): Promise<{ text: string; intake: Intake } | undefined> {
    const last = this.#last;
    const own = kept.filter((one) => last?.proposals.includes(one));
    return own.length > 0 ? { text: await this.#textOf(last!, own), intake: last!.intake } : undefined;
  }

  /** For each answer that has any of these tests: those, and its text with only some of them. */
  answersWith(wanted: Proposal[]): { tests: Proposal[]; textWith(tests: Proposal[]): Promise<string> }[] {
    return this.#submissions.flatMap((submission) => {
      const tests = wanted.filter((one) => submission.proposals.includes(one));
      return tests.length > 0 ? { tests, textWith: (some: Proposal[]) => this.#textOf(submission, some) } : [];
    });
  }

  #textOf({ draft, intake }: Submission, proposals: Proposal[]): Promise<string> {
    const tests = proposals.map((one) => this.#tests.get(one)!);
    return textOf(draft!, tests, intake);
  }

  #takeUnreadable(last: Submission, { fault, code = '' }: Unreadable): Proposal[] {
    const { subject, file } = last.intake;
    const [name, sentence] = [`the answer for ${subject.name}`, `The answer for ${subject.name} in ${subject.file}.`];
    const proposal = { name, sentence, file, text: code, aims: [] };
    if (this.#isNew(proposal, { hasRoom: false, isAbout: false }))
      this.#enter(last, { proposal, outcome: 'broken', reason: fault, kills: [], isRepairable: true });
    return [];
  }

  async #takeTests(last: Submission, draft: Draft): Promise<Proposal[]> {
    const { file, aims, room, limit } = last.intake;
    last.draft = draft;
    const admitted: Proposal[] = [];
    for (const test of draft.tests) {
      const text = await textOf(draft, [test], last.intake);
      const proposal = { name: test.name, sentence: test.sentence, file, text, aims };
      const hasRoom = admitted.length < room;
      const claim = { hasRoom, isAbout: last.intake.isAbout?.(proposal) ?? true };
      const first = this.#seen.get(keyOf(proposal))?.proposal;
      // It came first in an answer about another function, where this mock was one of a collaborator.
      if (first && test.objection === OBJECTIONS.mocks) first.mocked = [...(first.mocked ?? []), ...aims];
      if (!this.#isNew(proposal, claim)) continue;
      this.#tests.set(proposal, test);
      const objection = test.objection ?? (await this.#objectionTo(proposal, last.intake));
      if (objection === undefined) this.#enter(last, untried(proposal, hasRoom ? undefined : limit));
      else this.#enter(last, { proposal, outcome: 'broken', reason: objection, kills: [] });
      if (objection === undefined && hasRoom) admitted.push(proposal);
      const yieldTo = (rival: Claim): boolean => outranks(rival, claim) && this.#withdraw(proposal);
      this.#seen.set(keyOf(proposal), { proposal, yieldTo });
    }
    return admitted;
  }

  async #objectionTo({ name, text }: Proposal, intake: Intake): Promise<string | undefined> {
    if (this.rulings.some(({ outcome, proposal }) => outcome === 'finding' && proposal.name === name))
      return 'it rewrites a test that fails on the present code, and such a test is never changed';
    const whole = intake.existing === undefined ? text : await joined(intake.existing, text, intake);
    return typeof whole === 'string' ? undefined : `it cannot be added to ${intake.file}: ${whole.fault}`;
  }

  #enter(last: Submission, ruling: Ruling): void {
    for (const { proposal } of last.intake.mends?.rulings ?? [])
      if (!this.#tests.has(proposal) || proposal.name === ruling.proposal.name) this.#rulings.delete(proposal);
    last.proposals.push(ruling.proposal);
    this.#rulings.set(ruling.proposal, ruling);
  }

  #isNew(proposal: Proposal, claim: Claim): boolean {
    const key = keyOf(proposal);
    const known = this.#seen.get(key);
    if (known && !known.yieldTo?.(claim)) return false;
    if (known?.proposal.mocked) proposal.mocked = known.proposal.mocked;
    this.#seen.set(key, { proposal });
    return true;
  }

  #withdraw(proposal: Proposal): boolean {
    return this.#rulings.get(proposal)?.isUntried === true && this.#rulings.delete(proposal);
  }
}

function outranks(rival: Claim, held: Claim): boolean {
  return rival.hasRoom && (rival.isAbout === held.isAbout ? !held.hasRoom : rival.isAbout);
}

async function textOf(draft: Draft, tests: DraftTest[], { tidy }: Intake): Promise<string> {
  const text = await draft.textWith(tests);
  return tidy?.(text) ?? text;
}

/** The same text in the same folder would fare the same. */
function keyOf({ file, text }: Proposal): string {
  return `${file.replace(/[^/]*$/, '')}\n${text}`;
}
