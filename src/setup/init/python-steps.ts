/** The steps of a workflow that make a Python project's environment, in `.venv`, where testbite looks first. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { attempt } from '../../core/look.ts';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { isRecord, valueAt } from '../../project/json.ts';
import { isUvWorkspace } from '../../project/python/folders.ts';
import { textOf } from '../../project/source.ts';
import { runIn, type Step } from './step.ts';

export interface PythonNeeds {
  /** Of the interpreter that is used here, as `3.12.1`. */
  version?: string;
  usesPytest: boolean;
}

/** The usual names of what tests need: extras, groups and files of requirements. */
const FOR_TESTS = ['dev', 'test', 'tests', 'testing'];
const REQUIREMENTS = [
  'requirements.txt',
  ...FOR_TESTS.flatMap((name) => [
    `requirements-${name}.txt`,
    `requirements_${name}.txt`,
    `${name}-requirements.txt`,
    `${name}_requirements.txt`,
    `requirements/${name}.txt`,
    `${name}/requirements.txt`,
  ]),
];

/** The folder of the environment that serves `dir`. */
export function pythonTop(root: string, dir: string): string {
  const folders = upwards(dir, root);
  return existsSync(join(dir, 'uv.lock')) ? dir : (folders.find(isUvWorkspace) ?? dir);
}

export function pythonSteps(root: string, top: string, { version, usesPytest }: PythonNeeds): Step[] {
  const has = (file: string): boolean => existsSync(join(top, file));
  const manifest: unknown = attempt(() => parse(textOf(join(top, 'pyproject.toml'))));
  const namesAt = (...keys: string[]): string[] => {
    const table = valueAt(manifest, ...keys);
    return FOR_TESTS.filter((name) => isRecord(table) && name in table);
  };
  const flags = (flag: string, names: string[]): string => names.map((name) => ` ${flag} ${name}`).join('');
  const extras = [...namesAt('project', 'optional-dependencies'), ...namesAt('tool', 'poetry', 'extras')];
  const groups = namesAt('dependency-groups');

  const isPoetry = has('poetry.lock') || valueAt(manifest, 'tool', 'poetry') !== undefined;
  if (has('uv.lock') || (!isPoetry && valueAt(manifest, 'tool', 'uv'))) {
    const sync = `uv sync${has('uv.lock') ? ' --locked' : ''}${isUvWorkspace(top) ? ' --all-packages' : ''}`;
    const command = sync + flags('--extra', extras) + flags('--group', groups);
    return [{ uses: 'astral-sh/setup-uv@v7' }, runIn(root, top, [command])];
  }

  const setUp = setUpPython(root, top, version);
  if (isPoetry) {
    const install = `poetry install${flags('--extras', extras)}${flags('--with', namesAt('tool', 'poetry', 'group'))}`;
    return [setUp, runIn(root, top, ['pipx install poetry', 'python -m venv .venv', install])];
  }
  if (has('Pipfile')) {
    return [setUp, runIn(root, top, ['pipx install pipenv', 'python -m venv .venv', 'pipenv install --dev'])];
  }

  const isPackage = has('setup.py') || ['project', 'build-system'].some((key) => valueAt(manifest, key));
  const wanted = [
    flags('-r', REQUIREMENTS.filter(has)),
    isPackage ? ` -e ${extras.length > 0 ? `'.[${extras.join(',')}]'` : '.'}` : '',
    flags('--group', groups),
    usesPytest ? ' pytest' : '',
  ].join('');
  const pip = '.venv/bin/python -m pip install';
  // `--group` came with pip 25.1.
  const installs = [...(groups.length > 0 ? [`${pip} --upgrade pip`] : []), ...(wanted ? [pip + wanted] : [])];
  return [setUp, runIn(root, top, ['python -m venv .venv', ...installs])];
}

function setUpPython(root: string, top: string, version = '3.x'): Step {
  const folder = firstWith('.python-version', upwards(top, root));
  const which: Step['with'] = folder
    ? { 'python-version-file': pathFrom(root, join(folder, '.python-version')) }
    : { 'python-version': version.split('.').slice(0, 2).join('.') };
  return { uses: 'actions/setup-python@v6', with: which };
}
