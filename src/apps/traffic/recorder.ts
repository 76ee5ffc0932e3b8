/** Keeps the exchanges that pass the proxy. */

import type { IncomingMessage } from 'node:http';
import type { Traffic } from '../app.ts';
import { keepBody } from './body.ts';
import { sessionsIn } from './sessions.ts';

/** Past this, the oldest go. */
const MOST_KEPT = 2000;

/** What has passed since the app was last reset. */
export interface Tally {
  sent: number;
  /** Those whose answer has not begun. */
  unanswered: number;
  /** Those with a status of 500 or more. */
  failed: number;
}

export class Recorder {
  tally: Tally = { sent: 0, unanswered: 0, failed: 0 };
  readonly #learn: (secret: string) => void;
  /** Each tells its exchange as far as it has got, since a stream of events has no end. */
  #exchanges: (() => Traffic)[] = [];

  constructor(learn: (secret: string) => void) {
    this.#learn = learn;
  }

  /** `request` is as the app gets it. The function takes the answer, or its head alone. */
  open(request: Pick<Traffic, 'method' | 'path'>, headers: string[], body?: IncomingMessage): (answer: Answer) => void {
    const { tally } = this;
    tally.sent++;
    tally.unanswered++;
    const sent = body && keepBody(body);
    let response: (() => Traffic['response']) | undefined;
    const tell = (): Traffic => {
      const traffic = {
        ...request,
        headers: paired(headers),
        body: sent?.() ?? '',
        ...(response && { response: response() }),
      };
      for (const secret of sessionsIn(traffic)) this.#learn(secret);
      return traffic;
    };
    if (this.#exchanges.push(tell) > MOST_KEPT) this.#exchanges.shift();
    return ({ status, headers: raw, message }) => {
      tally.unanswered--;
      if (status >= 500) tally.failed++;
      const received = message && keepBody(message);
      response = () => ({ status, headers: paired(raw), body: received?.() ?? '' });
      // The log or a failure may quote a session before anyone takes the traffic.
      message?.once('end', tell);
    };
  }

  take(): Traffic[] {
    return this.#exchanges.splice(0).map((tell) => tell());
  }

  startAnew(): void {
    this.tally = { sent: 0, unanswered: 0, failed: 0 };
  }
}

interface Answer {
  status: number;
  /** Names and values in turn. */
  headers: string[];
  message?: IncomingMessage;
}

export function paired(raw: string[]): [string, string][] {
  return raw.flatMap((name, at): [string, string][] => (at % 2 === 0 ? [[name, raw[at + 1]!]] : []));
}
