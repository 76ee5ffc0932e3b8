/** The ways to run a Python package's tests: its plain command, and the fast runner. */

import { relative } from 'node:path';
import type { Project } from '../../core/project.ts';
import type { PythonPackage, PythonTests } from '../../core/python.ts';
import type { TestGroup } from '../../core/run.ts';
import type { Suite, Suites } from '../../core/runner.ts';
import { quote } from '../../project/script/shell.ts';
import { referenceSuite } from '../reference/suite.ts';
import type { Common } from './forks.ts';
import { PYTEST_BAIL, pytestPlugin } from './plugin.ts';
import type { Command } from './supervisor.ts';
import { PythonWorker } from './worker.ts';

export const PYTHON_RUNNERS = ['pytest', 'unittest', 'django'];

/** `paths` are the absolute paths of the tests to keep to. */
export function pythonSuites(
  project: Project,
  { dir: absoluteDir, interpreter }: PythonPackage,
  detected: PythonTests,
  { paths, onlyReference }: { paths: string[]; onlyReference: boolean },
): Suites {
  const dir = relative(project.root, absoluteDir);
  const args = withPaths(
    detected,
    paths.map((path) => relative(absoluteDir, path) || '.'),
  );
  const isPytest = detected.runner === 'pytest';
  const tests = { ...detected, args, env: { ...detected.env, ...(isPytest && pytestPlugin()) } };
  // Where `sys.argv` is otherwise empty, code under test may be parsing it.
  const takesFlag = !isPytest && args.join(' ') !== '-m unittest';
  const shown = ['python', ...args].map(quote).join(' ');
  const plain = {
    shown,
    argv: ['python', ...args],
    bailArgs: takesFlag ? ['--failfast'] : [],
    bailEnv: isPytest ? PYTEST_BAIL : {},
    env: tests.env,
    python: interpreter,
  };
  return {
    reference: referenceSuite(dir, [], [plain]),
    command: shown,
    dir,
    python: interpreter,
    fast: onlyReference ? { unsure: 'it was asked for' } : forkingSuite({ interpreter, tests, dir }),
  };
}

function withPaths({ runner, args }: PythonTests, paths: string[]): string[] {
  if (paths.length === 0) return args;
  if (runner === 'pytest') return [...args, ...paths];
  const modules = paths.map((path) => path.replace(/\.py$/, '').replaceAll('/', '.'));
  if (runner === 'django') return [...args, ...modules];
  const isOneFolder = paths.length === 1 && !paths[0]!.endsWith('.py');
  return ['-m', 'unittest', ...(isOneFolder ? ['discover', '-s', paths[0]!] : modules)];
}

function forkingSuite(command: Command): Suite {
  const common: Common = { command, files: [], passedFrom: [], notes: new Set() };
  const group: TestGroup = { id: 'all', files: [] };
  return {
    runner: command.tests.runner,
    parallel: true,
    startsClean: true,
    notes: common.notes,
    async open({ copies, number, overlay }, signal) {
      common.files = [...overlay.keys()];
      const copy = copies.make(number);
      if (number > 1) await copy.prepare(signal);
      const worker = new PythonWorker(copy, common, group);
      // The first is needed at once. The others go no further: loading the project may touch what the tests share.
      if (number > 1) await worker.forks.cold(signal);
      return worker;
    },
  };
}
