/** How long and how large a run may grow. A quick limit only raises a suspicion, and a patient one decides. */

import { totalmem } from 'node:os';
import type { Limits } from '../core/run.ts';

const QUICK_MEMORY_MB = 750;
/** About where Node.js gives up by itself. */
const PATIENT_MEMORY_MB = Math.max(2 * QUICK_MEMORY_MB, Math.min(4096, totalmem() / 2 ** 21));

export function quickLimits(baselineMs: number, isHungry: boolean): Limits {
  const memoryMb = isHungry ? PATIENT_MEMORY_MB : QUICK_MEMORY_MB;
  return {
    ms: 1000 + 2 * baselineMs,
    perTest: { ms: 200, times: 3 },
    stall: { ms: 5, turns: 8_000 },
    patient: false,
    memoryMb,
  };
}

export function patientLimits(baselineMs: number): Limits {
  const stall = { ms: 250 + baselineMs, turns: 250_000 };
  return {
    ms: 15_000 + 4 * baselineMs,
    perTest: { ms: 5000, times: 10 },
    stall,
    patient: true,
    memoryMb: PATIENT_MEMORY_MB,
  };
}
