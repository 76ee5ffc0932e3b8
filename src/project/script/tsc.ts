/** Tells a `tsc` that only checks types from one that builds what the tests run. In doubt, it builds. */

import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { entryAt } from '../files.ts';
import { valueAt } from '../json.ts';
import { readText } from '../source.ts';

const STRING = String.raw`("(?:\\.|[^"\\])*")`;
const COMMENT = new RegExp(String.raw`${STRING}|//.*|/\*[^]*?\*/`, 'g');
const TRAILING_COMMA = new RegExp(String.raw`${STRING}|,(?=\s*[}\]])`, 'g');

/** `dir` is where it runs, if that is known. */
export function onlyChecksTypes(args: string[], dir: string | undefined): boolean {
  const flag = args.findIndex((arg) => arg.toLowerCase() === '--noemit');
  if (flag !== -1) return args[flag + 1] !== 'false';
  // Given files, tsc reads no tsconfig.
  if (dir === undefined || args.some((arg) => /\.[cm]?[jt]sx?$/.test(arg))) return false;

  const builds = args[0] === '-b' || args[0] === '--build';
  const named = args.filter((arg, n) => (builds ? !arg.startsWith('-') : /^(?:-p|--project)$/.test(args[n - 1] ?? '')));
  return (named.length > 0 ? named : ['.']).every((name) => emitsNothing(resolve(dir, name), builds, []));
}

function emitsNothing(project: string, withReferences: boolean, seen: string[]): boolean {
  const path = entryAt(project).kind === 'folder' ? join(project, 'tsconfig.json') : project;
  if (seen.includes(path)) return false;
  const config = readTsconfig(path);
  const hasNoFiles = valueAt(config, 'files', 'length') === 0 && valueAt(config, 'include') === undefined;
  const references = withReferences
    ? strings([valueAt(config, 'references')].flat().map((r) => valueAt(r, 'path')))
    : [];
  return (
    (hasNoFiles || noEmitOf(path, []) === true) &&
    references.every((reference) => emitsNothing(resolve(dirname(path), reference), true, [...seen, path]))
  );
}

function noEmitOf(path: string, seen: string[]): unknown {
  if (seen.includes(path)) return undefined;
  const config = readTsconfig(path);
  const parents = strings([valueAt(config, 'extends')].flat()).flatMap((name) => locate(name, path));
  const inherited = parents.map((parent) => noEmitOf(parent, [...seen, path]));
  return [...inherited, valueAt(config, 'compilerOptions', 'noEmit')].findLast((value) => value !== undefined);
}

function strings(values: unknown[]): string[] {
  return values.filter((value) => typeof value === 'string');
}

function locate(name: string, from: string): string[] {
  for (const candidate of name.endsWith('.json') ? [name] : [`${name}.json`, `${name}/tsconfig.json`, name]) {
    try {
      return [createRequire(from).resolve(candidate)];
    } catch {
      // The next spelling may exist.
    }
  }
  return [];
}

/** tsc itself reports a file that is missing or broken, when the step runs. */
function readTsconfig(path: string): unknown {
  try {
    return JSON.parse(readText(path).replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1'));
  } catch {
    return undefined;
  }
}
