/** Which tests judge a JavaScript file: its own package's, and in a workspace those of the packages that use it. */

import { dirname, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { PreparingStep, Project, TestScript } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { firstWith, upwards } from '../../project/folders.ts';
import { entriesOf } from '../../core/look.ts';
import { textOf } from '../../project/source.ts';
import { readTestScript, testScriptIn } from '../../project/test-script.ts';
import { buildsFor } from '../../project/workspace/builds.ts';
import { buildsEverything, memberScript, type RootScript, rootScriptOf } from '../../project/workspace/scripts.ts';
import { hasTestFiles } from '../../project/workspace/test-files.ts';
import {
  type Member,
  memberIn,
  packageAround,
  type Workspace,
  workspaceAround,
} from '../../project/workspace/workspace.ts';
import { type DetectedSuites, detectSuites } from '../../runners/index.ts';
import { hasRunner, JAVASCRIPT_RUNNERS, runnerSetUpIn, runsWith } from '../../runners/known.ts';
import { PYTHON_RUNNERS } from '../../runners/python/suites.ts';
import {
  commandFolder,
  type Lineup,
  namedTestsIn,
  narrowed,
  ownChoice,
  type PackageTests,
  packageTests,
} from './package-tests.ts';

/** One way to run tests. With no script, the runner that is installed in `dir` runs bare. */
interface Way {
  dir: string;
  script: TestScript | undefined;
  choice: TestChoice;
  workspace?: Workspace;
  /** What the root's script runs before it fans out. */
  carried?: PreparingStep[];
}

export class JavaScriptLineups {
  readonly #project: Project;
  readonly #choice: TestChoice;
  readonly #tests = new Map<string, PackageTests>();
  readonly #own = new Map<Member, Lineup>();
  readonly #lineups = new Map<Member, Lineup>();
  readonly #rootScripts = new Map<Workspace, RootScript>();
  readonly #alone = new Map<string, PackageTests | undefined>();

  constructor(project: Project, choice: TestChoice) {
    this.#project = project;
    this.#choice = choice;
  }

  async of(file: string): Promise<Lineup> {
    const project = this.#project;
    const folder = dirname(join(project.root, file));
    const workspace = await workspaceAround(project, folder, 'javascript');
    const nearest = packageAround(project, folder, 'javascript');
    const isOutsider =
      workspace && workspace.memberAt(folder) === workspace.top && this.#standsApart(workspace, nearest);
    const lineup = workspace && !isOutsider ? this.#inWorkspace(workspace, workspace.memberAt(folder)) : undefined;
    return narrowed(project, this.#choice, lineup ?? [this.#standalone(nearest, isOutsider === true)], false);
  }

  /** Whether a package that a workspace holds, but does not list, has to be judged by its own tests. */
  #standsApart(workspace: Workspace, pkg: Member): boolean {
    if (pkg.path === workspace.top.path) return false;
    if (pkg.path === this.#project.packageDir || ownChoice(this.#project, this.#choice, pkg)) return true;
    return this.#ownTests(workspace, workspace.top).length === 0 && testScriptIn(pkg.path) !== undefined;
  }

  /** The tests of the folder where the command ran come before those of the file's own package. */
  #standalone(pkg: Member, prefersOwn: boolean): PackageTests {
    const own = ownChoice(this.#project, this.#choice, pkg);
    if (own) return this.#overridden(pkg, own);
    const { packageDir } = this.#project;
    const cwd = commandFolder(this.#project, this.#choice);
    const around = (dir: string): Way => {
      const script = readTestScript({ ...this.#project, cwd, packageDir: dir }, this.#choice.testCommand);
      return { dir: script?.dir ?? dir, script, choice: this.#choice };
    };
    const usual = once(this.#alone, packageDir, () => {
      const way = around(packageDir);
      return way.script || hasRunner(packageDir) || this.#choice.runner === 'node' ? this.#testsBy(way) : undefined;
    });
    return (
      (prefersOwn ? undefined : usual) ?? once(this.#alone, `of ${pkg.path}`, () => this.#testsBy(around(pkg.path)))!
    );
  }

  /** `undefined` when none of the workspace's packages has tests that can run on their own. */
  #inWorkspace(workspace: Workspace, member: Member): Lineup | undefined {
    const { top, members } = workspace;
    const lineup = once(this.#lineups, member, () => {
      const { testCommand } = this.#choice;
      const command = testCommand === undefined ? undefined : this.#byCommand(workspace, testCommand);
      const root = command ? [command] : this.#ownTests(workspace, top);
      const isOverridden = (pkg: Member): boolean => ownChoice(this.#project, this.#choice, pkg) !== undefined;
      const testsOf = (pkg: Member): Lineup => {
        const own = command && !isOverridden(pkg) ? [] : this.#ownTests(workspace, pkg);
        return own.length > 0 ? own : root;
      };
      const isRootFirst = this.#isAtRoot(workspace) && !isOverridden(member);
      const hasRootTests = root.length > 0 && (command !== undefined || hasTestFiles(workspace, top));
      return [
        ...(isRootFirst ? root : []),
        ...[member, ...workspace.dependentsOf(member).filter((user) => user !== top)].flatMap(testsOf),
        ...(hasRootTests ? root : []),
      ];
    });
    return lineup.length > 0 || members.some((pkg) => this.#ownTests(workspace, pkg).length > 0) ? lineup : undefined;
  }

  #isAtRoot({ top }: Workspace): boolean {
    return isWithin(top.path, this.#project.packageDir);
  }

  #byCommand(workspace: Workspace, testCommand: string): PackageTests {
    const cwd = commandFolder(this.#project, this.#choice);
    const script = readTestScript({ ...this.#project, cwd }, testCommand)!;
    return this.#testsBy({ dir: script.dir, script, choice: this.#choice, workspace });
  }

  #overridden(pkg: Member, choice: TestChoice, workspace?: Workspace): PackageTests {
    const dir = pkg.path;
    const script =
      choice.testCommand === undefined
        ? testScriptIn(dir)
        : readTestScript({ ...this.#project, cwd: dir, packageDir: dir }, choice.testCommand);
    return this.#testsBy({ dir, script, choice, workspace });
  }

  /** None or one. */
  #ownTests(workspace: Workspace, member: Member): Lineup {
    return once(this.#own, member, () => {
      const own = ownChoice(this.#project, this.#choice, member);
      if (own) return [this.#overridden(member, own, workspace)];
      const way = member === workspace.top ? this.#rootWay(workspace) : this.#memberWay(workspace, member);
      return way ? [this.#testsBy(way)] : [];
    });
  }

  #rootWay(workspace: Workspace): Way | undefined {
    const { path: dir } = workspace.top;
    const { own, fanOut } = once(this.#rootScripts, workspace, () => rootScriptOf(dir));
    return own || (!fanOut && isSetUpToTest(workspace))
      ? { dir, script: own, choice: this.#choice, workspace }
      : undefined;
  }

  #memberWay(workspace: Workspace, member: Member): Way | undefined {
    const { fanOut } = once(this.#rootScripts, workspace, () => rootScriptOf(workspace.top.path));
    const isAtRoot = this.#isAtRoot(workspace);
    const script = memberScript(member, fanOut, isAtRoot);
    const { own } = this.#rootScripts.get(workspace)!;
    const isLeftToRoot =
      own !== undefined ||
      (this.#ownTests(workspace, workspace.top).length > 0 && runnerSetUpIn(member.path) === undefined);
    if (!script && (isLeftToRoot || !hasTestFiles(workspace, member))) return undefined;
    // A runner that was named for all is no reason to run another runner's tests with it.
    const { runner = '' } = this.#choice;
    const misfits = script && JAVASCRIPT_RUNNERS.includes(runner) && !runsWith(script, runner);
    const choice = misfits && member.path !== this.#project.packageDir ? {} : this.#choice;
    return { dir: member.path, script, choice, workspace, carried: isAtRoot ? fanOut?.before : undefined };
  }

  #testsBy({ dir, script, choice: { runner, testCommand }, workspace, carried = [] }: Way): PackageTests {
    const project = { ...this.#project, packageDir: dir };
    const detect = (): DetectedSuites[] => {
      if (testCommand === undefined) refusePlugAndPlay(project);
      const tests = namedTestsIn(project, this.#choice, dir, false);
      const choice = { testCommand, tests, runner: PYTHON_RUNNERS.includes(runner ?? '') ? undefined : runner };
      return detectSuites(project, script, choice, [...carried, ...this.#buildsFor(dir, script, workspace)]);
    };
    const mayBeEmpty = workspace !== undefined && dir !== workspace.top.path && dir !== this.#project.packageDir;
    return once(this.#tests, JSON.stringify([dir, runner, testCommand]), () =>
      packageTests(memberIn(project, dir, 'javascript'), mayBeEmpty && !this.#choice.tests, detect),
    );
  }

  #buildsFor(dir: string, script: TestScript | undefined, workspace: Workspace | undefined): PreparingStep[] {
    if (!workspace || script?.before.some(buildsEverything)) return [];
    const member = workspace.memberAt(dir);
    const tested =
      member === workspace.top
        ? workspace.members.filter((other) => other === member || hasTestFiles(workspace, other))
        : [member];
    // A script that builds first takes care of its own package.
    const commands = script?.before.length ? undefined : (script?.tests ?? []).map(({ command }) => command).join(' ');
    return buildsFor(this.#project, workspace, tested, commands);
  }
}

/** For a root with no test script. A config there may only be one that the packages share. */
function isSetUpToTest(workspace: Workspace): boolean {
  const { top, members } = workspace;
  const isConfigured = runnerSetUpIn(top.path) !== undefined;
  const hasTests = hasRunner(top.path) && hasTestFiles(workspace, top);
  if (!members.some(({ path }) => testScriptIn(path))) return isConfigured || hasTests;
  const configs = entriesOf(top.path).filter(({ name }) => /^(?:vitest|jest)\.(?:config|workspace)\./.test(name));
  const listsProjects = configs.some(({ name }) =>
    /\.workspace\.|\bprojects\b/.test(name + textOf(join(top.path, name))),
  );
  return isConfigured && (hasTests || listsProjects);
}

function refusePlugAndPlay({ root, packageDir }: Project): void {
  const top = firstWith('.pnp.cjs', upwards(packageDir, root));
  // With no package to resolve, the tests need none of it.
  if (top === undefined || !/"(?:npm:|virtual:|workspace:[^.])/.test(textOf(join(top, '.pnp.cjs')))) return;
  throw usageError(
    `${top} is installed with Yarn's Plug'n'Play, which testbite cannot carry into its private copy.`,
    'Install with node_modules for this run: YARN_NODE_LINKER=node-modules yarn install. To keep that, set "nodeLinker: node-modules" in .yarnrc.yml.',
  );
}
