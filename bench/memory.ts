/** Finds the peak memory of a command and its descendants by sampling /proc. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { run, type Command } from './command.ts';

/** Sums of resident memory, in units of 10⁶ bytes. Shared pages count once for each process, so these err high. */
export interface Peak {
  /** The heaviest chain of processes below the command: a test process, and the whole of the host that it shares. */
  workerMb: number;
  /** The command and all its descendants. */
  totalMb: number;
}

interface Resident {
  pid: number;
  parent: number;
  mb: number;
}

const INTERVAL_MS = 50;

export const NO_PROC = 'this system has no /proc';

/** Sampling costs time, so a run is either timed or watched. Gives `undefined` where there is no /proc. */
export async function peakMemory(command: Command): Promise<Peak | undefined> {
  if (!existsSync('/proc/self/status')) return undefined;
  const peak: Peak = { workerMb: 0, totalMb: 0 };
  const sample = (root: number): void => {
    const all = residents();
    const workers = all.filter(({ parent }) => parent === root).map(({ pid }) => chainMb(all, pid));
    peak.workerMb = Math.max(peak.workerMb, ...workers);
    peak.totalMb = Math.max(peak.totalMb, subtreeMb(all, root));
  };
  let timer: NodeJS.Timeout | undefined;
  try {
    await run({ ...command, onStart: (pid) => (timer = setInterval(sample, INTERVAL_MS, pid)) });
  } finally {
    clearInterval(timer);
  }
  return peak;
}

function chainMb(all: Resident[], root: number): number {
  const own = all.find(({ pid }) => pid === root)?.mb ?? 0;
  return own + Math.max(0, ...all.filter(({ parent }) => parent === root).map(({ pid }) => chainMb(all, pid)));
}

function subtreeMb(all: Resident[], root: number): number {
  const own = all.find(({ pid }) => pid === root)?.mb ?? 0;
  return all.filter(({ parent }) => parent === root).reduce((sum, { pid }) => sum + subtreeMb(all, pid), own);
}

function residents(): Resident[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const status = readFileSync(`/proc/${pid}/status`, 'utf8');
        const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
        const kibibytes = Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0);
        return [{ pid: Number(pid), parent, mb: (kibibytes * 1024) / 1e6 }];
      } catch {
        // It ended after the listing.
        return [];
      }
    });
}
