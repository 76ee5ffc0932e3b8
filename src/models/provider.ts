/** Whatever answers a request when it is called: a server, a command or a function. */

import type { Answer } from './answer.ts';
import type { Lapse, Request } from './model.ts';

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

export interface Completion extends Answer {
  /** Absent when the provider does not say. */
  tokens?: Tokens;
}

/** A call that gave no answer. */
export interface Fault {
  lapse: Lapse;
  /** A clause, to follow the model's name and a colon. */
  reason: string;
  /** Absent when the fault lies with this one request, and the model is still there for others. */
  remedy?: string;
  /** `retry` this call; `go-on` with the others; or `halt`, since no other would fare better. */
  next: 'retry' | 'go-on' | 'halt';
  /** How long the server asked to be left alone. */
  waitMs?: number;
  /** The server may have done the work, and may charge for it. */
  mayBeBilled?: boolean;
}

/** In dollars. */
export type Tariff = (tokens: Tokens) => number;

export interface Provider {
  /** As reports show it. Answers are stored under it. */
  name: string;
  /** How many calls may run at once. */
  width: number;
  /** The most tokens that an answer can take, thinking included. Absent where tokens are not counted. */
  mostOutput?: number;
  /** `none` where testbite knows of no charge. `local` is an unknown price at an address on this machine. */
  tariff: Tariff | 'none' | 'local' | 'unknown';
  /** When `signal` aborts, it may end in any way, or never. */
  call(request: Request, signal: AbortSignal): Promise<Completion | Fault>;
}
