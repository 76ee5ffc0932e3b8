/** Finds where a Python file's tests run, and with which interpreter. */

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { Interpreter, PythonPackage } from '../../core/python.ts';
import { settingsOf } from '../config.ts';
import { pathFrom, upwards } from '../folders.ts';
import { textOf } from '../source.ts';
import {
  isPythonProject,
  listSetting,
  listsRequirements,
  pytestConfigIn,
  pythonNameOf,
  testFilesIn,
} from './folders.ts';
import { findInterpreter } from './interpreter.ts';
import { probe } from './probe.ts';

interface Known {
  hasTests: Map<string, boolean>;
  packages: Map<string, Promise<PythonPackage>>;
  interpreters: Map<string, Promise<Interpreter>>;
}

const knownOf = new WeakMap<Project, Known>();

/** `file` is relative to the root. Files of one package get the same object. */
export function pythonPackageOf(project: Project, file: string, chosen?: string): Promise<PythonPackage> {
  const known: Known = knownOf.get(project) ?? { hasTests: new Map(), packages: new Map(), interpreters: new Map() };
  knownOf.set(project, known);
  const dir = packageFolder(project, join(project.root, file), known);
  const { config, root } = project;
  const own = (): string | undefined =>
    settingsOf(config, { dir: pathFrom(root, dir), name: pythonNameOf(dir) }).python;
  const python = chosen ?? (config.packages.length > 0 ? own() : undefined) ?? config.python;
  return once(known.packages, `${dir}\0${python ?? ''}`, async () => {
    const path = await findInterpreter(project, dir, python);
    // A version manager's shim chooses by the folder that it runs in.
    const key = path.includes('/shims/') ? `${path}\0${dir}` : path;
    return { dir, root: project.root, interpreter: await once(known.interpreters, key, () => probe(path, dir)) };
  });
}

function packageFolder(project: Project, path: string, known: Known): string {
  const { root, cwd } = project;
  const folders = upwards(dirname(path), root);
  const isTested = (folder: string): boolean => once(known.hasTests, folder, () => hasTests(folder));
  const marked = folders.filter((folder) => isPythonProject(folder) || listsRequirements(folder));
  const fallback = isWithin(path, cwd) ? [cwd, root] : [root];
  const nearest = marked.find(isTested);
  if (nearest) return (isSetApart(project, nearest) ? undefined : sharedTop(nearest, root)) ?? nearest;
  return fallback.find(isTested) ?? marked[0] ?? fallback[0]!;
}

/** Whether the config gives a package a way of its own to run tests. */
function isSetApart({ config, root }: Project, dir: string): boolean {
  if (config.packages.length === 0) return false;
  const { runner, testCommand, python } = settingsOf(config, { dir: pathFrom(root, dir), name: pythonNameOf(dir) });
  return (runner ?? testCommand ?? python) !== undefined;
}

/** The folder above a member of a monorepo from which pytest is set up to run, unless the member stands on its own. */
function sharedTop(member: string, root: string): string | undefined {
  if (['manage.py', '.venv', 'venv'].some((name) => existsSync(join(member, name)))) return undefined;
  const top = upwards(member, root).find(pytestConfigIn);
  const paths = top === undefined ? undefined : listSetting(textOf(pytestConfigIn(top)!), 'testpaths');
  if (!top || paths === undefined) return top && existsSync(join(top, 'tests')) ? top : undefined;
  // Paths that leave the member out would leave its own tests out.
  const [outermost] = pathFrom(top, member).split('/');
  return paths.flatMap((path) => path.split('/')).some((word) => word === outermost || word === '*') ? top : undefined;
}

export function hasTests(folder: string): boolean {
  const config = pytestConfigIn(folder);
  // With these settings, tests need not have the usual names.
  if (config && /--doctest-|^\s*(?:python_files|testpaths)\b/m.test(textOf(config))) return true;
  return testFilesIn(folder).some(
    (file) => /^test_|_test\.py$/.test(basename(file)) || /^\s*(?:async )?def test/m.test(textOf(join(folder, file))),
  );
}
