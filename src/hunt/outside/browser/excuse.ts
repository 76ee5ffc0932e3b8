/** Tells from what the browser sent whether a failure says nothing of the app. */

import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { identityIn } from '../../../apps/traffic/senders.ts';
import type { Subject } from '../../../trial/evidence.ts';
import { neverLetIn, passingTrouble } from '../excuses.ts';
import type { Tour } from './tour.ts';

export function excuseFor(
  test: Subject,
  traffic: Traffic[],
  { refused, door = '' }: Pick<Tour, 'refused' | 'door'>,
  credentials: Credentials,
): string | undefined {
  const stranger = refused.find((name) => traffic.some(({ body }) => identityIn(body, credentials) === name));
  if (stranger !== undefined) return neverLetIn(stranger, door);
  return passingTrouble(test, traffic, ({ method, path }) => `${method} ${path.replace(/\?.*/, '')}`);
}
