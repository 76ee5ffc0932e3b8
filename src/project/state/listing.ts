/** The files of a project at one moment, ignored ones included, less installed packages and caches. */

import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { isEnvironment } from '../../core/python.ts';

/** What tools write for themselves, and no test reads. */
const BY_TOOLS =
  /^(?:\.git|\.testbite|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:nyc_output|stryker-tmp|turbo|tox|nox|idea|DS_Store|coverage|eslintcache)|.*\.(?:tsbuildinfo|egg-info|sw[px]))$/;

export interface Listing {
  /** By path from the root. */
  files: Map<string, Stats>;
  /** Absolute paths. */
  folders: string[];
  nodeModules: string[];
}

export function isByTools(name: string): boolean {
  return BY_TOOLS.test(name);
}

export function listProject(root: string): Listing {
  const listing: Listing = { files: new Map(), folders: [], nodeModules: [] };
  const followed = new Set<string>();

  function visit(dir: string, prefix: string): void {
    const entries = entriesOf(dir);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const isCoverage = dir.endsWith('/coverage') && (has('lcov.info') || has('coverage-final.json'));
    const isReport = has('CACHEDIR.TAG') || (isCoverage && statsOf(join(dir, '../package.json')) !== undefined);
    if (prefix !== '' && (isReport || ((has('pyvenv.cfg') || has('conda-meta')) && isOnlyEnvironment(dir, entries))))
      return;
    listing.folders.push(dir);
    for (const entry of entries) {
      const path = join(dir, entry.name);
      if (entry.name === 'node_modules') listing.nodeModules.push(path);
      if (entry.name === 'node_modules' || isByTools(entry.name)) continue;
      const stats = entry.isDirectory() ? undefined : statsOf(path);
      if (stats?.isFile()) listing.files.set(prefix + entry.name, stats);
      else if (entry.isDirectory() || (stats?.isDirectory() && leadsSomewhereNew(path)))
        visit(path, `${prefix}${entry.name}/`);
    }
  }

  function leadsSomewhereNew(link: string): boolean {
    const real = realpathSync.native(link);
    return !isWithin(real, root) && !isWithin(root, real) && !followed.has(real) && Boolean(followed.add(real));
  }

  visit(root, '');
  return listing;
}

/** The files that were added, removed or written between two listings. */
export function changesBetween(before: Listing, after: Listing): string[] {
  const stamp = (stats: Stats | undefined): string => `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  const files = new Set([...before.files.keys(), ...after.files.keys()]);
  return [...files].filter((file) => stamp(before.files.get(file)) !== stamp(after.files.get(file)));
}

/** In a fixed order. What the user cannot read, the tests cannot read either. */
export function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `python -m venv .` makes an environment of a folder that also holds the code. */
function isOnlyEnvironment(dir: string, entries: Dirent[]): boolean {
  return isEnvironment(dir) && !entries.some(({ name }) => name.endsWith('.py') || name === 'pyproject.toml');
}
