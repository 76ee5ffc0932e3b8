/** Reads one run of a test in the light of the requests that it sent. */

import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import type { Evidence, Subject } from '../../../trial/evidence.ts';
import type { Attempt } from '../front.ts';
import { type Culprit, culpritOf } from './culprit.ts';
import { below, prefixOf, type Route, templateOf } from './routes.ts';
import { sceneOf } from './scene.ts';
import { sendersOf } from './senders.ts';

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
  readonly #url: string;
  /** The identities that the app has let in, in any test so far. */
  readonly #admitted = new Set<string>();
  #hasKnownAPath = false;

  /** `url` is the tests' TESTBITE_URL. */
  constructor(routes: Route[], credentials: Credentials, url: string) {
    this.#routes = routes;
    this.#credentials = credentials;
    this.#url = url;
  }

  of(test: Subject, evidence: Evidence, traffic: Traffic[]): Attempt {
    if (traffic.length === 0) return { evidence, hasReached: false, scene: () => Promise.resolve({}) };
    const senders = sendersOf(traffic, this.#credentials);
    for (const [at, { response }] of traffic.entries()) {
      const name = senders.names[at];
      if (name && response && response.status < 400) this.#admitted.add(name);
      if (response && response.status !== 404) this.#hasKnownAPath = true;
    }
    const culprit = culpritOf(traffic, evidence.kind === 'failed' ? evidence.failure : undefined, test, senders.names);
    const request = traffic[culprit.at]!;
    const setting = { senders, credentials: this.#credentials, url: this.#url, testText: test.text };
    let weighed = evidence;
    if (evidence.kind === 'failed' || evidence.kind === 'faulty') {
      const excuse =
        this.#hindrance(test, culprit.isOnStatus ? traffic.slice(0, culprit.at + 1) : traffic) ??
        (culprit.isOnStatus ? this.#faultOfSetting(request, senders.names[culprit.at], evidence.message) : undefined);
      if (excuse) weighed = { kind: 'void', message: excuse };
      else if (evidence.kind === 'faulty')
        weighed = { kind: 'faulty', message: `${evidence.message}; its last request was ${this.#nameOf(request)}` };
    }
    return {
      evidence: weighed,
      hasReached: true,
      cause: this.#causeOf(traffic, culprit),
      scene: () => Promise.resolve(sceneOf(traffic, culprit.at, setting)),
    };
  }

  #hindrance({ text, name }: Subject, traffic: Traffic[]): string | undefined {
    // Helpers stand above the test, and one of them may only wait out a 429.
    const own = text.slice(Math.max(0, text.indexOf(name)));
    const isUnasked = (status = 0): boolean => status in PASSING && !new RegExp(`\\b${status}\\b`).test(own);
    const met = traffic.find(({ response }) => isUnasked(response?.status));
    return met && `it says nothing of the app: at ${this.#nameOf(met)}, ${PASSING[met.response!.status]}`;
  }

  /** With a wrong address or password, every test would be a finding. */
  #faultOfSetting(request: Traffic, sender: string | undefined, message: string): string | undefined {
    const status = request.response?.status;
    if (status === 404 && !this.#hasKnownAPath)
      return `the app has answered only with 404 (${this.#nameOf(request)}): check the path in --url, and the base path`;
    const wantsRefusal = /\b4(?!01)\d\d\b/.test(message);
    if (status !== 401 || wantsRefusal || sender === undefined || this.#admitted.has(sender)) return undefined;
    return `the app has never let ${sender} in (${this.#nameOf(request)}): check "app.identities" in the config`;
  }

  /** What a read shows is the work of the write before it. */
  #causeOf(traffic: Traffic[], { at, isOnStatus }: Culprit): string {
    const request = traffic[at]!;
    const isReadBack = READS.test(request.method) && (!isOnStatus || request.response?.status === 404);
    const write = isReadBack && traffic.slice(0, at).findLast(({ method }) => !READS.test(method));
    return this.#nameOf(request) + (write ? ` after ${this.#nameOf(write)}` : '');
  }

  #nameOf({ method, path, response }: Traffic): string {
    const template = templateOf(below(prefixOf(this.#url), path) ?? path, this.#routes);
    return this.#credentials.mask(`${method} ${template} ${response?.status ?? 'unanswered'}`);
  }
}
