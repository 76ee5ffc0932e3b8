/** Reads one run of a test in the light of the requests that it sent. */

import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import type { Evidence, Subject } from '../../../trial/evidence.ts';
import type { Attempt } from '../front.ts';
import { type Culprit, culpritOf } from './culprit.ts';
import { type Route, templateOf } from './routes.ts';
import { sceneOf, sendersOf } from './scene.ts';
import { sessionsIn } from './sessions.ts';

/** They tell of the moment, or of a server in between. */
const PASSING: Partial<Record<number, string>> = {
  429: 'a rate limit refused it. Turn that off for the hunt',
  502: 'a gateway could not reach the app',
  503: 'the app was not available',
  504: 'a gateway gave up on the app',
};
const READS = /^(?:GET|HEAD|OPTIONS)$/;

export class Reading {
  readonly #routes: Route[];
  readonly #credentials: Credentials;
  /** The identities that the app has let in, in any test so far. */
  readonly #admitted = new Set<string>();

  constructor(routes: Route[], credentials: Credentials) {
    this.#routes = routes;
    this.#credentials = credentials;
  }

  /** `url` is the tests' TESTBITE_URL. */
  of(test: Subject, evidence: Evidence, traffic: Traffic[], url: string): Attempt {
    const credentials = this.#credentials;
    if (traffic.length === 0) return { evidence, hasReached: false, scene: () => Promise.resolve({}) };
    for (const session of sessionsIn(traffic)) credentials.learn(session);
    for (const request of traffic.filter(({ response }) => response && response.status < 400))
      for (const name of sendersOf(request, credentials)) this.#admitted.add(name);

    const culprit = culpritOf(traffic, evidence.kind === 'failed' ? evidence.failure : undefined, test, credentials);
    return {
      evidence: this.#weighed(test, evidence, traffic, culprit),
      hasReached: true,
      cause: this.#causeOf(traffic, culprit),
      scene: () => Promise.resolve(sceneOf(traffic, culprit.at, credentials, url)),
    };
  }

  #weighed(test: Subject, evidence: Evidence, traffic: Traffic[], { at, isOnStatus }: Culprit): Evidence {
    if (evidence.kind !== 'failed' && evidence.kind !== 'faulty') return evidence;
    const request = traffic[at]!;
    // Helpers stand above the test, and one of them may only wait out a 429.
    const own = test.text.slice(Math.max(0, test.text.indexOf(test.name)));
    const hindered = traffic
      .slice(0, isOnStatus ? at + 1 : undefined)
      .find(
        ({ response }) => response && PASSING[response.status] && !new RegExp(`\\b${response.status}\\b`).test(own),
      );
    if (hindered) {
      const message = `it says nothing of the app: at ${this.#nameOf(hindered)}, ${PASSING[hindered.response!.status]}`;
      return { kind: 'void', message };
    }
    if (evidence.kind === 'faulty')
      return { kind: 'faulty', message: `${evidence.message}; its last request was ${this.#nameOf(request)}` };

    const [sender] = sendersOf(request, this.#credentials);
    const wasRefused = isOnStatus && request.response?.status === 401 && !/\b4(?!01)\d\d\b/.test(evidence.message);
    if (!wasRefused || sender === undefined || this.#admitted.has(sender)) return evidence;
    const message = `the app has never let ${sender} in (${this.#nameOf(request)}): check "app.identities" in the config`;
    return { kind: 'void', message };
  }

  /** What a read shows is the work of the write before it. */
  #causeOf(traffic: Traffic[], { at, isOnStatus }: Culprit): string {
    const request = traffic[at]!;
    const isReadBack = READS.test(request.method) && (!isOnStatus || request.response?.status === 404);
    const write = isReadBack && traffic.slice(0, at).findLast(({ method }) => !READS.test(method));
    return this.#nameOf(request) + (write ? ` after ${this.#nameOf(write)}` : '');
  }

  #nameOf({ method, path, response }: Traffic): string {
    return this.#credentials.mask(`${method} ${templateOf(path, this.#routes)} ${response?.status ?? 'unanswered'}`);
  }
}
