/** Mirrors an interpreter's folders of installed packages in one, and rewrites what leads to the user's code. */

import {
  type Dirent,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';

/** Gives the copy's path for one of the project's, and any other unchanged. */
export type Repoint = (path: string) => string;

const PATH_LIST = /\.(?:pth|egg-link)$/;
const IMPORT_LINE = /^import[ \t]/;
/** testbite's own, when its tests run it inside a copy. */
const OWN = new Set(['_testbite', '!testbite.pth']);

export function mirrorSites(sites: string[], to: string, repoint: Repoint): void {
  const found = entriesByName(sites);
  const lists = new Map<string, string>();
  for (const [name, holders] of found) {
    const files = PATH_LIST.test(name) ? holders.filter(({ dir }) => isFile(join(dir, name))) : [];
    const texts = files.map(({ dir }) => repointList(readFileSync(join(dir, name), 'utf8'), dir, repoint));
    if (texts.length > 0) lists.set(name, texts.join('\n'));
  }
  // An editable install's finder is a module that a .pth file imports.
  const imports = [...lists.values()].flatMap((text) => text.split('\n').filter((line) => IMPORT_LINE.test(line)));
  const finders = new Set(imports.flatMap((line) => line.split(/\W+/)).map((word) => `${word}.py`));

  for (const [name, holders] of found) {
    if (OWN.has(name)) continue;
    const [from, path] = [join(holders[0]!.dir, name), join(to, name)];
    const text = finders.has(name) && isFile(from) ? readFileSync(from, 'utf8') : '';
    const repointed = repointQuoted(text, repoint);
    if (lists.has(name)) writeFileSync(path, lists.get(name)!);
    else if (repointed === text) mirror(name, holders, to, repoint);
    else {
      writeFileSync(path, repointed);
      utimesSync(path, 1, 1); // So that the bytecode of the user's finder cannot pass for its own.
    }
  }
}

export function repointQuoted(code: string, repoint: Repoint): string {
  return code.replaceAll(/(["'])(\/.*?)\1/g, (_all, quote: string, path: string) => quote + repoint(path) + quote);
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

interface Holder {
  dir: string;
  entry: Dirent;
}

/** An earlier folder's version of a package hides a later one's. */
function entriesByName(dirs: string[]): Map<string, Holder[]> {
  const found = new Map<string, Holder[]>();
  const owners = new Map<string, string>();
  for (const dir of dirs) {
    for (const entry of readdirSync(dir, { withFileTypes: true })) {
      const distribution = /^([^-]+).*\.(?:dist|egg)-info$/.exec(entry.name)?.[1]?.toLowerCase();
      if (distribution && (owners.get(distribution) ?? dir) !== dir) continue;
      if (distribution) owners.set(distribution, dir);
      found.set(entry.name, [...(found.get(entry.name) ?? []), { dir, entry }]);
    }
  }
  return found;
}

function mirror(name: string, holders: Holder[], to: string, repoint: Repoint): void {
  const paths = holders.map(({ dir }) => join(dir, name));
  const isNamespace =
    holders.length > 1 &&
    /^(?!__pycache__)\w+$/.test(name) &&
    holders.every(({ dir, entry }) => entry.isDirectory() && !existsSync(join(dir, name, '__init__.py')));
  if (isNamespace) {
    mkdirSync(join(to, name));
    for (const [child, within] of entriesByName(paths)) mirror(child, within, join(to, name), repoint);
  } else {
    // `flit install --symlink` links the package itself.
    symlinkSync(holders[0]!.entry.isSymbolicLink() ? repoint(paths[0]!) : paths[0]!, join(to, name));
  }
}

function repointList(text: string, site: string, repoint: Repoint): string {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines
    .map((line) => {
      if (IMPORT_LINE.test(line)) return repointQuoted(line, repoint);
      return /^(?:#.*|\.?\s*)$/.test(line) ? line : repoint(resolve(site, line.trimEnd()));
    })
    .join('\n');
}
