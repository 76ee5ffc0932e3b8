/** The steps of a workflow that install Node.js, and a project's packages with its own package manager. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/look.ts';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { readJsonObject } from '../../project/json.ts';
import { textOf } from '../../project/source.ts';
import { memberGlobs } from '../../project/workspace/members.ts';
import { runIn, type Step } from './step.ts';

const LOCKS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
};
/** By the major version of the lock file, the newest pnpm that reads it. */
const PNPM_FOR_LOCK: Partial<Record<string, string>> = { 5: '7', 6: '8' };

export function nodeStep(root: string, dir: string): Step {
  const file = upwards(dir, root)
    .flatMap((folder) => ['.nvmrc', '.node-version'].map((name) => join(folder, name)))
    .find(existsSync);
  const version: Step['with'] = file ? { 'node-version-file': pathFrom(root, file) } : { 'node-version': 'lts/*' };
  return { uses: 'actions/setup-node@v6', with: version };
}

/** The folder in which the packages of `dir` are installed. */
export function javascriptTop(root: string, dir: string): string | undefined {
  const folders = upwards(dir, root);
  const isTop = (folder: string): boolean =>
    Object.keys(LOCKS).some((name) => existsSync(join(folder, name))) ||
    memberGlobs(folder, 'javascript') !== undefined;
  return folders.find(isTop) ?? firstWith('package.json', folders);
}

export function javascriptSteps(root: string, top: string): Step[] {
  const { packageManager } = attempt(() => readJsonObject(join(top, 'package.json'))) ?? {};
  const [, named, major] = /^(\w+)@(\d+)/.exec(String(packageManager)) ?? [];
  const locks = Object.entries(LOCKS).filter(([name]) => existsSync(join(top, name)));
  const manager = named ?? locks[0]?.[1] ?? (existsSync(join(top, 'pnpm-workspace.yaml')) ? 'pnpm' : 'npm');
  const lockName = locks.find(([, owner]) => owner === manager)?.[0];
  const lock = lockName === undefined ? '' : textOf(join(top, lockName));
  const install = (frozen: string): string => `${manager} install${lockName ? ` ${frozen}` : ''}`;

  if (manager === 'pnpm') {
    const version = PNPM_FOR_LOCK[/^lockfileVersion: '?(\d+)/.exec(lock)?.[1] ?? ''] ?? '10';
    const which: Step['with'] = named ? { package_json_file: pathFrom(root, join(top, 'package.json')) } : { version };
    return [{ uses: 'pnpm/action-setup@v4', with: which }, runIn(root, top, [install('--frozen-lockfile')])];
  }
  if (manager === 'yarn') {
    const isClassic = named ? major === '1' : !lock.includes('__metadata:') && !existsSync(join(top, '.yarnrc.yml'));
    // Node.js has no Corepack of its own from version 25.
    const corepack = named ? ['npm install --global --force corepack', 'corepack enable'] : [];
    // testbite cannot carry Plug'n'Play into its private copy.
    const env = isClassic ? undefined : { YARN_NODE_LINKER: 'node-modules' };
    return [runIn(root, top, [...corepack, install(isClassic ? '--frozen-lockfile' : '--immutable')], env)];
  }
  if (manager === 'bun') return [{ uses: 'oven-sh/setup-bun@v2' }, runIn(root, top, [install('--frozen-lockfile')])];
  return [runIn(root, top, [lockName ? 'npm ci' : 'npm install'])];
}
