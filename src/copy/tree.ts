/** A folder on disk that is held to a description: built from it, and put back to it after something writes there. */

import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Undone } from '../core/runner.ts';
import { removeTree } from '../process/remove-tree.ts';

const BYTECODE = '__pycache__';

export interface Folder {
  kind: 'folder';
  children: Map<string, Entry>;
}

export type Entry =
  | Folder
  | { kind: 'file'; from: string; modified: Date }
  | { kind: 'text'; text: string; mode?: number }
  | { kind: 'link'; target: string }
  /** Left as it is found: a socket, or a tool's own cache. */
  | { kind: 'free' };

export function folder(children: [string, Entry][] = []): Folder {
  return { kind: 'folder', children: new Map(children) };
}

export class Tree {
  readonly #dir: string;
  readonly #top: Folder;
  /** How each file and link looked when it was last known to be right. */
  readonly #stamps = new Map<string, string>();
  /** The latest date given to Python source, in seconds. */
  #lastSecond = 0;

  constructor(dir: string, description: Folder) {
    this.#dir = dir;
    this.#top = cloneFolders(description);
    this.#build(dir, this.#top);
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
    if (old?.kind === 'file') this.#lastSecond = Math.max(this.#lastSecond, Math.ceil(old.modified.getTime() / 1000));
    removeTree(path);
    if (entry) {
      parent.children.set(name, entry);
      this.#build(path, entry);
    } else parent.children.delete(name);
  }

  /** Puts back everything at or below `path`, and adds what that took to `undone`. */
  restore(path: string, undone: Undone): void {
    const found = this.#descend(path);
    if (found.entry) this.#restore(found.path, found.entry, undone);
    else removeStray(found.path, undone);
  }

  /** Makes the description match the disk. New and changed files are saved in `store`, for later restores. */
  keep(store: string): void {
    let saved = 0;
    const describe = (path: string, entry: Entry | undefined): Entry => {
      const stats = lstatSync(path);
      if (isToolCache(path)) return { kind: 'free' };
      if (stats.isDirectory()) {
        const known = entry?.kind === 'folder' ? entry.children : undefined;
        return folder(readdirSync(path).map((name) => [name, describe(join(path, name), known?.get(name))]));
      }
      if (entry && this.#stamps.get(path) === stamp(stats)) return entry;
      this.#stamps.set(path, stamp(stats));
      if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(path) };
      if (!stats.isFile()) return { kind: 'free' };
      const from = join(store, String(saved++));
      mkdirSync(store, { recursive: true });
      copyFileSync(path, from, constants.COPYFILE_FICLONE);
      return { kind: 'file', from, modified: stats.mtime };
    };
    this.#top.children = (describe(this.#dir, this.#top) as Folder).children;
  }

  /** Follows a path for as long as both the description and the disk have folders there. */
  #descend(target: string): { path: string; entry: Entry | undefined } {
    let path = this.#dir;
    let entry: Entry | undefined = this.#top;
    for (const name of relative(this.#dir, target).split('/').filter(Boolean)) {
      if (entry?.kind !== 'folder' || !lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) break;
      path = join(path, name);
      entry = entry.children.get(name);
    }
    return { path, entry };
  }

  #restore(path: string, entry: Entry, undone: Undone): void {
    if (entry.kind === 'free') return;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (entry.kind === 'folder' && stats?.isDirectory()) {
      if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o755);
      for (const name of readdirSync(path)) {
        if (name === BYTECODE) dropBytecode(path, (source) => !entry.children.has(source));
        else if (!entry.children.has(name)) removeStray(join(path, name), undone);
      }
      for (const [name, child] of entry.children) this.#restore(join(path, name), child, undone);
    } else if (!stats || entry.kind === 'folder' || stamp(stats) !== this.#stamps.get(path)) {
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
          this.#stamps.delete(path);
          Object.assign(entry, { kind: 'free' });
          return;
        }
        // Also makes any later write show, however soon it comes.
        utimesSync(path, entry.modified, entry.modified);
        break;
    }
    this.#stamps.set(path, stamp(lstatSync(path)));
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

/** The next run may write another module of this name and size within the same second. */
function dropBytecodeOf(path: string): void {
  if (path.endsWith('.py')) dropBytecode(dirname(path), (source) => source === basename(path));
}

function dropBytecode(dir: string, isStale: (source: string) => boolean): void {
  const cache = join(dir, BYTECODE);
  const stats = lstatSync(cache, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory() || (stats.mode & 0o700) !== 0o700) return removeTree(cache);
  for (const name of readdirSync(cache)) {
    if (isStale(`${name.split('.')[0]}.py`)) removeTree(join(cache, name));
  }
}

function stamp({ ino, size, mode, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mode} ${mtimeMs} ${ctimeMs}`;
}

function cloneFolders({ children }: Folder): Folder {
  return folder([...children].map(([name, child]) => [name, child.kind === 'folder' ? cloneFolders(child) : child]));
}
