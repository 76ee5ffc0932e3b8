/** Finds every file that an import may stand for, since runners differ in which they take. */

import { realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { statsOf } from '../../../core/look.ts';
import { isWithin } from '../../../core/paths.ts';
import { compilerPathsIn } from '../../../languages/javascript/claims/tsconfig.ts';
import { firstWith, upwards } from '../../../project/folders.ts';
import type { Resolved } from '../facts.ts';

const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

export function resolveImport(root: string, importer: string, specifier: string): Resolved | undefined {
  if (isBuiltin(specifier))
    return { files: [], loads: [], external: specifier.replace(/^node:/, ''), isStandard: true };
  const isOwn = (path: string): boolean => isWithin(path, root) && !path.includes('/node_modules/', root.length);
  const isRelative = /^\.\.?(?:\/|$)/.test(specifier);
  const aliased = isRelative ? [] : filesAt(byCompiler(root, importer, specifier));
  if (!isRelative) {
    const name = join('node_modules', /^(?:@[^/]+\/)?[^/]*/.exec(specifier)![0] || '.none');
    const holder = firstWith(name, upwards(dirname(importer)));
    if (holder && !isOwn(realpathSync.native(join(holder, name))))
      return { files: aliased, loads: aliased, external: specifier };
  }
  const paths = [...(isRelative ? [resolve(dirname(importer), specifier)] : []), ...byNode(importer, specifier)];
  const files = [...new Set([...aliased, ...filesAt(paths)])];
  return files.length > 0 ? { files, loads: files } : undefined;
}

function filesAt(paths: string[]): string[] {
  const found = paths.flatMap(spellingsOf).filter((path) => statsOf(path)?.isFile());
  return found.map((path) => realpathSync.native(path));
}

/** By the `paths` and `baseUrl` of every tsconfig above. */
function byCompiler(root: string, importer: string, specifier: string): string[] {
  return upwards(dirname(importer), root)
    .flatMap(compilerPathsIn)
    .flatMap(({ baseUrl, paths }) => {
      const aliased = Object.entries(paths?.targets ?? {}).flatMap(([pattern, targets]) => {
        const [before = '', after] = pattern.split('*');
        const fits =
          after === undefined ? specifier === before : specifier.startsWith(before) && specifier.endsWith(after);
        const star = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
        return fits
          ? [targets].flat().map((to) =>
              resolve(
                baseUrl ?? paths!.from,
                String(to).replace('*', () => star),
              ),
            )
          : [];
      });
      return baseUrl === undefined ? aliased : [...aliased, resolve(baseUrl, specifier)];
    });
}

/** Node.js knows `exports`, `imports` and `main`. */
function byNode(importer: string, specifier: string): string[] {
  try {
    return [createRequire(importer).resolve(specifier)];
  } catch {
    return [];
  }
}

function spellingsOf(path: string): string[] {
  const typed = [path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), path.replace(/\.js$/, '.tsx')];
  return [path, ...typed, ...ENDINGS.flatMap((ending) => [path + ending, join(path, `index${ending}`)])];
}
