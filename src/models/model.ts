/** What a job asks of a model, and what it gets back, whoever answers. */

import type { Problem } from '../core/errors.ts';

export type RequestKind = 'test' | 'repair' | 'assumptions' | 'classify';

export interface Request {
  kind: RequestKind;
  /** What it is about, such as `example src/cart.ts total`. With `kind` and `round`, it is unique in a job. */
  target: string;
  /** Counts the requests about the target, from 1. */
  round: number;
  /** Where the answer will stand, from the folder where the command ran. */
  testFile?: string;
  /** The whole text. Its secrets are removed before it is hashed, stored or sent. */
  prompt: string;
  /** Names the answer in place of `prompt`, where that quotes what may differ in the next run, such as a clock. */
  basis?: string;
}

/** Why a request has no text to show for it. */
export type Lapse =
  | 'empty'
  | 'refused'
  | 'too-long'
  | 'over-cost'
  | 'not-recorded'
  | 'unauthorised'
  | 'rate-limited'
  | 'server-error'
  | 'unreachable'
  | 'rejected'
  | 'command-failed'
  | 'stopped';

export type Reply =
  | { outcome: 'answered' | 'cut-off'; text: string }
  /** The user's agent has yet to answer. */
  | { outcome: 'waiting' }
  | { outcome: Lapse; reason: string };

/** A model of the caller's own. */
export type ModelFunction = (request: Request, signal: AbortSignal) => Promise<string> | string;

/** Plain data but for a function, so that a job can be stored. */
export interface ModelOptions {
  /** `anthropic/NAME`, `openai/NAME`, `google/NAME`, `ollama/NAME`, `agent`, or the name that `modelUrl` serves. Default: `agent`. */
  model?: string | ModelFunction;
  modelUrl?: string;
  modelCommand?: string;
  /** A folder of recorded answers. Alone, it only replays. */
  answers?: string;
  /** In dollars. Default: 2. */
  maxCost?: number;
}

export interface Cost {
  /** Of the calls whose price is known. */
  usd: number;
  inputTokens: number;
  outputTokens: number;
  isPriceKnown: boolean;
}

/** Its paths are relative to the folder where the command ran. */
export interface OpenRequest {
  id: string;
  kind: RequestKind;
  /** Set where requests of several modes are listed together. */
  mode?: string;
  promptFile: string;
  answerFile: string;
  testFile?: string;
}

/** What a request would send, and the most that it could cost. A stored answer costs nothing. */
export interface Quote {
  request: Request;
  isStored: boolean;
  cost: Cost;
}

/** What a model has done in one job. */
export interface Account {
  model: string;
  cost: Cost;
  /** How many requests the model answered in this run. */
  asked: number;
  /** How many answers came from the store. */
  recalled: number;
  waiting: OpenRequest[];
  /** Set when a request failed since the model was not available. */
  failure?: Problem;
  notes: string[];
}

export interface Model {
  readonly account: Account;
  /** Side by side. One reply for each, in the same order, also after a fault of the provider or a stop. */
  ask(requests: Request[]): Promise<Reply[]>;
  /** Sends nothing. The prompts that it returns are free of secrets. */
  quote(requests: Request[]): Promise<Quote[]>;
}
