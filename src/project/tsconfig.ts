/** Reads tsconfig and jsconfig files, with those that they extend. */

import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { attempt, entriesOf } from '../core/look.ts';
import { isRecord, valueAt } from './json.ts';
import { textOf } from './source.ts';

/** All paths are absolute. */
export interface CompilerOptions {
  noEmit?: boolean;
  outDir?: string;
  declarationDir?: string;
  rootDir?: string;
  baseUrl?: string;
  /** The targets are read from `baseUrl`, else from `from`. */
  paths?: { from: string; targets: Record<string, unknown> };
}

const FOLDERS = ['outDir', 'declarationDir', 'rootDir', 'baseUrl'] as const;
const STRING = String.raw`("(?:\\.|[^"\\])*")`;
const NOT_JSON = [String.raw`//.*|/\*[^]*?\*/`, String.raw`,(?=\s*[}\]])`].map(
  (part) => new RegExp(`${STRING}|${part}`, 'g'),
);

/** One for each config file in the folder. */
export function compilerOptionsIn(folder: string): CompilerOptions[] {
  return entriesOf(folder)
    .filter(({ name }) => /^[jt]sconfig(?:[.-].*)?\.json$/.test(name))
    .map(({ name }) => compilerOptionsOf(join(folder, name)));
}

/** `heirs` are the files that extend it, the outermost first. */
export function compilerOptionsOf(path: string, heirs: string[] = []): CompilerOptions {
  if (heirs.includes(path)) return {};
  const config = readTsconfig(path, dirname(heirs[0] ?? path));
  const found: CompilerOptions = {};
  for (const name of [valueAt(config, 'extends')].flat()) {
    const parent = typeof name === 'string' ? locate(name, path) : undefined;
    if (parent !== undefined) Object.assign(found, compilerOptionsOf(parent, [...heirs, path]));
  }
  const own = (key: string): unknown => valueAt(config, 'compilerOptions', key);
  if (own('noEmit') !== undefined) found.noEmit = own('noEmit') === true;
  for (const key of FOLDERS) {
    const folder = own(key);
    if (typeof folder === 'string') found[key] = resolve(dirname(path), folder);
  }
  const targets = own('paths');
  return isRecord(targets) ? { ...found, paths: { from: dirname(path), targets } } : found;
}

/** Without what it inherits. A file that is missing or broken is the compiler's to report. */
export function readTsconfig(path: string, configDir = dirname(path)): unknown {
  const text = textOf(path).replaceAll('${configDir}', () => JSON.stringify(configDir).slice(1, -1));
  return attempt<unknown>(() => JSON.parse(NOT_JSON.reduce((rest, pattern) => rest.replace(pattern, '$1'), text)));
}

function locate(name: string, from: string): string | undefined {
  const spellings = name.endsWith('.json') ? [name] : [`${name}.json`, `${name}/tsconfig.json`, name];
  return spellings.map((spelling) => attempt(() => createRequire(from).resolve(spelling))).find(Boolean);
}
