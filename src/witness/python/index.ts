/** The prober for Python. */

import type { Unsure } from '../../core/run.ts';
import type { Ground, Prober } from '../prober.ts';

export function openPythonProber(_ground: Ground): Promise<Prober | Unsure> {
  return Promise.resolve({ unsure: '' });
}
