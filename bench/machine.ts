/** Describes the hardware and the versions that every part shares. */

import { arch, cpus, totalmem, type } from 'node:os';
import { testbiteVersion } from './testbite.ts';

export function describeMachine(cores: number): string {
  const processor = cpus()[0]?.model.trim() ?? 'an unknown processor';
  const memory = `${(totalmem() / 1e9).toFixed(1)} GB`;
  const software = `testbite ${testbiteVersion()} on Node.js ${process.versions.node}`;
  return `${software}; ${type()} ${arch()}, ${cores} cores of ${processor}, ${memory} of memory.`;
}
