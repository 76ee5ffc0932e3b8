/** Runs long work a little at a time, so that what else is going on need not wait for it. */

import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 3;

/** `step` says whether there is more to do. */
export async function inSlices(step: () => boolean): Promise<void> {
  for (let pause = 0; step();) {
    if (performance.now() < pause) continue;
    await nextTurn();
    pause = performance.now() + SLICE_MS;
  }
}
