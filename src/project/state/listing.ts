/** The files of a project at one moment, ignored ones included, less installed packages and caches. */

import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Look, type Metadata, type Sighting, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import { isEnvironment } from '../../core/python.ts';

/** What tools write for themselves, and no test reads. */
const BY_TOOLS =
  /^(?:\.git|\.testbite|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:nyc_output|stryker-tmp|turbo|tox|nox|idea|DS_Store|coverage|eslintcache)|.*\.(?:tsbuildinfo|egg-info|sw[px]))$/;

export interface Listing {
  root: string;
  look: Look;
  /** By path from the root. */
  files: Map<string, Metadata>;
  /** Absolute paths. */
  folders: string[];
  nodeModules: string[];
  /** Whether a link in it leads nowhere. Its target can appear with no change to any folder listed. */
  hasLooseLink: boolean;
}

export function isByTools(name: string): boolean {
  return BY_TOOLS.test(name);
}

export function listProject(root: string, look = new Look()): Listing {
  const listing: Listing = { root, look, files: new Map(), folders: [], nodeModules: [], hasLooseLink: false };
  const followed = new Set<string>();

  function visit(dir: string, prefix: string): void {
    const entries = look.entriesOf(dir);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const isCoverage = dir.endsWith('/coverage') && (has('lcov.info') || has('coverage-final.json'));
    const isReport = has('CACHEDIR.TAG') || (isCoverage && statsOf(join(dir, '../package.json')) !== undefined);
    if (prefix !== '' && (isReport || ((has('pyvenv.cfg') || has('conda-meta')) && isOnlyEnvironment(dir, entries))))
      return;
    listing.folders.push(dir);
    for (const entry of entries) {
      const { path, kind } = entry;
      if (entry.name === 'node_modules') listing.nodeModules.push(path);
      if (entry.name === 'node_modules' || isByTools(entry.name)) continue;
      const metadata = kind === 'folder' ? undefined : entry.metadata();
      if (metadata?.isFile) listing.files.set(prefix + entry.name, metadata);
      else if (kind === 'folder' || (metadata?.isFolder && leadsSomewhereNew(path)))
        visit(path, `${prefix}${entry.name}/`);
      else listing.hasLooseLink ||= !metadata;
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
  const changed: string[] = [];
  for (const [file, { ino, size, ctimeMs }] of before.files) {
    const now = after.files.get(file);
    if (now?.ino !== ino || now.size !== size || now.ctimeMs !== ctimeMs) changed.push(file);
  }
  for (const file of after.files.keys()) if (!before.files.has(file)) changed.push(file);
  return changed;
}

/** A quick way to tell that a new listing would be the same. It may say no even so. */
export function isUntouched({ root, files, folders, look, hasLooseLink }: Listing): boolean {
  if (hasLooseLink) return false;
  for (const folder of folders) {
    const metadata = look.folderMetadata.get(folder);
    if (!metadata?.isSettled || !metadata.matches(folder)) return false;
  }
  for (const [file, metadata] of files) if (!metadata.matches(`${root}/${file}`)) return false;
  return true;
}

/** `python -m venv .` makes an environment of a folder that also holds the code. */
function isOnlyEnvironment(dir: string, entries: Sighting[]): boolean {
  return isEnvironment(dir) && !entries.some(({ name }) => name.endsWith('.py') || name === 'pyproject.toml');
}
