/** Has a fast runner and the reference runner judge the mutants of one generated project. */

import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { type Found, needToolchain, Project } from '../e2e/project.ts';
import { folder } from '../project/folder.ts';
import { type Runner, subjectOf } from './subjects.ts';

export interface Comparison {
  /** As the fast runner's `check` reports them. */
  mutants: Found[];
  /** Each with the seed, and a folder that holds the project. */
  disagreements: string[];
}

const IS_DETECTED: Partial<Record<string, boolean>> = {
  Killed: true,
  Timeout: true,
  Survived: false,
  NoCoverage: false,
};

export function isDetected({ status }: Found): boolean | undefined {
  return IS_DETECTED[status];
}

export async function compare(
  context: TestContext,
  seed: number,
  runner: Runner,
  ...flags: string[]
): Promise<Comparison> {
  const { files, toolchain } = subjectOf(seed, runner);
  needToolchain(context, toolchain);
  const project = new Project(folder(files), toolchain);
  const judged = async (by: string): Promise<Found[]> => {
    const found = await project.check('--all', '--no-cache', '--workers', '1', '--runner', by, ...flags);
    return found.filter(({ status }) => status !== 'Ignored');
  };
  let mutants: Found[] = [];
  let differences: string[];
  try {
    mutants = await judged(runner);
    differences = differencesOf(mutants, await judged('reference'));
  } catch (error) {
    differences = [String(error)];
  }
  if (differences.length === 0) return { mutants, disagreements: [] };
  const kept = mkdtempSync(join(tmpdir(), `testbite-differential-${seed}-`));
  cpSync(project.path, kept, { recursive: true });
  const where = `Seed ${seed}, ${runner} of test/toolchains/${toolchain}, kept in ${kept}`;
  return { mutants, disagreements: differences.map((difference) => `${where}: ${difference}`) };
}

/** A mutant that either runner could not judge counts too, since nothing in these projects excuses that. */
function differencesOf(fast: Found[], reference: Found[]): string[] {
  if (fast.map(editOf).join() !== reference.map(editOf).join()) return ['the runners list different mutants'];
  return fast.flatMap((mutant, nth) => {
    const truth = reference[nth]!;
    if (isDetected(mutant) !== undefined && isDetected(mutant) === isDetected(truth)) return [];
    return `${editOf(mutant)} is ${verdictOf(mutant)}, and ${verdictOf(truth)} for the reference runner`;
  });
}

function editOf({ file, line, original, replacement }: Found): string {
  return `${file}:${line} ${JSON.stringify(original)} → ${JSON.stringify(replacement)}`;
}

function verdictOf({ status, statusReason }: Found): string {
  return statusReason ? `${status} (${statusReason.split('\n')[0]})` : status;
}
