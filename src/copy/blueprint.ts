/** What a private copy holds: read once from the user's tree, and built for each worker. */

import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { entriesOf, type Sighting } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';
import { takeLook } from '../core/shared-look.ts';
import { runTool } from '../process/tool.ts';
import { gitMetadata } from './git-metadata.ts';
import { setupPackages } from './setup-packages.ts';
import { type Entry, type Folder, folder } from './tree.ts';

/** Past these sizes, what the project does not track is linked, and so read-only, instead of copied. */
const LINK_FILE_BYTES = 32 * 1024 * 1024;
const LINK_FOLDER_ENTRIES = 2000;

/** Tools write these inside `node_modules`. Each copy starts without them, and makes its own. */
const DEPENDENCY_CACHES = new Set(['.cache', '.tmp', '.vite', '.vite-temp', '.vitest', '.vitest-cache']);

const PYTHON_CACHES = new Set(['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache']);

/** The path to the project's root from the top of the blueprint. */
export function rootPathOf({ root }: Project): string {
  return join(...[root, ...foldersAboveToKeep(root)].map(nameOf).toReversed());
}

/**
 * Its top stands for the parent of the highest folder that the tests may need.
 * `needed` are the files, from the project's root, that an overlay may replace.
 * Only a sandbox makes a link read-only to every program, so with none the user's own files are all copied.
 */
export async function drawBlueprint(project: Project, needed: string[], isConfined: boolean): Promise<Folder> {
  const { root } = project;
  const bulky = isConfined ? await bulkyFolders(project, needed) : (): boolean => false;
  const look = takeLook(project);
  const inPlace = new Set<string>();

  function readFolder(dir: string, read = readEntry): Folder {
    const found = folder();
    for (const seen of look.entriesOf(dir)) {
      const entry = read(seen);
      if (entry) found.children.set(seen.name, entry);
    }
    return found;
  }

  function readEntry(seen: Sighting): Entry | undefined {
    const { name, path, kind } = seen;
    // A nested `.git` may point at the user's repository.
    if (name === '.git' || (name === 'local' && path.endsWith('/.testbite/local'))) return undefined;
    if (PYTHON_CACHES.has(name)) return undefined;
    if (name === 'node_modules') return readFolder(path, readDependency);
    if (kind === 'link') return readLink(path);
    if (kind === 'folder') {
      if (isOnlyEnvironment(path)) return { kind: 'link', target: path };
      return bulky(path) ? readFolder(path, ({ path: target }) => ({ kind: 'link', target })) : readFolder(path);
    }
    if (kind !== 'file') return undefined;
    for (const named of setupPackages(path)) inPlace.add(named);
    return readFile(seen, isConfined);
  }

  // `python -m venv .` makes an environment of a folder that also holds the code.
  function isOnlyEnvironment(dir: string): boolean {
    const mayBe = look.entriesOf(dir).some(({ name }) => name === 'pyvenv.cfg' || name === 'conda-meta');
    return mayBe && isEnvironment(dir) && !needed.some((file) => isWithin(join(root, file), dir));
  }

  // Packages are linked one by one, so that an install in the copy cannot reach the user's `node_modules`.
  function readDependency(seen: Sighting): Entry | undefined {
    const { name, path, kind } = seen;
    if (DEPENDENCY_CACHES.has(name)) return undefined;
    if (kind === 'link') return readLink(path);
    if (kind === 'file') return readFile(seen, true);
    const holdsPackages = name.startsWith('@') || name === '.bin';
    return holdsPackages ? readFolder(path, readDependency) : { kind: 'link', target: path };
  }

  // A link to the project's own code, such as a workspace package, must lead to the copy of that code.
  function readLink(path: string): Entry | undefined {
    if (!existsSync(path)) {
      const target = readlinkSync(path);
      return isAbsolute(target) ? undefined : { kind: 'link', target };
    }
    const real = realpathSync.native(path);
    const isOwn = isWithin(real, root) && !relative(root, real).split('/').includes('node_modules');
    return { kind: 'link', target: isOwn ? relative(dirname(path), real) || '.' : real };
  }

  function copyPackagesInPlace(within: Folder): void {
    for (const [name, child] of within.children) {
      if (child.kind !== 'folder') continue;
      if (name === 'node_modules') for (const wanted of inPlace) copyPackage(child, wanted);
      else copyPackagesInPlace(child);
    }
  }

  function copyPackage(modules: Folder, name: string): void {
    const parent = name.includes('/') ? modules.children.get(dirname(name)) : modules;
    const linked = parent?.kind === 'folder' ? parent.children.get(basename(name)) : undefined;
    if (parent?.kind !== 'folder' || linked?.kind !== 'link' || !isAbsolute(linked.target)) return;
    const copied = readFolder(linked.target);
    // Under pnpm, a package's dependencies lie beside its real folder.
    const beside = linked.target.slice(0, -name.length - 1);
    if (beside.includes('/.pnpm/')) copied.children.set('node_modules', readFolder(beside, readDependency));
    parent.children.set(basename(name), copied);
  }

  const copied = readFolder(root);
  if (project.git) copied.children.set('.git', gitMetadata(project.git));

  // Node.js looks for packages in every folder above, so the copy gets as many of those as hold any.
  let tree = folder([[nameOf(root), copied]]);
  for (const dir of foldersAboveToKeep(root)) {
    if (existsSync(join(dir, 'node_modules'))) {
      tree.children.set('node_modules', readFolder(join(dir, 'node_modules'), readDependency));
    }
    tree = folder([[nameOf(dir), tree]]);
  }
  if (inPlace.size > 0) copyPackagesInPlace(tree);
  return tree;
}

function nameOf(dir: string): string {
  return basename(dir) || 'root';
}

function readFile(seen: Sighting, mayLink: boolean): Entry | undefined {
  const [path, metadata] = [seen.path, seen.metadata()];
  if (!metadata) return undefined;
  return mayLink && metadata.size > LINK_FILE_BYTES
    ? { kind: 'link', target: path }
    : { kind: 'file', from: path, modifiedMs: metadata.mtimeMs, origin: metadata.isSettled ? metadata : undefined };
}

/** Nearest first. */
function foldersAboveToKeep(root: string): string[] {
  const above: string[] = [];
  for (let dir = root; dir !== dirname(dir); dir = dirname(dir)) above.push(dirname(dir));
  return above.slice(0, above.findLastIndex((dir) => existsSync(join(dir, 'node_modules'))) + 1);
}

/** Tells large folders that are ignored or hidden: build output, virtual environments, caches. */
async function bulkyFolders(project: Project, needed: string[]): Promise<(dir: string) => boolean> {
  const listIgnored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listed = project.git ? (await runTool('git', listIgnored, { cwd: project.root })).stdout : '';
  const ignored = new Set(listed.split('\0'));
  return (dir) => {
    const path = `${dir.slice(project.root.length + 1)}/`;
    if (!ignored.has(path) && !basename(dir).startsWith('.')) return false;
    if (isWithin(project.cwd, dir) || needed.some((file) => file.startsWith(path))) return false;
    return countEntries(dir, LINK_FOLDER_ENTRIES) > LINK_FOLDER_ENTRIES;
  };
}

/** Stops counting once past `limit`. */
function countEntries(dir: string, limit: number): number {
  let count = 0;
  for (const dirent of entriesOf(dir)) {
    count += 1 + (dirent.isDirectory() ? countEntries(join(dir, dirent.name), limit - count) : 0);
    if (count > limit) break;
  }
  return count;
}
