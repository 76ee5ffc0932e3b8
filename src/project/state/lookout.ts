/** Waits for the files of a project to change. */

import { type FSWatcher, watch as watchFolder } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { type Change, Changes } from './changes.ts';
import type { Contents } from './contents.ts';

/** Editors and formatters write several files at once. */
const SETTLE_MS = 25;
const NOISE_MS = 250;

export class Lookout {
  readonly #signal: AbortSignal;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #changes: Changes;
  #isStirred = false;
  #sawInstall = false;
  #wake = (): void => {};

  constructor(project: Project, { outputs = [], signal }: { outputs?: string[]; signal: AbortSignal }) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#wake());
    this.#changes = new Changes(project, outputs, (contents) => this.#watchAll(contents));
  }

  /** Resolves with no files once the signal aborts. */
  async nextChange(): Promise<Change> {
    while (!this.#signal.aborted) {
      if (!this.#isStirred) await new Promise<void>((wake) => (this.#wake = wake));
      await sleep(SETTLE_MS);
      const sawInstall = this.#sawInstall;
      this.#isStirred = this.#sawInstall = false;
      const { change, accept } = await this.#changes.look();
      if (change.causes.length === 0 && !sawInstall) {
        // Looking reads the whole tree, and a log may never rest.
        if (change.files.length > 0) await sleep(NOISE_MS);
        continue;
      }
      accept();
      const causes = change.causes.length > 0 ? change.causes : ['node_modules'];
      return { ...change, causes, isPlain: change.isPlain && !sawInstall };
    }
    return { causes: [], files: [], isPlain: false };
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watchAll(contents: Contents): void {
    const { folders, nodeModules } = contents.listing;
    // A folder that was replaced keeps its name but not its watcher, so all are made anew.
    const old = [...this.#watchers.values()];
    this.#watchers.clear();
    for (const folder of [...folders, ...nodeModules]) this.#watch(folder, nodeModules.includes(folder));
    for (const watcher of old) watcher.close();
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
