/** The JavaScript runners that have a fast path, and which of them a package has. */

import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project, ScriptStep, TestScript } from '../core/project.ts';
import { entriesOf } from '../core/look.ts';
import { textOf } from '../project/source.ts';
import { jest } from './jest/runner.ts';
import { mocha } from './mocha/runner.ts';
import { node } from './node/runner.ts';
import type { Runner } from './runner.ts';
import { vitest } from './vitest/runner.ts';

export const RUNNERS: Runner[] = [vitest, jest, mocha, node];
export const JAVASCRIPT_RUNNERS = RUNNERS.map(({ name }) => name);

/** In a workspace, every runner may be within reach of a package, so its own files choose. */
export function runnerSetUpIn(dir: string): string | undefined {
  const names = entriesOf(dir).map(({ name }) => name);
  const manifest = textOf(join(dir, 'package.json'));
  const installed = RUNNERS.filter((runner) => runner.isInstalled(dir));
  const isConfigured = ({ name }: Runner): boolean =>
    names.some((file) => new RegExp(`^${name}\\.(?:config|workspace)\\.|^\\.${name}rc`).test(file)) ||
    new RegExp(`"${name}"\\s*:\\s*\\{`).test(manifest);
  return installed.find(isConfigured)?.name;
}

export function hasRunner(dir: string): boolean {
  return RUNNERS.some((runner) => runner.isInstalled(dir));
}

export function runsWith(script: TestScript, runner: string): boolean {
  return script.tests.some((step) => RUNNERS.find(({ name }) => name === runner)?.recognises(step));
}

export function defaultScript({ packageDir }: Project, forced: Runner | undefined): TestScript {
  const installed = RUNNERS.filter((candidate) => candidate.isInstalled(packageDir));
  const [setUp, manifest] = [runnerSetUpIn(packageDir), textOf(join(packageDir, 'package.json'))];
  const runner =
    forced ??
    installed.find(({ name }) => name === setUp) ??
    installed.find(({ name }) => manifest.includes(`"${name}"`)) ??
    installed[0];
  if (!runner) {
    throw usageError(
      `Found no way to run the tests: ${packageDir} has no "test" script in a package.json, and none of Vitest, Jest and Mocha is installed there.`,
      'Add a test script, or name the command with --test-command "…".',
      'no-runner',
    );
  }
  const step: ScriptStep = { command: runner.defaultArgv.join(' '), argv: runner.defaultArgv, env: {} };
  return { dir: packageDir, before: [], tests: [step] };
}
