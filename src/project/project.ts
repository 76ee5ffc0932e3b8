/** Finds the project around a folder: its root, its package, its repository and its config. */

import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Problem, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { loadConfig, withDefaults } from './config.ts';
import { firstWith, pathFrom, upwards } from './folders.ts';
import { findRepository, ignoresAny, tracksAnything } from './git.ts';
import { matcher } from './globs.ts';
import { isPythonProject, isUvWorkspace } from './python/folders.ts';
import { memberGlobs } from './workspace/members.ts';

export type Layout = Omit<Project, 'config'>;

export async function openProject(cwd: string): Promise<Project> {
  const layout = await findLayout(realpathSync.native(cwd));
  return { ...layout, config: await loadConfig(layout.cwd, layout.root) };
}

/** For the commands that help to mend a config. One that is broken counts as none. */
export async function openAnyProject(cwd: string): Promise<{ project: Project; configFault?: Problem }> {
  const layout = await findLayout(realpathSync.native(cwd));
  try {
    return { project: { ...layout, config: await loadConfig(layout.cwd, layout.root) } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const config = await withDefaults({}, layout.root, layout.root);
    return { project: { ...layout, config }, configFault: error.problem };
  }
}

/** `cwd` is a real path. */
export async function findLayout(cwd: string): Promise<Layout> {
  const repository = await findRepository(cwd);
  if (repository) {
    const { root, ...git } = repository;
    const packageDir = upwards(cwd, root).find(isPackage) ?? cwd;
    if (await belongsTo(root, isCatchAll(packageDir) ? cwd : packageDir)) return { root, cwd, packageDir, git };
  }

  // The whole root gets copied, so a stray package.json must not make the home folder a project.
  const folders = upwards(cwd, repository?.root).filter((folder) => folder !== repository?.root && !isCatchAll(folder));
  const packageDir = folders.find(isPackage) ?? cwd;
  const above = folders.slice(folders.indexOf(packageDir) + 1);
  return { root: (await findWorkspace(packageDir, above)) ?? packageDir, cwd, packageDir };
}

export function isPackage(folder: string): boolean {
  return existsSync(join(folder, 'package.json')) || isPythonProject(folder);
}

/** The home folder or `/`: everything lies below them, related or not. */
export function isCatchAll(folder: string): boolean {
  const home = homedir();
  return folder === dirname(folder) || (existsSync(home) && folder === realpathSync.native(home));
}

/** Whether a folder is part of the repository at `root`, and does not merely lie inside it. */
async function belongsTo(root: string, folder: string): Promise<boolean> {
  if (folder === root) return true;
  const path = pathFrom(root, folder);
  const [tracked, ignored] = await Promise.all([
    tracksAnything(folder),
    ignoresAny(root, existsSync(join(folder, 'package.json')) ? [path, `${path}/package.json`] : [path]),
  ]);
  return tracked || !(ignored || isCatchAll(root));
}

/** As the package managers do: pnpm and uv take the nearest workspace, npm and Yarn the nearest that lists the package. */
async function findWorkspace(packageDir: string, above: string[]): Promise<string | undefined> {
  const pnpm = firstWith('pnpm-workspace.yaml', [packageDir, ...above]);
  if (pnpm !== undefined) return pnpm;
  for (const folder of above) {
    const members = (memberGlobs(folder, 'javascript') ?? []).filter((glob) => !glob.startsWith('!'));
    if ((await matcher(members, { dot: true }))(pathFrom(folder, packageDir))) return folder;
  }
  return isPythonProject(packageDir) ? above.find(isUvWorkspace) : undefined;
}
