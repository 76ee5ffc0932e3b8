/** The prober for Python. */

import type { Unsure } from '../../core/run.ts';
import type { Ground, Prober } from '../prober.ts';
import { layoutOf } from './layout.ts';
import { PythonProber } from './prober.ts';
import { findSeeds } from './seeds.ts';

export async function openPythonProber(ground: Ground): Promise<Prober | Unsure> {
  const mutants = ground.mutants.filter(({ file }) => file.endsWith('.py'));
  if (mutants.length === 0) return { unsure: '' };
  const own = { ...ground, mutants };
  const layout = await layoutOf(own);
  return new PythonProber(own, layout, await findSeeds(own, layout));
}
