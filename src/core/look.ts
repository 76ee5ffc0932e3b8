/** One look at the disk, which several readers can share, and the stamps that tell a changed file without reading it. */

import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';

/** Two writes can get the same date when they lie this close. A date in whole seconds shows a coarse file system. */
const TICK_MS = { fine: 50, coarse: 2050 };

/** A program can set a file's `mtime` back, but not its `ctime`. */
export function stampOf({ dev, ino, size, mode, mtimeMs, ctimeMs }: Metadata | Stats): string {
  return [dev, ino, size, mode, mtimeMs, ctimeMs].join(' ');
}

/** The part of `Stats` that is worth holding for every file of a project. */
export class Metadata {
  readonly dev: number;
  readonly ino: number;
  readonly size: number;
  readonly mode: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;
  readonly isFile: boolean;
  readonly isFolder: boolean;
  /** Any later write will show: the last one was not so recent that the next could get the same date. */
  readonly isSettled: boolean;
  #stamp: string | undefined;

  constructor(stats: Stats, seenAt: number) {
    this.dev = stats.dev;
    this.ino = stats.ino;
    this.size = stats.size;
    this.mode = stats.mode;
    this.mtimeMs = stats.mtimeMs;
    this.ctimeMs = stats.ctimeMs;
    this.isFile = stats.isFile();
    this.isFolder = stats.isDirectory();
    this.isSettled = this.ctimeMs + (this.ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine) < seenAt;
  }

  get stamp(): string {
    return (this.#stamp ??= stampOf(this));
  }

  matches(path: string): boolean {
    const { dev, ino, size, mode, mtimeMs, ctimeMs } = statsOf(path) ?? {};
    const isSameFile = dev === this.dev && ino === this.ino;
    return (
      isSameFile && size === this.size && mode === this.mode && mtimeMs === this.mtimeMs && ctimeMs === this.ctimeMs
    );
  }
}

export class Sighting {
  readonly name: string;
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'other';
  #metadata: Metadata | undefined;

  constructor(dir: string, dirent: Dirent) {
    this.name = dirent.name;
    this.path = `${dir}/${dirent.name}`;
    this.kind = dirent.isFile() ? 'file' : dirent.isDirectory() ? 'folder' : dirent.isSymbolicLink() ? 'link' : 'other';
  }

  /** That of a link is its target's. */
  metadata(): Metadata | undefined {
    return (this.#metadata ??= metadataOf(this.path));
  }
}

export class Look {
  readonly #folders = new Map<string, Sighting[]>();
  /** Taken just before each folder was read. */
  readonly folderMetadata = new Map<string, Metadata | undefined>();

  entriesOf(dir: string): Sighting[] {
    if (!this.#folders.has(dir)) {
      this.folderMetadata.set(dir, metadataOf(dir));
      this.#folders.set(
        dir,
        entriesOf(dir).map((dirent) => new Sighting(dir, dirent)),
      );
    }
    return this.#folders.get(dir)!;
  }
}

/** In a fixed order. What the user cannot read, such as a container's data folder, the tests cannot read either. */
export function entriesOf(dir: string): Dirent[] {
  return attempt(() => readdirSync(dir, { withFileTypes: true }))?.toSorted((a, b) => (a.name < b.name ? -1 : 1)) ?? [];
}

export function statsOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function realOf(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}

/** For a look at a file that may be gone, or another user's. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function metadataOf(path: string): Metadata | undefined {
  const seenAt = Date.now();
  const stats = statsOf(path);
  return stats && new Metadata(stats, seenAt);
}
