/** Works out the settings that a project needs beyond the defaults. */

import { isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { entriesOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { isEnvironment } from '../../core/python.ts';
import type { TestChoice } from '../../core/result.ts';
import { findBase } from '../../project/base.ts';
import { validateConfig } from '../../project/config-validation.ts';
import { filesBelow } from '../../project/files.ts';
import { pathFrom } from '../../project/folders.ts';
import { branches } from '../../project/git.ts';
import { textOf } from '../../project/source.ts';
import { scriptsIn, testScriptIn } from '../../project/test-script.ts';
import { runsWith } from '../../runners/known.ts';
import { detect, type Detected, runnerOf, saysNoTests } from '../detection.ts';

export interface Settings extends Omit<TestChoice, 'tests'> {
  base?: string;
  failUnder?: number;
  model?: string;
}

const OTHER_BASES = ['develop', 'development', 'dev', 'trunk'];
const OTHER_SCRIPTS = ['test:unit', 'unit', 'tests', 'test:ci', 'spec'];

/** A wish that changes nothing is dropped. `dir` is the config's folder, and `detected` holds under the settings. */
export async function neededSettings(
  project: Project,
  dir: string,
  wishes: Settings,
): Promise<{ settings: Settings; detected: Detected[] }> {
  if (wishes.model !== undefined) validateConfig({ model: wishes.model }, 'the new config');
  const usual = await detect(project);
  const guessed = (wishes.runner ?? wishes.testCommand) === undefined ? await guessTests(project, usual) : wishes;
  let choice: TestChoice = {};
  let detected = usual;
  const adopt = async (more: TestChoice): Promise<void> => {
    if (Object.values(more).every((value) => value === undefined)) return;
    const next = await detect(project, { ...choice, ...more });
    if (outlineOf(next) !== outlineOf(detected)) [choice, detected] = [{ ...choice, ...more }, next];
  };
  await adopt({ python: wishes.python ?? guessPython(project, usual) });
  const fault = detected.find(({ language, suites }) => language === 'python' && suites instanceof UserError)?.suites;
  if (wishes.python !== undefined && fault instanceof UserError) throw fault;
  await adopt({ runner: guessed.runner, testCommand: guessed.testCommand });

  const { failUnder, model } = wishes;
  const python = choice.python && portable(project, dir, choice.python);
  return { settings: { base: await baseFor(project, wishes.base), ...choice, python, failUnder, model }, detected };
}

function outlineOf(detected: Detected[]): string {
  return JSON.stringify(
    detected.map(({ suites }) =>
      suites instanceof UserError ? suites.message : [runnerOf(suites), suites.command, suites.python?.prefix],
    ),
  );
}

/** For a package with no `test` script and no runner installed. */
async function guessTests(project: Project, usual: Detected[]): Promise<TestChoice> {
  const { root, packageDir, config } = project;
  const isLost = ({ language, suites }: Detected): boolean =>
    language === 'javascript' && suites instanceof UserError && saysNoTests(suites);
  // These settings would hold for every package and language.
  if (usual.length !== 1 || !isLost(usual[0]!) || (config.runner ?? config.testCommand) !== undefined) return {};
  for (const name of OTHER_SCRIPTS) {
    const script = testScriptIn(packageDir, [name]);
    if (!script) continue;
    const isBareNode = runsWith(script, 'node') && script.written === undefined;
    return isBareNode
      ? { runner: 'node', testCommand: scriptsIn(packageDir).get(name) }
      : { testCommand: `npm run ${name}` };
  }
  const tests = (await filesBelow(project, packageDir)).filter((file) => /\btest\b.*\.[cm]?[jt]s$/.test(file));
  return tests.some((file) => /["']node:test["']/.test(textOf(join(root, file)))) ? { runner: 'node' } : {};
}

/** An environment in the package's folder, under a name that `check` does not look for. */
function guessPython({ packageDir, config }: Project, usual: Detected[]): string | undefined {
  if (config.python !== undefined || !usual.some(({ language }) => language === 'python')) return undefined;
  const [only, other] = entriesOf(packageDir).filter(({ name }) => isEnvironment(join(packageDir, name)));
  return only && !other ? join(packageDir, only.name, 'bin/python') : undefined;
}

/** The config reads a word with no slash as a name on the `PATH`. */
function portable({ cwd, root }: Project, dir: string, python: string): string {
  const path = isEnvironment(resolve(cwd, python)) ? resolve(cwd, python, 'bin/python') : resolve(cwd, python);
  if (!python.includes('/') && path === resolve(cwd, python)) return python;
  if (isAbsolute(python) && !isWithin(path, root)) return path;
  return pathFrom(dir, path).replace(/^[^/]+$/, './$&');
}

async function baseFor({ root, git, config }: Project, wish: string | undefined): Promise<string | undefined> {
  if (!git) return wish;
  const repository = { root, ...git };
  const usual = await findBase(repository, { config: config.base }).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  if (wish !== undefined) {
    const { since } = await findBase(repository, { config: wish });
    return [since, since.replace(' ', ' origin/')].includes(usual?.since ?? '') ? undefined : wish;
  }
  // The only branch stops being the default as soon as there is another.
  if (config.base !== undefined || (usual && !usual.isOnlyBranch)) return undefined;
  const refs = await branches(root);
  return OTHER_BASES.find((name) => refs.has(`refs/heads/${name}`) || refs.has(`refs/remotes/origin/${name}`));
}
