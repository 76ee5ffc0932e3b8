/** Chooses a package's interpreter. It never makes an environment or installs into one. */

import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { isEnvironment } from '../../core/python.ts';
import { runTool } from '../../process/tool.ts';
import { upwards } from '../folders.ts';
import { textOf } from '../source.ts';

export async function findInterpreter(project: Project, dir: string, named: string | undefined): Promise<string> {
  if (named !== undefined) return namedInterpreter(project.cwd, named);
  const folders = upwards(dir, project.root);
  const environment =
    ownEnvironment(folders) ?? activeEnvironment() ?? (await poetryEnvironment(folders)) ?? condaEnvironment(folders);
  const path = environment ? join(environment, 'bin/python') : (onPath('python3') ?? onPath('python'));
  if (path) return path;
  throw usageError(
    `There is no virtual environment for ${dir}, and no python3 on the PATH.`,
    'Install Python 3.10 or later, or name the interpreter with --python.',
  );
}

function namedInterpreter(cwd: string, named: string): string {
  const path = resolve(cwd, named);
  if (isEnvironment(path)) return join(path, 'bin/python');
  const found = named.includes('/') ? [path].find(isFile) : onPath(named);
  if (found) return found;
  throw usageError(
    named.includes('/') ? `There is no Python interpreter at ${path}.` : `There is no "${named}" on the PATH.`,
    'Give --python, or "python" in the config, an interpreter or the folder of a virtual environment.',
  );
}

function ownEnvironment(folders: string[]): string | undefined {
  const nearest = (names: string[]): string | undefined =>
    folders.flatMap((folder) => names.map((name) => resolve(folder, name))).find(isEnvironment);
  const uv = process.env.UV_PROJECT_ENVIRONMENT;
  return nearest(uv ? [uv] : []) ?? nearest(['.venv', 'venv']);
}

/** conda's base environment is active in every shell, which says nothing of the project. */
function activeEnvironment(): string | undefined {
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = process.env;
  const active = [VIRTUAL_ENV, CONDA_DEFAULT_ENV === 'base' ? undefined : CONDA_PREFIX];
  return active.find((prefix) => prefix && existsSync(join(prefix, 'bin/python')));
}

async function poetryEnvironment(folders: string[]): Promise<string | undefined> {
  const cwd = folders.find(
    (folder) =>
      existsSync(join(folder, 'poetry.lock')) || /^\[tool\.poetry\b/m.test(textOf(join(folder, 'pyproject.toml'))),
  );
  if (!cwd || !onPath('poetry')) return undefined;
  const { code, stdout } = await runTool('poetry', ['env', 'info', '--path'], { cwd });
  return code === 0 && isEnvironment(stdout.trim()) ? stdout.trim() : undefined;
}

function condaEnvironment(folders: string[]): string | undefined {
  const name = folders
    .flatMap((folder) => ['environment.yml', 'environment.yaml'].map((file) => textOf(join(folder, file))))
    .map((text) => /^name:\s*["']?([\w.-]+)/m.exec(text)?.[1])
    .find(Boolean);
  if (!name) return undefined;
  const { CONDA_ENVS_PATH = '', MAMBA_ROOT_PREFIX, CONDA_PREFIX } = process.env;
  const roots = [MAMBA_ROOT_PREFIX, CONDA_PREFIX].flatMap((root) => (root ? [join(root, 'envs')] : []));
  return [
    ...[...CONDA_ENVS_PATH.split(delimiter).filter(Boolean), ...roots].map((envs) => join(envs, name)),
    ...textOf(join(homedir(), '.conda/environments.txt')).split('\n'),
  ].find((prefix) => basename(prefix) === name && existsSync(join(prefix, 'bin/python')));
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isFile);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
