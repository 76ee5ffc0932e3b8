/** Works out what a strict process has to see outside its copy: programs, installed packages and linked folders. */

import { homedir, tmpdir, userInfo } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { attempt, entriesOf, realOf, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import { type Interpreter, isEnvironment } from '../../core/python.ts';
import { SYSTEM } from '../../process/view.ts';
import type { Folder } from '../tree.ts';
import { isSecret } from './secrets.ts';

/** The parts of an installation. Its prefix may be `~/.local` or `~/.cargo`, which hold credentials too. */
const INSTALLED = ['bin', 'lib', 'lib64', 'libexec', 'include', 'ssl', 'pyvenv.cfg'];
const SOCKET_FOLDERS = ['/tmp', '/run', '/var/tmp', '/var/run', '/dev', '/proc'];
/** The outermost folder of packages, or pnpm's store, in which each package would need a mount of its own. */
const PACKAGES = /^.*?\/(?:node_modules|store\/v\d+\/links)(?=\/|$)/;
/** How many entries of a linked folder are looked through for secrets and sockets, nearest first. */
const MOST_SEARCHED = 20_000;

export class Sights {
  readonly shown = new Set<string>();
  readonly hidden: Set<string>;
  /** The project's own folders that installed packages link to. */
  readonly workspaces = new Set<string>();
  readonly #root: string;
  readonly #private: string[];
  readonly #seen = new Set<string>();

  constructor(root: string) {
    this.#root = root;
    const homes = [homedir(), attempt(() => userInfo().homedir)].flatMap((home) => (home && realOf(home)) ?? []);
    // A service's home may be `/` or `/usr/sbin`.
    const isSystem = (home: string): boolean => /\/s?bin$/.test(home) || SYSTEM.some((dir) => isWithin(dir, home));
    this.hidden = new Set([root, ...homes.filter((home) => !isSystem(home))]);
    this.#private = [...this.hidden, ...SOCKET_FOLDERS, realOf(tmpdir()) ?? '/tmp'];
  }

  /** What the links of a copy lead to. A large folder is linked entry by entry, and shown whole. */
  addLinks(within: Folder): void {
    const targets: string[] = [];
    for (const child of within.children.values()) {
      if (child.kind === 'folder') this.addLinks(child);
      else if (child.kind === 'link' && isAbsolute(child.target)) targets.push(child.target);
    }
    const parent = dirname(targets[0] ?? '/');
    const isWhole =
      targets.length > 1 &&
      targets.length === within.children.size &&
      isWithin(dirname(parent), this.#root) &&
      targets.every((target) => dirname(target) === parent);
    for (const path of isWhole ? [parent] : targets) this.add(path);
  }

  /** A file or a folder, with the packages that code in it may import, and less its secrets. */
  add(path: string): void {
    const real = this.#isNew('path', path) ? this.#show(path) : undefined;
    if (real === undefined) return;
    const packages = PACKAGES.exec(real)?.[0];
    if (packages) this.#show(packages);
    else if (!isEnvironment(real)) this.#search(real);
    this.addPackagesAbove(real);
  }

  /** Node.js looks for packages in every folder above. */
  addPackagesAbove(path: string): void {
    for (let dir = path; this.#isNew('above', dir); dir = dirname(dir)) {
      const packages = join(dir, 'node_modules');
      if (this.#show(packages) !== undefined) this.#addLinked(packages);
    }
  }

  /** A folder of programs, with the installations that they belong to. */
  addPrograms(dir: string): void {
    if (!this.#isNew('programs', dir) || dir.endsWith('/node_modules/.bin')) return;
    const real = this.#show(dir);
    if (real === undefined || /^\/(?:usr\/)?s?bin$/.test(real)) return;
    const prefix = dirname(real);
    if (isWithin(real, this.#root) && !isEnvironment(prefix)) this.#search(real);
    else if (basename(real) === 'bin') for (const part of INSTALLED) this.#show(join(prefix, part));
    // Version managers start the real program from their own folder.
    if (basename(real) === 'shims') this.#show(prefix);
    for (const entry of entriesOf(real)) if (entry.isSymbolicLink()) this.addProgram(join(real, entry.name));
  }

  addProgram(path: string): void {
    const real = this.#show(path);
    if (real === undefined) return;
    if (PACKAGES.test(real)) this.add(real);
    else if (basename(dirname(real)) === 'bin') this.addPrograms(dirname(real));
  }

  addPython({ path, prefix, home, sites, bins }: Interpreter): void {
    this.addProgram(path);
    for (const dir of [home, ...bins]) this.addPrograms(dir);
    if (isEnvironment(prefix)) this.#show(prefix);
    for (const site of sites) {
      if (!this.#isNew('site', site)) continue;
      this.#show(site);
      for (const entry of entriesOf(site)) if (entry.isSymbolicLink()) this.addOutside(join(site, entry.name));
    }
    // uv can install each file as a link to its cache.
    const cache = process.env.UV_CACHE_DIR ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'uv');
    this.#show(join(cache, 'archive-v0'));
  }

  /** Shown as it is, with no search. */
  addInstalled(path: string): void {
    this.#show(path);
  }

  /** As `add`, but not for the project's own code, which the copy holds. */
  addOutside(path: string): void {
    const real = realOf(path);
    if (real === undefined) return;
    if (isWithin(real, this.#root) && !PACKAGES.test(real.slice(this.#root.length))) this.workspaces.add(real);
    else this.add(path);
  }

  #addLinked(packages: string): void {
    for (const entry of entriesOf(packages)) {
      const path = join(packages, entry.name);
      if (entry.isSymbolicLink()) this.addOutside(path);
      else if (entry.name.startsWith('@')) this.#addLinked(path);
    }
  }

  /** Gives its real path, unless it is missing, is a socket or the like, or holds a private place. */
  #show(path: string): string | undefined {
    const real = realOf(path);
    if (real === undefined || this.#private.some((place) => isWithin(place, real))) return undefined;
    const stats = statsOf(real);
    if (!stats?.isFile() && !stats?.isDirectory()) return undefined;
    // Under pnpm there are thousands of links within one folder, and each launch follows all that is listed.
    const packages = PACKAGES.exec(real)?.[0] ?? '';
    if (!this.shown.has(packages) || !isWithin(path, packages)) this.shown.add(path);
    return real;
  }

  #search(top: string): void {
    const queue = SYSTEM.some((dir) => isWithin(top, dir)) && !isWithin(top, this.#root) ? [] : [top];
    let searched = 0;
    for (const dir of queue) {
      const above = dir.slice(dirname(top).length).split('/');
      for (const entry of entriesOf(dir)) {
        const path = join(dir, entry.name);
        if (++searched > MOST_SEARCHED) return;
        if (entry.isSymbolicLink() || /^(?:node_modules|site-packages)$/.test(entry.name)) continue;
        if (entry.isSocket() || entry.isFIFO() || isSecret(entry.name, above)) this.hidden.add(path);
        else if (entry.isDirectory()) queue.push(path);
      }
    }
  }

  #isNew(kind: string, path: string): boolean {
    return this.#seen.size < this.#seen.add(`${kind} ${path}`).size;
  }
}
