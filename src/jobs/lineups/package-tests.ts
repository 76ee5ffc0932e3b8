/** The tests of one package, and what both languages need to choose them. */

import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { settingsOf } from '../../project/config.ts';
import { upwards } from '../../project/folders.ts';
import { isPackage } from '../../project/project.ts';
import type { Member } from '../../project/workspace/workspace.ts';
import type { DetectedSuites } from '../../runners/index.ts';
import { REFERENCE } from '../../runners/reference/suite.ts';

export interface PackageTests {
  pkg: Member;
  /** In a workspace, a package's script may find no test, and that is no fault. */
  mayBeEmpty: boolean;
  /** Always the same objects. Throws a `UserError` when there is no way to run them. */
  suites(): DetectedSuites[];
}

/** The packages whose tests judge a file, in the order in which a mutant is put to them. */
export type Lineup = PackageTests[];

export function packageTests(pkg: Member, mayBeEmpty: boolean, detect: () => DetectedSuites[]): PackageTests {
  let suites: DetectedSuites[] | undefined;
  return { pkg, mayBeEmpty, suites: () => (suites ??= detect()) };
}

/** The runner or command that `packages` in the config gives a package, unless a flag overrules it. */
export function ownChoice({ config }: Project, choice: TestChoice, pkg: Member): TestChoice | undefined {
  const { runner, testCommand } = settingsOf(config, pkg);
  if ((runner ?? testCommand) === undefined) return undefined;
  if (choice.runner === config.runner && choice.testCommand === config.testCommand) return { runner, testCommand };
  const onlySlows = choice.runner === REFERENCE && choice.testCommand === undefined;
  return onlySlows ? { runner: REFERENCE, testCommand } : undefined;
}

/**
 * Where the chosen command runs. The config's is known by its text, since a saved report holds no more. A package
 * below the config runs it in its own folder, as it would a script.
 */
export function commandFolder({ cwd, config }: Project, { testCommand }: TestChoice): string {
  if (testCommand === undefined || testCommand !== config.testCommand) return cwd;
  return upwards(cwd, config.dir).find(isPackage) ?? config.dir;
}

/** What `--tests` names of the tests in a folder, as absolute paths: none for all of them, `undefined` for none. */
export function namedTestsIn(
  { cwd }: Project,
  { tests = [] }: TestChoice,
  dir: string,
  inPython: boolean,
): string[] | undefined {
  const given = tests.map((path) => resolve(cwd, path));
  const own = given.filter(
    (path) => isWithin(path, dir) && (statSync(path).isDirectory() || path.endsWith('.py') === inPython),
  );
  if (own.length > 0 || given.length === 0) return own;
  return given.some((path) => isWithin(dir, path)) ? [] : undefined;
}

/** Each once, less those that the config or `--tests` leaves out. */
export function narrowed(project: Project, choice: TestChoice, lineup: Lineup, inPython: boolean): Lineup {
  const counts = ({ pkg }: PackageTests): boolean =>
    choice.testCommand !== undefined || !settingsOf(project.config, pkg).isUntested;
  const all = [...new Set(lineup)].filter(counts);
  const named = all.filter(({ pkg }) => namedTestsIn(project, choice, pkg.path, inPython));
  if (named.length > 0 || !all[0]) return named;
  throw usageError(
    `--tests names no ${inPython ? 'Python' : 'JavaScript'} tests in ${relative(project.cwd, all[0].pkg.path) || 'this folder'}, but code there is in scope.`,
    'Name its tests too, or narrow the scope with a path.',
  );
}
