/** Reads each CommonJS file, and has any compiler transform it, only once for as long as it is unchanged. */

import fs from 'node:fs';
import Module from 'node:module';
import { wrap } from '../guard/wrap.cts';
import { startCompiling } from '../warm/compiling.ts';

const { statSync } = fs;

type Compiling = NodeJS.Module & { _compile(...args: unknown[]): unknown };

const sources = new Map<string, { stamp: string; args: unknown[] }>();

export function cacheSources(onLoad: (file: string) => void): void {
  const awaited = new Map<unknown, (args: unknown[]) => void>();
  wrap(Module.prototype, '_compile', (args, call, module) => {
    awaited.get(module)?.([...args]);
    return call();
  });

  const { _extensions: extensions } = Module as unknown as { _extensions: object };
  for (const extension of Object.getOwnPropertyNames(extensions)) {
    if (extension === '.json' || extension === '.node') continue;
    wrap(extensions, extension, (given, call) => {
      const [module, file] = given as [Compiling, string];
      onLoad(file);
      // Whoever has replaced it is about to change the text.
      if (Object.hasOwn(module, '_compile') || awaited.has(module)) return call();
      const stamp = stampOf(file);
      const known = sources.get(file);
      if (known?.stamp === stamp) return module._compile(...known.args);

      const compiled = startCompiling();
      awaited.set(module, (args) => {
        compiled();
        sources.set(file, { stamp, args });
      });
      try {
        return call();
      } finally {
        compiled();
        awaited.delete(module);
      }
    });
  }
}

/** Installed packages are read-only. */
function stampOf(file: string): string {
  if (file.includes('/node_modules/')) return '';
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}
