/** Which tests judge a Python file: its own package's, and in a uv workspace those of the members that use it. */

import { dirname, join } from 'node:path';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Suites } from '../../core/runner.ts';
import { environmentIn } from '../../project/python/command.ts';
import { testFilesIn } from '../../project/python/folders.ts';
import { hasTests, pythonPackageOf, pythonTestsOf } from '../../project/python/index.ts';
import {
  type Member,
  memberIn,
  packageAround,
  type Workspace,
  workspaceAround,
} from '../../project/workspace/workspace.ts';
import { commandSuites } from '../../runners/index.ts';
import { PYTHON_RUNNERS, pythonSuites } from '../../runners/python/suites.ts';
import { REFERENCE } from '../../runners/reference/suite.ts';
import {
  commandFolder,
  type Lineup,
  namedTestsIn,
  narrowed,
  ownChoice,
  type PackageTests,
  packageTests,
} from './package-tests.ts';

export class PythonLineups {
  readonly #project: Project;
  readonly #choice: TestChoice;
  readonly #tests = new Map<string, PackageTests>();
  readonly #isTested = new Map<Member, boolean>();

  constructor(project: Project, choice: TestChoice) {
    this.#project = project;
    this.#choice = choice;
  }

  async of(file: string): Promise<Lineup> {
    const project = this.#project;
    const folder = dirname(join(project.root, file));
    const workspace = await workspaceAround(project, folder, 'python');
    const member = workspace?.memberAt(folder);
    const own = await this.#testsOf(file, member ?? packageAround(project, folder, 'python'), false);
    if (!workspace || !member || !workspace.members.some((other) => this.#hasOwnTests(workspace, other))) {
      return narrowed(project, this.#choice, [own], true);
    }
    // With no tests of its own, the root would only collect those of every member at once.
    const isBorrowed = !this.#hasOwnTests(workspace, member) && isWithin(workspace.top.path, own.pkg.path);
    const skipsOwn =
      isBorrowed && !this.#hasOwnTests(workspace, workspace.top) && this.#choice.testCommand === undefined;
    const lineup = skipsOwn ? [] : [own];
    for (const user of workspace.dependentsOf(member).filter((other) => this.#hasOwnTests(workspace, other))) {
      lineup.push(await this.#testsOf(join(user.dir, 'pyproject.toml'), user, true));
    }
    return narrowed(project, this.#choice, lineup, true);
  }

  #hasOwnTests(workspace: Workspace, member: Member): boolean {
    return once(this.#isTested, member, () => {
      if (ownChoice(this.#project, this.#choice, member)) return true;
      if (member !== workspace.top) return hasTests(member.path);
      const isOwn = (file: string): boolean => workspace.memberAt(join(member.path, file)) === member;
      return testFilesIn(member.path).some((file) => isOwn(file) && !file.endsWith('conftest.py'));
    });
  }

  async #testsOf(file: string, pkg: Member, mayBeEmpty: boolean): Promise<PackageTests> {
    const project = this.#project;
    const own = ownChoice(project, this.#choice, pkg);
    const { testCommand, runner } = own ?? this.#choice;
    const commandDir = own ? pkg.path : commandFolder(project, this.#choice);
    const named = testCommand === undefined ? undefined : environmentIn(testCommand, commandDir);
    const found = await pythonPackageOf(project, file, named?.python ?? this.#choice.python);
    const dir = testCommand === undefined ? found.dir : commandDir;
    const detect = (): Suites[] => {
      const paths = namedTestsIn(project, this.#choice, dir, true) ?? [];
      if (testCommand !== undefined)
        return [commandSuites(project, dir, { shown: testCommand, run: named?.command }, paths, found.interpreter)];
      const tests = pythonTestsOf(found, PYTHON_RUNNERS.includes(runner ?? '') ? runner : undefined);
      return [pythonSuites(project, found, tests, { paths, onlyReference: runner === REFERENCE })];
    };
    return once(this.#tests, JSON.stringify([found.interpreter.path, dir, testCommand, runner]), () =>
      packageTests(memberIn(project, dir, 'python'), mayBeEmpty, detect),
    );
  }
}
