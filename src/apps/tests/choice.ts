/** Chooses the runner for a project's tests of its running program, and for each of those tests. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UserError, usageError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { upwards } from '../../project/folders.ts';
import { isPythonProject, listsRequirements } from '../../project/python/folders.ts';
import { hasTests, pythonPackageOf } from '../../project/python/index.ts';
import { textOf } from '../../project/source.ts';
import { scriptsIn } from '../../project/test-script.ts';
import { runnerSetUpIn } from '../../runners/known.ts';
import type { Harness } from './harness.ts';
import { isPackaged, nodeTest, packaged, type PackagedRunner } from './javascript.ts';
import { pytest } from './python.ts';

/** They say how to run the unit tests, and nothing of these. */
const OTHERS = ['unittest', 'django', 'reference'];
const MODULES: Record<PackagedRunner, string> = { vitest: 'vitest', jest: '@jest/globals', mocha: 'mocha' };
const PACKAGES = Object.keys(MODULES).filter(isPackaged);

export async function harnessOf(
  project: Project,
  { runner = project.config.runner, python }: TestChoice,
): Promise<Harness> {
  if (runner === 'node') return nodeTest;
  if (runner === undefined || OTHERS.includes(runner)) return (await detected(project, python)) ?? nodeTest;
  if (runner !== 'pytest' && !isPackaged(runner))
    throw usageError(
      `There is no runner "${runner}".`,
      'Choose vitest, jest, mocha, node or pytest, or leave out --runner.',
    );
  const chosen = runner === 'pytest' ? await pytestIn(project, python) : packaged(runner, project);
  if (chosen) return chosen;
  throw usageError(
    `The tests are to be written for ${runner}, which is not installed for ${project.cwd}.`,
    'Install it, or use --runner node, which needs nothing.',
  );
}

/** A model may write for another runner than it was asked to. */
export function harnessFor(text: string, usual: Harness, project: Project): Harness {
  if (usual.interpreter !== undefined) return usual;
  const imports = (module: string): boolean =>
    new RegExp(`^(?:import\\b.*|\\} *)from *['"]${module}['"]`, 'm').test(text);
  const name = PACKAGES.find((one) => imports(MODULES[one]));
  return (name && packaged(name, project)) ?? (imports('node:test') ? nodeTest : usual);
}

/** The nearer of a Python project and a package comes first. */
async function detected(project: Project, python: string | undefined): Promise<Harness | undefined> {
  const { root, cwd, packageDir } = project;
  const marked = upwards(cwd, root).find((folder) => isPythonProject(folder) || listsRequirements(folder));
  const isPackage = existsSync(join(packageDir, 'package.json'));
  const isPythonFirst = python !== undefined || (marked !== undefined && !isWithin(packageDir, marked));
  const own = isPackage ? javaScriptIn(project) : undefined;
  if (own && !isPythonFirst) return own;
  if (!isPythonFirst && marked === undefined && (isPackage || !hasTests(cwd))) return undefined;
  try {
    return (await pytestIn(project, python)) ?? own;
  } catch (error) {
    // The app may run in a container, with no Python here.
    if (python === undefined && error instanceof UserError) return own;
    throw error;
  }
}

/** A runner that is only some dependency's is not the project's. */
function javaScriptIn(project: Project): Harness | undefined {
  for (const dir of upwards(project.packageDir, project.root)) {
    const script = scriptsIn(dir).get('test') ?? '';
    if (/ --test(?: |$)/.test(script)) return nodeTest;
    const manifest = textOf(join(dir, 'package.json'));
    const names = [
      ...PACKAGES.filter((name) => new RegExp(`\\b${name}\\b`).test(script)),
      runnerSetUpIn(dir),
      ...PACKAGES.filter((name) => manifest.includes(`"${name}"`)),
    ];
    const [found] = names.filter(isPackaged).flatMap((name) => packaged(name, project) ?? []);
    if (found) return found;
  }
  return undefined;
}

async function pytestIn(project: Project, python: string | undefined): Promise<Harness | undefined> {
  const { root, cwd } = project;
  const { interpreter } = await pythonPackageOf(project, join(relative(root, cwd), 'app.py'), python);
  return interpreter.has.includes('pytest') ? pytest(interpreter, root) : undefined;
}
