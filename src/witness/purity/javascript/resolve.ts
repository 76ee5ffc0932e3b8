/** Finds every file that an import may stand for, since runners differ in which they take. */

import { realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../../../core/look.ts';
import { isWithin } from '../../../core/paths.ts';
import { filesAt, isRelative, pathsByCompiler } from '../../../languages/javascript/resolve.ts';
import { firstWith, upwards } from '../../../project/folders.ts';
import { compilerOptionsIn } from '../../../project/tsconfig.ts';
import type { Resolved } from '../facts.ts';

/** It makes no guess at a bundler's aliases: what the proof cannot resolve, it must refuse. */
export function resolveImport(root: string, importer: string, specifier: string): Resolved | undefined {
  if (isBuiltin(specifier))
    return { files: [], loads: [], external: specifier.replace(/^node:/, ''), isStandard: true };
  const isOwn = (path: string): boolean => isWithin(path, root) && !path.includes('/node_modules/', root.length);
  const folder = dirname(importer);
  const configs = isRelative(specifier) ? [] : upwards(folder, root).flatMap(compilerOptionsIn);
  const aliased = realFilesAt(pathsByCompiler(specifier, configs));
  if (!isRelative(specifier)) {
    const name = join('node_modules', /^(?:@[^/]+\/)?[^/]*/.exec(specifier)![0] || '.none');
    const holder = firstWith(name, upwards(folder));
    if (holder && !isOwn(realpathSync.native(join(holder, name))))
      return { files: aliased, loads: aliased, external: specifier };
  }
  // Node.js knows `exports`, `imports` and `main`.
  const byNode = attempt(() => [createRequire(importer).resolve(specifier)]) ?? [];
  const paths = [...(isRelative(specifier) ? [resolve(folder, specifier)] : []), ...byNode];
  const files = [...new Set([...aliased, ...realFilesAt(paths)])];
  return files.length > 0 ? { files, loads: files } : undefined;
}

function realFilesAt(paths: string[]): string[] {
  return filesAt(paths).map((path) => realpathSync.native(path));
}
