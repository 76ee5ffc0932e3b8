/** Gives a test as much time as it takes to tell a page that is wrong from one that is slow, and no more. */

import type { Subject } from '../../trial/evidence.ts';
import type { Pace, Played } from './run.ts';
import { type Verdict, verdictOn } from './verdict.ts';

/** How long one step waits: to see a known failure again, as in a plain Playwright run, and on a page that still moves. */
export const WAIT_MS = { again: 1000, usual: 5000, patient: 20_000 };
/** Playwright looks once a second, so a page that has rested this long was seen as it is. */
const REST_MS = 2500;

export interface Judged extends Verdict {
  played: Played;
}

export interface Court {
  play(test: Subject, pace: Pace): Promise<Played>;
  /** Brings the app to its first state. False if it has died, which the caller is to see. */
  reset(): Promise<boolean>;
}

export class Patience {
  readonly #court: Court;
  /** By the text of a test: how it failed when it had all the time it could use. */
  readonly #known = new Map<string, string>();
  readonly #failed = new Set<string>();
  readonly #slow = new Set<string>();

  constructor(court: Court) {
    this.#court = court;
  }

  async judge(test: Subject): Promise<Judged> {
    const known = this.#known.get(test.text);
    const waits = [
      ...(known === undefined ? [] : [WAIT_MS.again]),
      ...(this.#slow.has(test.text) ? [] : [WAIT_MS.usual]),
      WAIT_MS.patient,
    ];
    for (let at = 0; ; at++) {
      const waitMs = waits[at]!;
      const played = await this.#court.play(test, { waitMs, settles: this.#failed.has(test.text) });
      const judged = { ...verdictOn(played, test), played };
      if (judged.evidence.kind === 'failed') this.#failed.add(test.text);
      if (waitMs === WAIT_MS.patient) this.#slow.add(test.text);
      if (!judged.hasWaited) return judged;

      const { pending = [], restMs = 0 } = played.watched ?? {};
      const sign = signOf(judged);
      const isSure = waitMs === WAIT_MS.again ? sign === known : waitMs === WAIT_MS.patient || restMs >= REST_MS;
      // A page that polls may always have a request under way, but not an old one.
      const isWaiting = pending.some(({ ms }) => waitMs !== WAIT_MS.patient || ms >= REST_MS);
      if (isSure && !isWaiting) {
        this.#known.set(test.text, sign);
        return judged;
      }
      if (waitMs === WAIT_MS.patient || !(await this.#court.reset())) {
        const message = `the page had not come to rest${pending[0] ? `: ${pending[0].name} had no answer` : ''}`;
        return { evidence: { kind: 'void', message }, played };
      }
    }
  }
}

/** Numbers may be ids or times. */
function signOf({ evidence }: Verdict): string {
  const message = 'message' in evidence ? evidence.message : '';
  const line = evidence.kind === 'failed' ? evidence.failure.thrown?.frames.map((frame) => frame.line).join() : '';
  return `${evidence.kind} ${line} ${message.replaceAll(/[\w-]{4,}\d[\w-]*|\d+(?:[:.]\d+)+/g, '0')}`;
}
