/** Knows the failures in `http` and `browser` that come of the moment or of the config, and so say nothing of the app. */

import type { Traffic } from '../../apps/app.ts';
import type { Subject } from '../../trial/evidence.ts';

/** They tell of the moment, or of a server in between. */
const PASSING: Partial<Record<number, string>> = {
  429: 'a rate limit refused it. Turn that off for the hunt',
  502: 'a gateway could not reach the app',
  503: 'the app was not available',
  504: 'a gateway gave up on the app',
};

/** Tells of the first such answer that the test does not ask about. */
export function passingTrouble(
  { text, name }: Subject,
  traffic: Traffic[],
  nameOf: (request: Traffic) => string,
): string | undefined {
  // Helpers stand above the test, and one of them may only wait out a 429.
  const own = text.slice(Math.max(0, text.indexOf(name)));
  const isUnasked = (status = 0): boolean => status in PASSING && !new RegExp(`\\b${status}\\b`).test(own);
  const met = traffic.find(({ response }) => isUnasked(response?.status));
  return met && `it says nothing of the app: at ${nameOf(met)}, ${PASSING[met.response!.status]}`;
}

export function neverLetIn(identity: string, where: string): string {
  return `the app has never let ${identity} in (${where}): check "app.identities" in the config`;
}
