/** The parts of Node.js itself that testers reach into. They need the flag `--expose-internals`. */

import { createRequire } from 'node:module';

export const EXPOSE_INTERNALS = '--expose-internals';

const require = createRequire(import.meta.url);

interface EsmLoader {
  loadCache: Map<string, unknown>;
  import(specifier: string, parentUrl: string, attributes: object): Promise<unknown>;
}

export interface Builtin {
  loaded: boolean;
  exports: unknown;
  module?: unknown;
  exportKeys?: string[];
}

export function internal(id: string): unknown {
  return require(`internal/${id}`);
}

export function esmLoader(): EsmLoader {
  const { getOrInitializeCascadedLoader } = internal('modules/esm/loader') as {
    getOrInitializeCascadedLoader?: () => EsmLoader;
  };
  return getOrInitializeCascadedLoader?.() ?? (internal('process/esm_loader') as { esmLoader: EsmLoader }).esmLoader;
}

/** By id, as `fs` or `internal/util`. */
export function builtins(): Map<string, Builtin> {
  const { loadBuiltinModule } = internal('modules/helpers') as {
    loadBuiltinModule: (id: string) => { constructor: { map: Map<string, Builtin> } };
  };
  return loadBuiltinModule('path').constructor.map;
}
