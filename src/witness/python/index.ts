/** The prober for Python. */

import type { Ground, Prober } from '../prober.ts';
import { layoutOf } from './layout.ts';
import { PythonProber } from './prober.ts';
import { findSeeds } from './seeds.ts';

/** Nothing where none of the mutants is in Python. */
export async function openPythonProber(ground: Ground): Promise<Prober | undefined> {
  const mutants = ground.mutants.filter(({ file }) => file.endsWith('.py'));
  if (mutants.length === 0) return undefined;
  const own = { ...ground, mutants };
  const layout = await layoutOf(own);
  return new PythonProber(own, layout, await findSeeds(own, layout));
}
