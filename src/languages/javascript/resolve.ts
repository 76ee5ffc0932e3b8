/** Which of the project's files an import may mean, by its path or by an alias. */

import { dirname, join, posix, resolve } from 'node:path';
import { statsOf } from '../../core/look.ts';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { stringsIn } from '../../project/json.ts';
import { type CompilerOptions, compilerOptionsIn } from '../../project/tsconfig.ts';

const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier);
}

/** The relative specifier by which the file `from` names `path`. Both are relative to the root. */
export function specifierTo(path: string, from: string): string {
  return posix.relative(posix.dirname(from), path).replace(/^(?!\.\.\/)/, './');
}

/** The likeliest file, unless it is an installed one. It and `from` are relative to the root. */
export function fileMeantBy(specifier: string, from: string, root: string): string | undefined {
  const folder = dirname(join(root, from));
  const above = upwards(folder, root);
  const paths = isRelative(specifier)
    ? [resolve(folder, specifier)]
    : [
        ...pathsByCompiler(specifier, above.flatMap(compilerOptionsIn)),
        ...pathsByCustom(specifier, firstWith('package.json', above) ?? root),
      ];
  return filesAt(paths)
    .map((path) => pathFrom(root, path))
    .find((file) => !/(?:^|\/)node_modules\//.test(file));
}

/** Every file that a runner may take for these absolute paths, the likeliest first. */
export function filesAt(paths: string[]): string[] {
  const spellingsOf = (path: string): string[] => [
    path,
    path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'),
    ...['.tsx', '.jsx'].map((ending) => path.replace(/\.js$/, ending)),
    ...[path, join(path, 'index')].flatMap((stem) => ENDINGS.map((ending) => stem + ending)),
  ];
  return [...new Set(paths.flatMap(spellingsOf))].filter((path) => statsOf(path)?.isFile());
}

/** By the `paths` and the `baseUrl` of these configs, the likeliest first. */
export function pathsByCompiler(specifier: string, configs: CompilerOptions[]): string[] {
  const aliased = configs.flatMap(({ paths, baseUrl }) =>
    matchesIn(paths?.targets ?? {}, specifier)
      .flatMap(({ targets }) => targets)
      .map((target) => resolve(baseUrl ?? paths!.from, target)),
  );
  return [...aliased, ...configs.flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : resolve(baseUrl, specifier)))];
}

/** A guess at the usual aliases of a bundler, whose config is code. `top` is the package's folder. */
export function pathsByCustom(specifier: string, top: string): string[] {
  if (/^[@~]\//.test(specifier)) return ['src', ''].map((base) => join(top, base, specifier.slice(2)));
  return /^\$lib(?:\/|$)/.test(specifier) ? [join(top, 'src', specifier.slice(1))] : [];
}

/** The entries of `exports`, `imports` or a tsconfig's `paths` that fit, the best first, with the `*` filled in. */
export function matchesIn(map: Record<string, unknown>, name: string): { key: string; targets: string[] }[] {
  const patterns = Object.keys(map)
    .filter((key) => key.includes('*'))
    .toSorted((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length);
  const fitting = patterns.flatMap((key) => {
    const [before, after] = key.split('*') as [string, string];
    if (name.length < before.length + after.length || !name.startsWith(before) || !name.endsWith(after)) return [];
    const star = name.slice(before.length, name.length - after.length);
    return { key, targets: stringsIn(map[key]).map((target) => target.replaceAll('*', () => star)) };
  });
  return Object.hasOwn(map, name) ? [{ key: name, targets: stringsIn(map[name]) }, ...fitting] : fitting;
}
