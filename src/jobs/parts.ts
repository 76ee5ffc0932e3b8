/** Tells which tests judge a file. A repository has one part for each language and package that a job touches. */

import { statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { usageError, UserError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import type { Suites } from '../core/runner.ts';
import { languageOf } from '../languages/index.ts';
import { firstWith, upwards } from '../project/folders.ts';
import { pythonPackageOf, pythonTestsOf } from '../project/python/index.ts';
import { readTestScript } from '../project/test-script.ts';
import { commandSuites, detectSuites, JAVASCRIPT_RUNNERS } from '../runners/index.ts';
import { PYTHON_RUNNERS, pythonSuites } from '../runners/python/suites.ts';
import { REFERENCE } from '../runners/reference/suite.ts';

export function isPython(file: string): boolean {
  return languageOf(file)?.dialect(file) === 'python';
}

export class Parts {
  readonly #project: Project;
  readonly #choice: TestChoice;
  readonly #known = new Map<string, Suites>();

  constructor(project: Project, choice: TestChoice) {
    const names = [...JAVASCRIPT_RUNNERS, ...PYTHON_RUNNERS, REFERENCE];
    if (choice.runner !== undefined && !names.includes(choice.runner)) {
      throw usageError(
        `There is no runner named "${choice.runner}".`,
        `Use --runner with one of ${names.join(', ')}, or --test-command for any other.`,
      );
    }
    this.#project = project;
    this.#choice = choice;
  }

  /** The JavaScript tests of the package in which the command ran, if it has any. */
  usual(): Suites | undefined {
    try {
      return this.#javascript(this.#project.packageDir);
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  /** Files of one part get the same object. Throws a `UserError` when there is no way to run its tests. */
  async of(file: string): Promise<Suites> {
    if (isPython(file)) return this.#python(file);
    const { root, packageDir } = this.#project;
    return (
      this.usual() ??
      this.#javascript(firstWith('package.json', upwards(dirname(join(root, file)), root)) ?? packageDir)
    );
  }

  /** In the order in which each part first comes up. */
  async divide<T>(items: T[], fileOf: (item: T) => string): Promise<Map<Suites, T[]>> {
    const parts = new Map<Suites, T[]>();
    for (const item of items) {
      const suites = await this.of(fileOf(item));
      if (!parts.has(suites)) parts.set(suites, []);
      parts.get(suites)!.push(item);
    }
    return parts;
  }

  #javascript(packageDir: string): Suites {
    const project = { ...this.#project, packageDir };
    const { testCommand, runner } = this.#choice;
    return this.#once(packageDir, () => {
      const script = readTestScript(project, testCommand);
      const dir = script?.dir ?? packageDir;
      const choice = { testCommand, runner: PYTHON_RUNNERS.includes(runner ?? '') ? undefined : runner };
      return this.#once(`tests in ${dir}`, () =>
        detectSuites(project, script, { ...choice, tests: this.#testsIn(dir, false) }),
      );
    });
  }

  async #python(file: string): Promise<Suites> {
    const project = this.#project;
    const { testCommand, runner, python } = this.#choice;
    const found = await pythonPackageOf(project, file, python);
    const dir = testCommand === undefined ? found.dir : project.cwd;
    return this.#once(`${found.interpreter.path} in ${dir}`, () => {
      const paths = this.#testsIn(dir, true);
      if (testCommand !== undefined) return commandSuites(project, testCommand, paths, found.interpreter);
      const tests = pythonTestsOf(found, PYTHON_RUNNERS.includes(runner ?? '') ? runner : undefined);
      return pythonSuites(project, found, tests, { paths, onlyReference: runner === REFERENCE });
    });
  }

  /** Those of `--tests` that belong to a part, as absolute paths. */
  #testsIn(dir: string, inPython: boolean): string[] {
    const { cwd } = this.#project;
    const given = (this.#choice.tests ?? []).map((path) => resolve(cwd, path));
    const own = given.filter(
      (path) => isWithin(path, dir) && (statSync(path).isDirectory() || isPython(path) === inPython),
    );
    if (own.length > 0 || given.length === 0) return own;
    throw usageError(
      `--tests names no ${inPython ? 'Python' : 'JavaScript'} tests in ${relative(cwd, dir) || 'this folder'}, but code there is in scope.`,
      'Name its tests too, or narrow the scope with a path.',
    );
  }

  #once(key: string, make: () => Suites): Suites {
    if (!this.#known.has(key)) this.#known.set(key, make());
    return this.#known.get(key)!;
  }
}
