/** Words what `doctor` has learnt of a suite's fast path, with the remedy where there is none. */

import { isUnsure } from '../../core/run.ts';
import type { DetectedSuites } from '../../runners/index.ts';
import { ok, type PackageDiagnosis } from './result.ts';

type FastPath = NonNullable<PackageDiagnosis['fastPath']>;

export const MORE_TIME = 'For more time: testbite doctor --max-time SECONDS';

export function warm(runner: string): FastPath {
  return { ...ok(`yes, ${runner} stays warm between mutants`), available: true };
}

/** `extent` says when the whole command runs. */
export function slow(reason: string, extent: string): FastPath {
  const detail = `none, because ${reason}. The whole test command runs ${extent}`;
  const remedy = /several steps/.test(reason)
    ? 'To judge by one of the steps alone, name its runner with --runner. What only the others notice then survives.'
    : `${remedyFor(reason)} Verdicts are the same, only slower.`;
  return { status: 'warning', available: false, detail, remedy };
}

/** For tests that were cut short before their runner had started. */
export function foreseen(suites: DetectedSuites, extent: string): FastPath {
  const { fast } = suites.staging?.bare ?? suites;
  if (isUnsure(fast)) return slow(fast.unsure, extent);
  const detail = `likely, with ${fast.runner}, but only tests that run to their end can show it`;
  return { status: 'warning', detail, remedy: MORE_TIME };
}

function remedyFor(reason: string): string {
  if (/^it was asked for|no --runner$/.test(reason))
    return 'Leave out the test command and the runner "reference", in the flags and the config, or name the runner beside the command.';
  if (/first runs|through its build/.test(reason))
    return 'Let the tests import the source and not the build, or give --runner and a --test-command without that step.';
  if (/no fast runner/.test(reason))
    return 'Have the test script start one of Vitest, Jest, Mocha and `node --test`, or name it with --runner.';
  if (/fast runner knows/.test(reason)) return 'Use one of those versions.';
  return "Change that if you can: testbite's docs/runners.md and docs/python.md list what each fast path needs.";
}
