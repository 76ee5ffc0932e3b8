/** Finds where one package imports another. Hoisting, a shared environment and relative paths let it do so undeclared. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { runTool } from '../../process/tool.ts';
import { entriesOf } from '../../core/look.ts';
import type { Ecosystem } from './members.ts';

interface Importable {
  path: string;
  name?: string;
}

/** A path in a config may be an alias, and one in a test a program that it starts. */
const SEARCHED: Record<Ecosystem, string[]> = {
  javascript: ['*.[jt]s', '*.[cm][jt]s', '*.[jt]sx', '*.vue', '*.svelte', 'tsconfig*.json', 'package.json'],
  python: ['*.py'],
};
const NOT_SEARCHED = ['node_modules', '.[A-Za-z]*', 'dist', 'build', 'coverage', 'venv', 'site-packages'];

/** Pairs of an importing file, by its absolute path, and the package that it imports. */
export async function importsBetween<T extends Importable>(
  top: string,
  members: T[],
  ecosystem: Ecosystem,
): Promise<[string, T][]> {
  const inPython = ecosystem === 'python';
  const byName = new Map(
    members.flatMap((member) =>
      (inPython ? modulesOf(member) : [member.name ?? []].flat()).map((name) => [name, member]),
    ),
  );
  const names = alternatives([...byName.keys()]);
  const folders = alternatives(members.map(({ path }) => basename(path)));
  const pattern = inPython
    ? `^[[:blank:]]*(from|import) +(${names})([ .,]|$)`
    : `(from|import|require)[ (]*['"](${names})['"/]|['"](<rootDir>/)?\\.\\.?/([^'"]*/)?(${folders})(['"]|/[^'"]*)`;
  const options = [
    ...SEARCHED[ecosystem].map((glob) => `--include=${glob}`),
    ...NOT_SEARCHED.map((name) => `--exclude-dir=${name}`),
  ];
  const { stdout } = await runTool('grep', ['-rIoE', ...options, '-e', pattern, '.'], {
    cwd: top,
    env: { ...process.env, LC_ALL: 'C' },
  });

  const deepestFirst = members.toSorted((a, b) => b.path.length - a.path.length);
  return [
    ...stdout.matchAll(/^(.+?):\s*(?:(?:from|import|require)[ (]*['"]?|['"](?:<rootDir>\/)?)([^'"\s,]+)/gm),
  ].flatMap(([, from, specifier]): [string, T][] => {
    const file = resolve(top, from!);
    const used = specifier!.startsWith('.')
      ? deepestFirst.find(({ path }) => isWithin(resolve(dirname(file), specifier!), path))
      : byName.get(specifier!.replace(inPython ? /\.$/ : /\/$/, ''));
    return used ? [[file, used]] : [];
  });
}

function alternatives(words: string[]): string {
  return words.map((word) => word.replace(/[$()*+.?[\\^{|]/g, '\\$&')).join('|') || '/';
}

/** The names by which a Python package is imported. */
function modulesOf({ path }: Importable): string[] {
  const hasSrc = existsSync(join(path, 'src'));
  return entriesOf(hasSrc ? join(path, 'src') : path)
    .filter(({ name }) => hasSrc || existsSync(join(path, name, '__init__.py')))
    .map(({ name }) => name.replace(/\.py$/, ''))
    .filter((name) => /^(?!tests?$|_)\w+$/.test(name));
}
