/** Makes Node.js forget, before each run, every module but those of the runner and of its compiler. */

import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { watcher } from '../guard/guard.cts';
import { cacheCommonJs } from '../warm/compile-cache.ts';
import { loadPlaceholders } from '../warm/native-modules.ts';
import { esmLoader } from './internals.ts';
import { COMPILER_FILE, type Preload } from './preloads.ts';
import { cacheSources } from './sources.ts';

const { cache } = createRequire(import.meta.url);
const resolutions = (Module as unknown as { _pathCache: Record<string, string> })._pathCache;

export class Modules {
  readonly #loader = esmLoader();
  readonly #runner: RegExp | undefined;
  /** Paths of CommonJS modules, and URLs of ES modules. */
  readonly #kept = new Set([...Object.keys(cache), ...this.#loader.loadCache.keys()]);
  readonly #required = new Set<string>();
  readonly #from = join(process.cwd(), '[preload]');

  /** Make it once the compilers have loaded. `runner` matches the files that the runner and the tests share. */
  constructor(runner?: RegExp) {
    this.#runner = runner;
    const own = [...this.#kept].map(pathOf).find((file) => isProjects(file));
    if (own) throw new Error(`${own} is loaded before the tests, in a way that cannot be repeated`);
    loadPlaceholders();
    cacheCommonJs();
    cacheSources((file) => this.#required.add(file));
  }

  readonly isRunner = (file: string): boolean => this.#runner?.test(file) === true || COMPILER_FILE.test(file);

  forget(filesChanged: boolean): void {
    const isKept = (name: string): boolean => this.#kept.has(name) || this.#runner?.test(name) === true;
    for (const file in cache) if (!isKept(file)) delete cache[file];
    const { loadCache } = this.#loader;
    // Its own `delete` takes out only one kind of import.
    for (const url of loadCache.keys())
      if (!isKept(url) || url.startsWith('node:test')) Map.prototype.delete.call(loadCache, url);
    if (filesChanged) for (const key in resolutions) delete resolutions[key];
    this.#required.clear();
  }

  async preload(preloads: Preload[]): Promise<void> {
    for (const { how, specifier } of preloads) {
      if (how === 'require') createRequire(this.#from)(specifier);
      else await this.#loader.import(specifier, pathToFileURL(this.#from).href, { __proto__: null });
    }
  }

  /** The files that this run has loaded. */
  loaded(): string[] {
    const imported = [...this.#loader.loadCache.keys()].filter((url) => !this.#kept.has(url)).map(pathOf);
    const required = Object.keys(cache).filter((file) => !this.#kept.has(file));
    return [...new Set([...this.#required, ...required, ...imported])].filter((file) => file.startsWith('/'));
  }
}

function pathOf(name: string): string {
  return name.startsWith('file:') ? fileURLToPath(name) : name;
}

function isProjects(file: string): boolean {
  return file.startsWith(`${watcher.policy?.copy}/`) && !file.includes('/node_modules/');
}
