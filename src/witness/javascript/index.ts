/** The prober for JavaScript. */

import type { Unsure } from '../../core/run.ts';
import type { Ground, Prober } from '../prober.ts';

export function openJavaScriptProber(_ground: Ground): Promise<Prober | Unsure> {
  return Promise.resolve({ unsure: '' });
}
