/** Chooses the suite in which a file's new tests stand, also where the project has never run a test. */

import { dirname, join, relative } from 'node:path';
import { usageError, UserError } from '../../../core/errors.ts';
import { once } from '../../../core/once.ts';
import type { Project } from '../../../core/project.ts';
import { textOf } from '../../../project/source.ts';
import { packageAround } from '../../../project/workspace/workspace.ts';
import { type DetectedSuites, detectSuites } from '../../../runners/index.ts';
import { hasRunner } from '../../../runners/known.ts';
import { Legs } from '../../legs.ts';
import { isPython, type Parts } from '../../parts.ts';

export interface Choice {
  suites: DetectedSuites;
  /** No command of the project's runs it, so `check` knows nothing of it. */
  isLent: boolean;
}

export class SuiteChooser {
  readonly #project: Project;
  readonly #parts: Parts;
  readonly #notes: string[];
  readonly #lent = new Map<string, DetectedSuites>();

  constructor(project: Project, parts: Parts, notes: string[]) {
    this.#project = project;
    this.#parts = parts;
    this.#notes = notes;
  }

  async of(file: string): Promise<Choice | UserError> {
    const [{ suites } = { suites: undefined }] = new Legs().of(await this.#parts.of(file));
    if (suites instanceof UserError && suites.problem.kind !== 'no-runner') return suites;
    if (suites && !(suites instanceof UserError)) return { suites, isLent: false };
    return this.#lend(file);
  }

  #lend(file: string): Choice | UserError {
    const project = this.#project;
    const ecosystem = isPython(file) ? 'python' : 'javascript';
    const { path: packageDir } = packageAround(project, dirname(join(project.root, file)), ecosystem);
    const where = relative(project.cwd, packageDir) || 'this package';
    if (isPython(file))
      return usageError(`No tests are set to run for ${where}.`, 'Add a test file there, or give --test-command "…".');
    const isInstalled = hasRunner(packageDir);
    const listed = /"(vitest|jest|mocha)"\s*:/.exec(textOf(join(packageDir, 'package.json')))?.[1];
    if (!isInstalled && listed)
      return usageError(
        `The package.json of ${where} lists ${listed}, which is not installed.`,
        "Install the project's dependencies (npm install, or your package manager's equivalent), then run testbite again.",
      );
    if (!isInstalled && !/\.[cm]?js$/.test(file))
      return usageError(
        `Tests of ${file} need a runner that can compile it, and ${where} has no "test" script and none of Vitest, Jest and Mocha.`,
        'Add one with `npm install -D vitest`, or name a command with --test-command "…".',
      );
    const suites = once(this.#lent, packageDir, () => {
      const found = detectSuites({ ...project, packageDir }, undefined, isInstalled ? {} : { runner: 'node' })[0]!;
      this.#notes.push(
        `There is no "test" script in ${where}, so the tests ran with \`${found.command}\`. To keep any, make that the script.`,
      );
      return found;
    });
    return { suites, isLent: true };
  }
}
