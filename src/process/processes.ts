/** Looks at running processes, and ends them: through /proc on Linux, and `ps` elsewhere. */

import { readdirSync, readFileSync } from 'node:fs';
import { runTool } from './tool.ts';

/** Every launched process inherits this variable. Its value is a path in the scratch folder. */
export const OWNER_VARIABLE = 'TESTBITE_OWNER';

const HAS_PROC = process.platform === 'linux';

export function killGroup(group: number): void {
  kill(-group);
}

/** For a child on Linux, and with no need of the event loop. */
export function isRunning(pid: number): boolean {
  return /^State:\s*[^\sZX]/m.test(readProc(`${pid}/status`));
}

/** Ends the processes that left their group, by the mark in their environment: `owner` or a path below it. */
export function killStrays(owner: string): void {
  if (!HAS_PROC) return;
  const mark = `${OWNER_VARIABLE}=${owner}/`;
  for (const pid of processesWith((variable) => `${variable}/`.startsWith(mark))) kill(Number(pid));
}

/** `variable` is as `NAME=value`. Where that cannot be told, as on macOS, there may be one. */
export function hasProcessWith(variable: string): boolean {
  return !HAS_PROC || !processesWith((one) => one === variable).next().done;
}

function* processesWith(isMark: (variable: string) => boolean): Generator<string> {
  for (const pid of readdirSync('/proc')) {
    if (/^\d+$/.test(pid) && readProc(`${pid}/environ`).split('\0').some(isMark)) yield pid;
  }
}

/** The resident size of the largest process at or below the leader of a process group. */
export async function largestProcessMb(leader: number): Promise<number> {
  if (HAS_PROC) return largestBelow(String(leader));
  const { stdout } = await runTool('ps', ['-A', '-o', 'pgid=,rss='], { cwd: '/' });
  const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  return Math.max(0, ...rows.filter(([group]) => group === leader).map(([, kilobytes = 0]) => kilobytes / 1024));
}

function largestBelow(pid: string): number {
  const own = Number(/^VmRSS:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1] ?? 0) / 1024;
  const children = readProc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return Math.max(own, ...children.map(largestBelow));
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return ''; // It has ended, or is another user's.
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
