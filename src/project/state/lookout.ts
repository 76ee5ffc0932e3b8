/** Waits for the files of a project to change. */

import { type FSWatcher, watch as watchFolder } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { visibleFiles } from '../git.ts';
import { Contents, isCodeOrConfig } from './contents.ts';
import { changesBetween, type Listing } from './listing.ts';

/** Editors and formatters write several files at once. */
const SETTLE_MS = 25;
const NOISE_MS = 250;

export interface Change {
  /** Those of the files that are worth a round. */
  causes: string[];
  files: string[];
  /** Only the text of modules has changed, which a warm runner can take in. */
  isPlain: boolean;
}

export class Lookout {
  readonly #root: string;
  readonly #outputs: string[];
  readonly #signal: AbortSignal;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #hasGit: boolean;
  /** By file, as it was last read. */
  readonly #manners = new Map<string, string | undefined>();
  /** As it was when the last round began. */
  #listing: Listing;
  #isStirred = false;
  #sawInstall = false;
  #wake = (): void => {};

  constructor({ root, git }: Project, { outputs = [], signal }: { outputs?: string[]; signal: AbortSignal }) {
    this.#root = root;
    this.#hasGit = git !== undefined;
    this.#outputs = outputs;
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#wake());
    const contents = this.#look();
    this.#listing = contents.listing;
    for (const file of contents.listing.files.keys()) this.#manners.set(file, contents.mannerOf(file));
  }

  /** Resolves with no files once the signal aborts. */
  async nextChange(): Promise<Change> {
    while (!this.#signal.aborted) {
      if (!this.#isStirred) await new Promise<void>((wake) => (this.#wake = wake));
      await sleep(SETTLE_MS);
      const [before, sawInstall] = [this.#listing, this.#sawInstall];
      this.#isStirred = this.#sawInstall = false;
      const contents = this.#look();
      const all = changesBetween(before, contents.listing).filter((file) => !contents.isOutput(file));
      const files = await this.#withoutNoise(all);
      if (files.length === 0 && !sawInstall) {
        // Looking reads the whole tree, and a log may never rest.
        if (all.length > 0) await sleep(NOISE_MS);
        continue;
      }
      const isEdit = (file: string): boolean => before.files.has(file) && contents.listing.files.has(file);
      const keepsManner = (file: string): boolean =>
        contents.mannerOf(file) !== undefined && contents.mannerOf(file) === this.#manners.get(file);
      const isPlain = !sawInstall && all.every(isEdit) && files.every(keepsManner);
      this.#listing = contents.listing;
      for (const file of files) this.#manners.set(file, contents.mannerOf(file));
      return { causes: files.length > 0 ? files : ['node_modules'], files: all, isPlain };
    }
    return { causes: [], files: [], isPlain: false };
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  /** Logs and ignored data, as a development server writes them, wait for the next round. */
  async #withoutNoise(files: string[]): Promise<string[]> {
    const others = files.filter((file) => !file.endsWith('.log'));
    if (!this.#hasGit || others.every(isCodeOrConfig)) return others;
    const visible = new Set(await visibleFiles(this.#root));
    return others.filter((file) => isCodeOrConfig(file) || visible.has(file));
  }

  #look(): Contents {
    const contents = new Contents(this.#root, this.#outputs);
    const { folders, nodeModules } = contents.listing;
    // A folder that was replaced keeps its name but not its watcher, so all are made anew.
    const old = [...this.#watchers.values()];
    this.#watchers.clear();
    for (const folder of [...folders, ...nodeModules]) this.#watch(folder, nodeModules.includes(folder));
    for (const watcher of old) watcher.close();
    return contents;
  }

  #watch(folder: string, holdsPackages: boolean): void {
    const stir = (_event: string, name: string | null): void => {
      const isInstall = holdsPackages && /^(?:[^.]|\.package-lock|\.modules|\.yarn)/.test(name ?? '');
      if (holdsPackages && !isInstall) return;
      this.#sawInstall ||= isInstall;
      this.#isStirred = true;
      this.#wake();
    };
    try {
      this.#watchers.set(
        folder,
        watchFolder(folder, stir).on('error', () => {}),
      );
    } catch (error) {
      if (!['ENOSPC', 'EMFILE'].includes((error as NodeJS.ErrnoException).code ?? '')) return;
      this.close();
      throw cannotJudge(
        `The system allows no more folders to be watched (at ${folder}).`,
        'Raise its limit (fs.inotify.max_user_watches on Linux, ulimit -n on macOS), or run without --watch.',
      );
    }
  }
}
