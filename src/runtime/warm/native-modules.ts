/**
 * Makes Node.js load afresh, in each run, the modules that the runner leaves to it: mostly installed packages.
 * They hold state too, such as a plugin that the code under test registered, or the document that they first saw.
 */

import Module, { createRequire, type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import { types } from 'node:util';
import { wrap } from '../guard/wrap.cts';
import { register, registerHooks } from './lasting.ts';
import { type Freshness, refresh } from './resolve-hook.ts';

type SyncResolveHook = (
  specifier: string,
  context: ResolveHookContext,
  next: (specifier: string, context: ResolveHookContext) => ResolveFnOutput,
) => ResolveFnOutput;

const { cache } = createRequire(import.meta.url);

export class NativeModules {
  readonly #freshness: Freshness;
  readonly #atStart = new Set(Object.keys(cache));
  #used = false;
  #hooked = false;

  constructor(runner: RegExp) {
    this.#freshness = { generation: new Int32Array(new SharedArrayBuffer(4)), runner };
    loadPlaceholders();
  }

  /** The runner is about to have Node.js import this file. */
  noteImport(file: string): void {
    this.#used ||= !this.#freshness.runner.test(file);
  }

  /** The hook slows every import, so it comes in only once there is something to forget. */
  begin(): void {
    Atomics.add(this.#freshness.generation, 0, 1);
    if (!this.#used || this.#hooked) return;
    this.#hooked = true;
    if (registerHooks) {
      const resolve: SyncResolveHook = (specifier, context, next) =>
        refresh(this.#freshness, specifier, context, next(specifier, context));
      registerHooks({ resolve });
    } else register('./resolve-hook.js', import.meta.url, { data: this.#freshness });
  }

  /** Returns the CommonJS files that the run loaded, and why, if so, one could not be forgotten. */
  forget(): { files: string[]; kept?: string } {
    const files = Object.keys(cache).filter((file) => !this.#atStart.has(file) && !this.#freshness.runner.test(file));
    // An ES module that was loaded by `require` passes no hook.
    const esm = files.find((file) => types.isModuleNamespaceObject(cache[file]?.exports));
    for (const file of files) delete cache[file];
    this.#used ||= files.length > 0;
    return { files, kept: esm && `${esm} is an ES module that was required` };
  }
}

/**
 * An `import` puts an empty module in the cache before it runs a CommonJS file. A `require` that Node.js remembers
 * from an earlier run takes that for a cycle, and returns it. One with no parent is never remembered, and loads it.
 */
export function loadPlaceholders(): void {
  const loader = Module as unknown as Record<'_load' | '_resolveFilename', (...args: unknown[]) => string>;
  wrap(loader, '_load', ([request, parent], call) => {
    const exports = call();
    const seemsCircular = typeof exports === 'object' && exports && types.isProxy(Reflect.getPrototypeOf(exports));
    return parent && seemsCircular ? loader._load(loader._resolveFilename(request, parent)) : exports;
  });
}
