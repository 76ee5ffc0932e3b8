/** A folder on disk that is held to a description: built from it, and put back to it after something writes there. */

import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import { type Metadata, stampOf } from '../core/look.ts';
import type { Undone } from '../core/runner.ts';
import { removeTree } from '../process/remove-tree.ts';
import type { Tripwire } from '../process/tripwire.ts';
import { BYTECODE, dropBytecode, dropBytecodeOf } from './bytecode.ts';
import { type Suspects, suspectsAmong, suspectsBelow } from './suspects.ts';

export interface Folder {
  kind: 'folder';
  children: Map<string, Entry>;
}

export type Entry =
  | Folder
  /** `origin` is how `from` looked, if that vouches for its content. */
  | { kind: 'file'; from: string; modifiedMs: number; origin?: Metadata }
  | { kind: 'text'; text: string; mode?: number }
  | { kind: 'link'; target: string }
  /** Left as it is found: a socket, or a tool's own cache. */
  | { kind: 'free' };

/** By absolute path, how each file and link looked when it was last known to be right. */
export type Stamps = Map<string, string>;

export function folder(children: [string, Entry][] = []): Folder {
  return { kind: 'folder', children: new Map(children) };
}

export function countEntries({ children }: Folder): { files: number; all: number } {
  const count = { files: 0, all: children.size };
  for (const child of children.values()) {
    if (child.kind === 'file') count.files++;
    if (child.kind !== 'folder') continue;
    const below = countEntries(child);
    count.files += below.files;
    count.all += below.all;
  }
  return count;
}

export class Tree {
  readonly stamps: Stamps = new Map();
  /** With one, only what has been touched is looked at. */
  tripwire: Tripwire | undefined;
  readonly #dir: string;
  readonly #top: Folder;
  /** All that the tripwire has told of. */
  readonly #touched = new Set<string>();
  #saved = 0;
  /** The latest date given to Python source, in seconds. */
  #lastSecond = 0;

  constructor(dir: string, description: Folder) {
    this.#dir = dir;
    this.#top = cloneFolders(description);
  }

  /** Run it to its end before all else. What `stamps` lists by then, folders included, is on disk already and right. */
  *build(path = this.#dir, { children } = this.#top): Generator<void, void> {
    if (!this.stamps.delete(path)) mkdirSync(path, { recursive: true });
    for (const [name, child] of children) {
      const below = `${path}/${name}`;
      if (child.kind === 'folder') yield* this.build(below, child);
      else if (!this.stamps.has(below)) yield this.#build(below, child);
    }
  }

  entryAt(path: string): Entry | undefined {
    const found = this.#descend(path);
    return found.path === path ? found.entry : undefined;
  }

  /** Replaces, adds or (with no entry) removes one file. Never writes through a link. */
  put(path: string, entry: Entry | undefined): void {
    const names = relative(this.#dir, path).split('/');
    const name = names.pop()!;
    let parent = this.#top;
    let at = this.#dir;
    for (const step of names) {
      at = join(at, step);
      if (!parent.children.has(step)) {
        parent.children.set(step, folder());
        mkdirSync(at, { recursive: true });
      }
      const child = parent.children.get(step)!;
      if (child.kind !== 'folder') {
        throw usageError(
          `${name} lies in ${step}, which the private copy only links to, so it cannot be mutated.`,
          'Name files of the project itself, and not of its dependencies.',
        );
      }
      parent = child;
    }
    const old = parent.children.get(name);
    if (old?.kind === 'file') this.#lastSecond = Math.max(this.#lastSecond, Math.ceil(old.modifiedMs / 1000));
    removeTree(path);
    if (entry) {
      parent.children.set(name, entry);
      this.#build(path, entry);
    } else parent.children.delete(name);
  }

  /** Puts back everything at or below these paths, and says what that took. */
  restore(paths: string[]): Undone {
    const undone: Undone = { altered: [], created: [] };
    let suspects: { top: Suspects } | undefined;
    for (const path of paths) {
      const found = this.#descend(path);
      if (!found.entry) removeStray(found.path, undone);
      else if (found.entry.kind !== 'folder') this.#restore(found.path, found.entry, undone);
      else {
        suspects ??= { top: this.#suspects() };
        this.#restore(found.path, found.entry, undone, suspectsBelow(suspects.top, this.#namesTo(found.path)));
      }
    }
    return undone;
  }

  /** Makes the description match the disk. New and changed files are saved in `store`, for later restores. */
  keep(store: string): void {
    const describe = (path: string, entry: Entry | undefined, suspects: Suspects): Entry => {
      const stats = lstatSync(path);
      if (isToolCache(path)) return { kind: 'free' };
      if (stats.isDirectory()) {
        const known = entry?.kind === 'folder' ? entry.children : undefined;
        const describeChild = (name: string): Entry => {
          const child = known?.get(name);
          if (child && suspects && !suspects.has(name)) return child;
          return describe(`${path}/${name}`, child, child && suspects?.get(name));
        };
        return folder(readdirSync(path).map((name) => [name, describeChild(name)]));
      }
      if (entry && this.stamps.get(path) === stampOf(stats)) return entry;
      this.stamps.set(path, stampOf(stats));
      if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(path) };
      if (!stats.isFile()) return { kind: 'free' };
      const from = join(store, String(this.#saved++));
      mkdirSync(store, { recursive: true });
      copyFileSync(path, from, constants.COPYFILE_FICLONE);
      return { kind: 'file', from, modifiedMs: stats.mtimeMs };
    };
    this.#top.children = (describe(this.#dir, this.#top, this.#suspects()) as Folder).children;
  }

  #suspects(): Suspects {
    const news = this.tripwire?.touched();
    if (!news) return undefined;
    for (const path of news) this.#touched.add(path);
    // A temporary file that is gone cannot come back unheard.
    for (const path of this.#touched) if (!this.#descend(path).entry && isGone(path)) this.#touched.delete(path);
    return suspectsAmong([...this.#touched].map((path) => this.#namesTo(path)));
  }

  #namesTo(path: string): string[] {
    return relative(this.#dir, path).split('/').filter(Boolean);
  }

  /** Follows a path for as long as both the description and the disk have folders there. */
  #descend(target: string): { path: string; entry: Entry | undefined } {
    let path = this.#dir;
    let entry: Entry | undefined = this.#top;
    for (const name of this.#namesTo(target)) {
      if (entry?.kind !== 'folder' || !lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) break;
      path = join(path, name);
      entry = entry.children.get(name);
    }
    return { path, entry };
  }

  #restore(path: string, entry: Entry, undone: Undone, suspects?: Suspects): void {
    if (entry.kind === 'free') return;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (entry.kind === 'folder' && stats?.isDirectory()) {
      if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o755);
      for (const name of readdirSync(path)) {
        if (name === BYTECODE) dropBytecode(path, (source) => !entry.children.has(source));
        else if (!entry.children.has(name)) removeStray(join(path, name), undone);
      }
      for (const name of (suspects ?? entry.children).keys()) {
        const child = entry.children.get(name);
        if (child) this.#restore(`${path}/${name}`, child, undone, suspects?.get(name));
      }
    } else if (!stats || entry.kind === 'folder' || stampOf(stats) !== this.stamps.get(path)) {
      undone.altered.push(path);
      removeTree(path);
      dropBytecodeOf(path);
      this.#build(path, entry);
    }
  }

  #build(path: string, entry: Entry): void {
    switch (entry.kind) {
      case 'free':
        return;
      case 'folder':
        mkdirSync(path, { recursive: true });
        for (const [name, child] of entry.children) this.#build(`${path}/${name}`, child);
        return;
      case 'link':
        symlinkSync(entry.target, path);
        break;
      case 'text':
        writeFileSync(path, entry.text, { mode: entry.mode });
        if (path.endsWith('.py')) {
          // Bytecode is trusted when its source has the same size and whole second, so no two texts share a second.
          this.#lastSecond = Math.max(this.#lastSecond, Math.ceil(Date.now() / 1000)) + 1;
          utimesSync(path, this.#lastSecond, this.#lastSecond);
        }
        break;
      case 'file':
        if (!copyIfReadable(entry.from, path)) {
          this.stamps.delete(path);
          Object.assign(entry, { kind: 'free' });
          return;
        }
        if (!entry.origin?.matches(entry.from)) entry.origin = undefined;
        // Also makes any later write show, however soon it comes.
        utimesSync(path, new Date(entry.modifiedMs), new Date(entry.modifiedMs));
        break;
    }
    this.stamps.set(path, stampOf(lstatSync(path)));
  }
}

function isGone(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

function removeStray(path: string, undone: Undone): void {
  if (isToolCache(path) || !lstatSync(path, { throwIfNoEntry: false })) return;
  undone.created.push(path);
  removeTree(path);
  dropBytecodeOf(path);
}

/** The user goes on working while testbite runs, and an editor's temporary file may be gone by now. */
function copyIfReadable(from: string, to: string): boolean {
  try {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    if (['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

/** A warm Vite server reads its prebundled dependencies from here at any time, and bytecode is slow to make. */
function isToolCache(path: string): boolean {
  return path.endsWith('/node_modules/.vite') || path.endsWith(`/${BYTECODE}`);
}

function cloneFolders({ children }: Folder): Folder {
  const cloned = new Map(children);
  for (const [name, child] of children) if (child.kind === 'folder') cloned.set(name, cloneFolders(child));
  return { kind: 'folder', children: cloned };
}
