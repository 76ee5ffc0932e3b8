/** What every job that runs tests needs: the choice of tests, and a signal for when to stop. */

import { setMaxListeners } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult, TestChoice } from '../core/result.ts';
import type { JobOptions } from './options.ts';

/** Earlier choices win, and the config comes last. A runner and a command are one choice. */
export function chooseTests(project: Project, ...choices: TestChoice[]): TestChoice {
  const { runner, testCommand }: TestChoice =
    choices.find((choice) => (choice.runner ?? choice.testCommand) !== undefined) ?? project.config;
  const tests = choices.find((choice) => choice.tests?.length)?.tests;
  const python = choices.find((choice) => choice.python !== undefined)?.python;
  return {
    runner,
    testCommand,
    python,
    tests: tests?.map((path) => relative(project.cwd, locateTests(project, path)) || '.'),
  };
}

function locateTests(project: Project, path: string): string {
  const absolute = resolve(project.cwd, path);
  const real = existsSync(absolute) ? realpathSync(absolute) : undefined;
  if (real === undefined || !isWithin(real, project.root)) {
    throw usageError(
      `--tests names ${path}, which is not in the project.`,
      'Give the path of a test file, or of a folder of them.',
    );
  }
  return real;
}

export interface Stopper {
  signal: AbortSignal;
  /** Runs the work, and says why it was cut short if it was. Other errors pass through. */
  guard(work: () => Promise<void>): Promise<CheckResult['stopped']>;
}

export function stopperFor({ signal, maxTime }: JobOptions): Stopper {
  const outOfTime = new AbortController();
  const deadline = performance.now() + (maxTime ?? Infinity) * 1000;
  const arm = (): NodeJS.Timeout =>
    setTimeout(() => outOfTime.abort(), Math.max(1, Math.min(deadline - performance.now(), 2 ** 31 - 1))).unref();
  let timer: NodeJS.Timeout | undefined = arm();
  const either = AbortSignal.any([outOfTime.signal, ...(signal ? [signal] : [])]);
  // Each process that is running listens to it.
  setMaxListeners(1000, either);
  return {
    signal: either,
    async guard(work) {
      timer ??= arm();
      try {
        await work();
        return undefined;
      } catch (error) {
        if (!either.aborted) throw error;
        return signal?.aborted ? 'interrupted' : 'max-time';
      } finally {
        clearTimeout(timer);
        timer = undefined;
      }
    },
  };
}
