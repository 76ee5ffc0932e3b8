/** Proves from the source alone that a call can have no effect, for a search with no sandbox around it. */

import type { CallText } from '../../core/witness.ts';
import type { Ground } from '../prober.ts';

export function provablyPure(_ground: Ground, calls: CallText[]): Promise<boolean[]> {
  return Promise.resolve(calls.map(() => false));
}
