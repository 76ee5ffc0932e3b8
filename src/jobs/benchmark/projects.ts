/** Builds a small project with one version of a unit, and no test. */

import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { Scratch } from '../../process/scratch.ts';
import { loadConfig } from '../../project/config.ts';
import { matcher } from '../../project/globs.ts';
import { readJsonObject } from '../../project/json.ts';
import type { HuntOptions } from '../hunt/options.ts';
import type { Unit } from './corpus.ts';
import { BROWSER_TOOLS, type Installs, NODE_TOOLS } from './installs.ts';
import { aimAtProgram } from './programs.ts';

export type Version = 'buggy' | 'correct';

export interface Site {
  project: Project;
  /** What aims a hunt at the unit. */
  aim: Pick<HuntOptions, 'paths' | 'units' | 'python' | 'start' | 'url' | 'maxTestsPerUnit'>;
}

const LITTER = new Set(['node_modules', '__pycache__', '.git', '.testbite', '.venv']);
/** Some releases ship their tests. */
const TESTS = ['**/*.{test,spec,test-d}.*', '**/{test,tests,__tests__}', '**/test_*.py'];
const FOR_VITEST = { scripts: { test: 'vitest run' }, devDependencies: NODE_TOOLS };
/** Hypothesis works without its plugin, which imports all of it at the end of every run. */
const PYPROJECT = '[tool.pytest.ini_options]\npythonpath = ["."]\naddopts = "-p no:hypothesispytest"\n';

/** The project lasts as long as the work, and lies apart from the corpus, the cache and the other version. */
export async function withProject<T>(
  unit: Unit,
  version: Version,
  installs: Installs,
  work: (site: Site) => Promise<T>,
): Promise<T> {
  const scratch = new Scratch();
  try {
    const root = join(scratch.dir, 'project');
    const [tools, dependencies] = await Promise.all([installs.toolsFor(unit), copyCode(unit, version, installs, root)]);
    const file = (version === 'correct' && unit.package?.fixedFile) || unit.file;
    const missing = [file, ...(version === 'buggy' ? unit.specs : [])].find((one) => !existsSync(join(root, one)));
    if (missing !== undefined) {
      const remedy = 'Correct "file", "specs" or "fixedFile" in its corpus.json.';
      throw cannotJudge(`The ${version} version of ${unit.name} has no file ${missing}.`, remedy);
    }
    if (unit.mode === 'browser') setUpNode(root, { devDependencies: BROWSER_TOOLS }, [tools!]);
    else if (!unit.mode && unit.isPython) setUpPytest(root);
    else if (!unit.mode) setUpNode(root, FOR_VITEST, [tools!, ...dependencies]);
    const project = { root, cwd: root, packageDir: root, config: await loadConfig(root, root) };
    const aim = unit.mode
      ? { ...(await aimAtProgram(project, unit.mode)), units: unit.parts }
      : { paths: [file], units: [unit.name], python: unit.isPython ? tools : undefined };
    return await work({ project, aim });
  } finally {
    scratch.close();
  }
}

/** Returns the folders that hold its dependencies, the nearest last. */
async function copyCode(unit: Unit, version: Version, installs: Installs, root: string): Promise<string[]> {
  if (unit.planted) {
    await copy(unit.planted.dir, root, []);
    if (version === 'buggy') for (const [file, text] of unit.planted.files) writeFileSync(join(root, file), text);
    return [];
  }
  const release = unit.package!;
  const installed = await installs.release(release, version === 'buggy' ? release.buggy : release.fixed);
  const own = release.registry === 'npm' ? join(installed, release.name) : installed;
  await copy(own, root, [...TESTS, ...release.omit]);
  return [installed, join(own, 'node_modules')].filter((dir) => existsSync(dir));
}

async function copy(from: string, to: string, omit: string[]): Promise<void> {
  const isOmitted = await matcher(omit, { dot: true });
  const filter = (path: string): boolean =>
    path === from || !(LITTER.has(basename(path)) || isOmitted(relative(from, path)));
  cpSync(from, to, { recursive: true, dereference: true, filter });
}

function setUpPytest(root: string): void {
  if (!existsSync(join(root, 'pyproject.toml'))) writeFileSync(join(root, 'pyproject.toml'), PYPROJECT);
}

function setUpNode(root: string, forTests: object, stores: string[]): void {
  const path = join(root, 'package.json');
  const own = existsSync(path) ? readJsonObject(path) : { name: 'project', private: true, type: 'module' };
  // What a package was developed with is not installed.
  const dropped = { workspaces: undefined, packageManager: undefined, jest: undefined, mocha: undefined };
  writeFileSync(path, `${JSON.stringify({ ...own, ...dropped, ...forTests }, undefined, 2)}\n`);

  const packages = new Map(stores.flatMap((store) => packagesIn(store).map((name) => [name, join(store, name)])));
  // Its own name has to lead to the project, and not to the installed release.
  packages.delete(String(own.name));
  packages.set('.bin', join(stores[0]!, '.bin'));
  for (const [name, target] of packages) {
    const link = join(root, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
}

function packagesIn(store: string): string[] {
  return readdirSync(store)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => (name.startsWith('@') ? readdirSync(join(store, name)).map((one) => `${name}/${one}`) : name));
}
