/** What a package's tsconfig and jsconfig files say of where output goes, and of what an alias means. */

import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { entriesOf } from '../../../core/look.ts';
import { isRecord, valueAt } from '../../../project/json.ts';
import { textOf } from '../../../project/source.ts';

/** All paths are absolute. */
export interface CompilerPaths {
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
export function compilerPathsIn(folder: string): CompilerPaths[] {
  return entriesOf(folder)
    .filter(({ name }) => /^[jt]sconfig(?:[.-].*)?\.json$/.test(name))
    .map(({ name }) => read(join(folder, name), folder, []));
}

function read(path: string, top: string, seen: string[]): CompilerPaths {
  if (seen.includes(path)) return {};
  const config = parse(textOf(path).replaceAll('${configDir}', JSON.stringify(top).slice(1, -1)));
  const found: CompilerPaths = {};
  for (const name of [valueAt(config, 'extends')].flat()) {
    const parent = typeof name === 'string' ? locate(name, path) : undefined;
    if (parent !== undefined) Object.assign(found, read(parent, top, [...seen, path]));
  }
  for (const key of FOLDERS) {
    const folder = valueAt(config, 'compilerOptions', key);
    if (typeof folder === 'string') found[key] = resolve(dirname(path), folder);
  }
  const targets = valueAt(config, 'compilerOptions', 'paths');
  return isRecord(targets) ? { ...found, paths: { from: dirname(path), targets } } : found;
}

function locate(name: string, from: string): string | undefined {
  for (const candidate of [`${name}.json`, `${name}/tsconfig.json`, name]) {
    try {
      return createRequire(from).resolve(candidate);
    } catch {
      // The next spelling may exist.
    }
  }
  return undefined;
}

/** A broken config is the compiler's to report. */
function parse(text: string): unknown {
  try {
    return JSON.parse(NOT_JSON.reduce((rest, pattern) => rest.replace(pattern, '$1'), text));
  } catch {
    return undefined;
  }
}
