/** Runs the built testbite through its command line, as a user would. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { run, type Command } from './command.ts';
import { BenchError } from './errors.ts';
import { readJson } from './files.ts';
import { peakMemory, type Peak } from './memory.ts';
import { CLI, ROOT } from './paths.ts';
import { isJudged, mutantsOf, type Report } from './report.ts';

export interface Checked {
  report: Report;
  seconds: number;
}

export interface Replay {
  file?: string;
  position?: { line: number; column: number };
  replacement?: string;
  reported: string;
  observed: string;
  agrees: boolean;
}

export function requireBuild(): void {
  if (!existsSync(CLI)) throw new BenchError(`${CLI} is missing. Run \`npm run build\` first.`);
}

export function testbiteVersion(): string {
  return (readJson(join(ROOT, 'package.json')) as { version: string }).version;
}

/** The arguments of `check` that make it do a peer's work, and no other. */
export function likePeer(report: string, cores: number): string[] {
  return ['--mutants', report, '--workers', String(cores), '--no-witness'];
}

export async function check(dir: string, args: string[]): Promise<Checked> {
  const { stdout, seconds } = await run(checkCommand(dir, args));
  return { report: JSON.parse(stdout) as Report, seconds };
}

/** For projects with no peer to compare with: gives the time and the number of mutants, all of them judged. */
export async function checkWholly(dir: string, args: string[]): Promise<{ seconds: number; mutants: number }> {
  const { report, seconds } = await check(dir, args);
  const mutants = mutantsOf(report);
  const judged = mutants.filter(({ status }) => isJudged(status)).length;
  if (judged === 0 || judged < mutants.length) {
    throw new BenchError(`testbite judged ${judged} of ${mutants.length} mutants in ${dir}, so its time says nothing.`);
  }
  return { seconds, mutants: judged };
}

export function checkMemory(dir: string, args: string[]): Promise<Peak | undefined> {
  return peakMemory(checkCommand(dir, args));
}

export async function replay(dir: string, report: string, sample: number): Promise<Replay[]> {
  const args = [CLI, 'verify', report, '--sample', String(sample), '--format', 'json'];
  // Exit 1 is a disagreement, which the replays show.
  const { stdout } = await run({ program: process.execPath, args, cwd: dir, accept: [0, 1] });
  return (JSON.parse(stdout) as { replays: Replay[] }).replays;
}

function checkCommand(dir: string, args: string[]): Command {
  return { program: process.execPath, args: [CLI, 'check', ...args, '--no-cache', '--format', 'json'], cwd: dir };
}
