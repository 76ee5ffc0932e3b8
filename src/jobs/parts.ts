/** Tells which tests judge a file, and which package it belongs to. */

import { dirname, join, relative } from 'node:path';
import { usageError, UserError } from '../core/errors.ts';
import { once } from '../core/once.ts';
import type { PackageRef, Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import { languageOf } from '../languages/index.ts';
import { packageAround, workspaceAround } from '../project/workspace/workspace.ts';
import type { DetectedSuites } from '../runners/index.ts';
import { JAVASCRIPT_RUNNERS } from '../runners/known.ts';
import { PYTHON_RUNNERS } from '../runners/python/suites.ts';
import { REFERENCE } from '../runners/reference/suite.ts';
import { JavaScriptLineups } from './lineups/javascript.ts';
import type { Lineup } from './lineups/package-tests.ts';
import { PythonLineups } from './lineups/python.ts';

export function isPython(file: string): boolean {
  return languageOf(file)?.dialect(file) === 'python';
}

export class Parts {
  readonly #project: Project;
  readonly #javascript: JavaScriptLineups;
  readonly #python: PythonLineups;
  readonly #byFolder = new Map<string, Promise<Lineup>>();

  constructor(project: Project, choice: TestChoice) {
    const names = [...JAVASCRIPT_RUNNERS, ...PYTHON_RUNNERS, REFERENCE];
    for (const { runner } of [choice, ...project.config.packages.map(({ settings }) => settings)]) {
      if (runner === undefined || names.includes(runner)) continue;
      const [own, other] = runner === choice.runner ? ['--runner', '--test-command'] : ['"runner"', '"testCommand"'];
      throw usageError(
        `There is no runner named "${runner}".`,
        `Use ${own} with one of ${names.join(', ')}, or ${other} for any other.`,
      );
    }
    this.#project = project;
    this.#javascript = new JavaScriptLineups(project, choice);
    this.#python = new PythonLineups(project, choice);
  }

  /** Whether it has looked for Python's tests, and so holds what it found of an interpreter. */
  get knowsPython(): boolean {
    return [...this.#byFolder.keys()].some((key) => key.startsWith('true '));
  }

  /** The JavaScript tests that code of the folder where the command ran meets first, if there are any. */
  async usual(): Promise<DetectedSuites | undefined> {
    const { root, packageDir } = this.#project;
    try {
      const [first] = await this.of(relative(root, join(packageDir, 'index.js')));
      return first?.suites()[0];
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  /** The tests of a package are always the same object. Rejects with a `UserError` when `--tests` names none of them. */
  of(file: string): Promise<Lineup> {
    const lineups = isPython(file) ? this.#python : this.#javascript;
    return once(this.#byFolder, `${isPython(file)} ${dirname(file)}`, () => lineups.of(file));
  }

  /** The packages of these files that have gates of their own: those of a workspace, and those that the config names. */
  async packagesOf(files: string[]): Promise<PackageRef[]> {
    const project = this.#project;
    const packages = new Map<string, PackageRef>();
    for (const file of new Map(files.map((one) => [`${isPython(one)} ${dirname(one)}`, one])).values()) {
      const [folder, ecosystem] = [
        dirname(join(project.root, file)),
        isPython(file) ? 'python' : 'javascript',
      ] as const;
      const nearest = packageAround(project, folder, ecosystem);
      const isNamed = project.config.packages.some(({ matches }) => matches(nearest));
      const member = (await workspaceAround(project, folder, ecosystem))?.memberAt(folder);
      const pkg = isNamed && (!member || nearest.name !== undefined) ? nearest : member;
      if (pkg) packages.set(pkg.dir, { dir: pkg.dir, name: pkg.name });
    }
    return [...packages.values()].toSorted((a, b) => (a.dir < b.dir ? -1 : 1));
  }
}
