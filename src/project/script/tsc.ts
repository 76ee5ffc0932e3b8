/** Tells a `tsc` that only checks types from one that builds what the tests run. In doubt, it builds. */

import { dirname, join, resolve } from 'node:path';
import { entryAt } from '../files.ts';
import { valueAt } from '../json.ts';
import { compilerOptionsOf, readTsconfig } from '../tsconfig.ts';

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
    (hasNoFiles || compilerOptionsOf(path).noEmit === true) &&
    references.every((reference) => emitsNothing(resolve(dirname(path), reference), true, [...seen, path]))
  );
}

function strings(values: unknown[]): string[] {
  return values.filter((value) => typeof value === 'string');
}
