/** Works out how a project's tests are run: by the plain command, and by a fast runner where there is one. */

import { relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project, ScriptStep, TestScript } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { TestChoice } from '../core/result.ts';
import type { Unsure } from '../core/run.ts';
import type { Suite, Suites } from '../core/runner.ts';
import { jest } from './jest/runner.ts';
import { mocha } from './mocha/runner.ts';
import { node } from './node/runner.ts';
import { pytestPlugin } from './python/plugin.ts';
import { REFERENCE, referenceSuite, shellStep } from './reference/suite.ts';
import type { Runner } from './runner.ts';
import { vitest } from './vitest/runner.ts';

const RUNNERS: Runner[] = [vitest, jest, mocha, node];
export const JAVASCRIPT_RUNNERS = RUNNERS.map(({ name }) => name);

/** A command as the user gave it, for Python files. The paths in `tests` are absolute. */
export function commandSuites(project: Project, command: string, tests: string[], python: Interpreter): Suites {
  const step = shellStep(
    { command, env: pytestPlugin() },
    tests.map((path) => relative(project.cwd, path) || '.'),
  );
  return {
    reference: referenceSuite(relative(project.root, project.cwd), [], [{ ...step, python }]),
    command: step.shown,
    fast: { unsure: 'it was asked for' },
    dir: relative(project.root, project.cwd),
    python,
  };
}

/** The paths in `choice.tests` are absolute. */
export function detectSuites(project: Project, given: TestScript | undefined, choice: TestChoice): Suites {
  const forced = RUNNERS.find(({ name }) => name === choice.runner);
  const chosen = given?.tests.filter((step) => !forced || forced.recognises(step)) ?? [];
  const script = given && chosen.length > 0 ? { ...given, tests: chosen } : defaultScript(project, forced);
  const dir = relative(project.root, script.dir);
  const tests = (choice.tests ?? []).map((path) => relative(script.dir, path) || '.');
  const isVerbatim = choice.testCommand !== undefined && !forced;

  const steps = script.tests.map((step) => {
    const runner = isVerbatim ? undefined : RUNNERS.find((candidate) => candidate.recognises(step));
    return runner?.detect(step, { project, dir, tests }) ?? { plain: shellStep(step, tests), fast: undefined };
  });
  const before = script.before.map((step) => shellStep(step, []));
  const plain = steps.map((step) => step.plain);

  const fast = (): Suite | Unsure => {
    if (isVerbatim || choice.runner === REFERENCE) return { unsure: 'it was asked for' };
    if (before[0]) return { unsure: `the test script first runs \`${before[0].shown}\`` };
    if (steps.length > 1) return { unsure: 'the test script has several steps that run tests' };
    return steps[0]?.fast ?? { unsure: `there is no fast runner for \`${plain[0]?.shown}\`` };
  };
  return {
    reference: referenceSuite(dir, before, plain),
    command: [...before, ...plain].map(({ shown }) => shown).join(' && '),
    fast: fast(),
    dir,
  };
}

function defaultScript(project: Project, forced: Runner | undefined): TestScript {
  const runner = forced ?? RUNNERS.find((candidate) => candidate.isInstalled(project.packageDir));
  if (!runner) {
    throw usageError(
      `Found no way to run the tests: ${project.packageDir} has no "test" script in a package.json, and none of Vitest, Jest and Mocha is installed there.`,
      'Add a test script, or name the command with --test-command "…".',
    );
  }
  const step: ScriptStep = { command: runner.defaultArgv.join(' '), argv: runner.defaultArgv, env: {} };
  return { dir: project.packageDir, before: [], tests: [step] };
}
