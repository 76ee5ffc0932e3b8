/** Digests of installed packages. There are too many files to read, so their names, sizes and dates stand for them. */

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import { upwards } from '../folders.ts';
import type { Listing } from './listing.ts';

const SKIPPED =
  /^(?:\.(?:bin|cache|git|tmp|vite|vite-temp|vitest|vitest-cache|testbite|modules\.yaml|pnpm-workspace-state.*)|__pycache__)$|\.(?:md|map|d\.[cm]?ts|pyi)$/;
/** They hold the path of the checkout. */
const LOCAL = /^(?:RECORD|direct_url\.json|uv_cache\.json|.*\.(?:pth|egg-link)|__editable__.*)$/;
/** They lead to packages that are installed in place. */
const EDITABLE = /\.(?:pth|egg-link)$|^__editable__.*\.py$/;
/** They hold exact versions. */
const VERSIONS = /^\.package-lock\.json$/;

export interface Installed {
  /** The same wherever the same packages are installed. */
  portable: string;
  /** Tells this very installation from any other. */
  place: string;
  /** Changes when a file of it is written. */
  dates: string;
}

/** Each `node_modules` in the project and above it. */
export function packageFolders({ root, nodeModules }: Listing): string[] {
  const above = upwards(root)
    .slice(1)
    .map((folder) => join(folder, 'node_modules'));
  return [...nodeModules, ...above.filter((path) => existsSync(path))];
}

/** Links into the project lead to workspace packages, which count as its own files. */
export function installedIn(folders: string[], root: string): Installed {
  const [portable, place, dates] = [createHash('sha256'), createHash('sha256'), createHash('sha256')];
  const reals = folders.filter((folder) => statsOf(folder)).map((folder) => realpathSync.native(folder));
  const visited = [...reals];

  function visit(dir: string, isInstalled: boolean): void {
    let names = '';
    let times = 0;
    for (const entry of entriesOf(dir)) {
      const path = `${dir}/${entry.name}`;
      if (SKIPPED.test(entry.name)) continue;
      names += `${entry.name}/`;
      if (entry.isDirectory()) visit(path, isInstalled || /^(?:node_modules|site-packages)$/.test(entry.name));
      else if (entry.isSymbolicLink() && statsOf(path)?.isDirectory()) follow(realpathSync.native(path));
      else {
        const { size = 0, mtimeMs = 0 } = statsOf(path) ?? {};
        if (size > 0 && (!isInstalled || VERSIONS.test(entry.name))) portable.update(readFileSync(path));
        if (!LOCAL.test(entry.name)) names += `${size}/`;
        if (!VERSIONS.test(entry.name)) times += mtimeMs;
        if (EDITABLE.test(entry.name)) foldersNamedIn(path).forEach(follow);
      }
    }
    portable.update(names);
    dates.update(`${times}/`);
  }

  function follow(real: string): void {
    // A package finds its own dependencies beside itself.
    const store = /^.*?\/(?:node_modules|site-packages)(?=\/)/.exec(real)?.[0];
    const target = store ?? real;
    if ((!store && isWithin(real, root)) || isWithin(root, target) || visited.some((known) => isWithin(target, known)))
      return;
    visited.push(target);
    visit(target, store !== undefined);
  }

  for (const real of reals) {
    // A clean install may keep the folder, but nothing in it.
    const packages = entriesOf(real).filter((entry) => entry.isDirectory() && !SKIPPED.test(entry.name));
    const births = packages.map(({ name }) => statsOf(`${real}/${name}`)?.birthtimeMs ?? 0);
    place.update(`${real} ${statsOf(real)!.ino} ${Math.min(...births)}`);
    visit(real, true);
  }
  return { portable: portable.digest('base64url'), place: place.digest('base64url'), dates: dates.digest('base64url') };
}

function foldersNamedIn(file: string): string[] {
  const paths = readFileSync(file, 'utf8').match(/(?<=^|['"])\/[^'"\r\n]+/gm) ?? [];
  return paths.filter((path) => statsOf(path)?.isDirectory()).map((path) => realpathSync.native(path));
}
