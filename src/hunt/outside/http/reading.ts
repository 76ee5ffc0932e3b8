/** Reads one run of a test in the light of the requests that it sent. */

import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { identityIn, sendersOf } from '../../../apps/traffic/senders.ts';
import type { Evidence, Subject } from '../../../trial/evidence.ts';
import { neverLetIn, passingTrouble } from '../excuses.ts';
import type { Attempt } from '../front.ts';
import { type Culprit, culpritOf } from './culprit.ts';
import { below, prefixOf, type Route, templateOf } from './routes.ts';
import { sceneOf } from './scene.ts';

/** What apps answer to a wrong password. */
const REFUSALS = new Set([400, 401, 403, 422]);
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
      const until = culprit.isOnStatus ? traffic.slice(0, culprit.at + 1) : traffic;
      const excuse =
        passingTrouble(test, until, (one) => this.#nameOf(one)) ??
        (culprit.isOnStatus ? this.#faultOfSetting(until, senders.names, evidence.message) : undefined);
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

  /** With a wrong address or password, every test would be a finding. It failed on the status of the last request. */
  #faultOfSetting(traffic: Traffic[], senders: (string | undefined)[], message: string): string | undefined {
    const last = traffic.at(-1)!;
    const { status } = last.response!;
    if (status === 404 && !this.#hasKnownAPath)
      return `the app has answered only with 404 (${this.#nameOf(last)}): check the path in --url, and the base path`;
    if (!REFUSALS.has(status)) return undefined;
    const wantsRefusal = new RegExp(String.raw`\b(?!${status})4\d\d\b`).test(message);
    for (const [at, request] of traffic.entries()) {
      const [sender, answer] = [senders[at], request.response?.status ?? 0];
      if (sender === undefined || this.#admitted.has(sender) || !REFUSALS.has(answer)) continue;
      const isLogIn = identityIn(request.body, this.#credentials) !== undefined;
      // A test may spoil a log-in on purpose, or go on from one that has failed without a look at it.
      const isToBlame = isLogIn ? request !== last || !wantsRefusal : request === last && answer === 401;
      if (isToBlame) return neverLetIn(sender, this.#nameOf(request));
    }
    return undefined;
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
