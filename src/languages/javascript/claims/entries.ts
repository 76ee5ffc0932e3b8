/** The source files behind a package.json's `exports`, or else its `main` and the like. */

import { posix } from 'node:path';
import { isRecord, stringsIn } from '../../../project/json.ts';
import { matchesIn } from '../resolve.ts';
import type { Layout } from './layout.ts';

export interface EntryPoints {
  /** By subpath, such as `.` or `./utils`. */
  sources: Map<string, string[]>;
  /** Subpaths that lead to code whose source was not found. */
  lost: string[];
}

const NOT_CODE = /\.(?:json|css|s[ac]ss|less|svg|png|wasm|node|md|html|txt|map|flow|ya?ml)$/;

export function entryPointsOf(manifest: Record<string, unknown>, layout: Layout): EntryPoints {
  const subpaths = subpathsOf(manifest, layout);
  const points: EntryPoints = { sources: new Map(), lost: [] };
  const add = (subpath: string, file: string): void =>
    void points.sources.set(subpath, [...new Set([...(points.sources.get(subpath) ?? []), file])]);
  for (const [key, value] of Object.entries(subpaths)) {
    const targets = stringsIn(value).filter((target) => !NOT_CODE.test(target));
    if (key.includes('*')) {
      for (const { file, star } of targets.flatMap((target) => layout.sourcesOf(target))) {
        const subpath = key.replace('*', () => star);
        // A nearer key may set it to `null`, with or without the ending.
        const isOwn = (spelling: string): boolean => (matchesIn(subpaths, spelling)[0]?.key ?? key) === key;
        if (isOwn(subpath) && isOwn(`${subpath}.js`)) add(subpath, file);
      }
      continue;
    }
    const code = targets.filter((target) => !/\.d\.[cm]?ts$/.test(target));
    const sourcesOf = (paths: string[]): string[] => paths.flatMap((path) => layout.sourceOf(path, true) ?? []);
    // A bundle may have any name.
    const guesses = code.length > 0 ? sourcesOf(guessesFor(key, manifest)).slice(0, 1) : [];
    const files = [sourcesOf(code), sourcesOf(targets), guesses].find((found) => found.length > 0);
    for (const file of files ?? []) add(key, file);
    if (!files && code.length > 0) points.lost.push(key);
  }
  return points;
}

function subpathsOf(
  { exports, main, module, types, typings, files }: Record<string, unknown>,
  layout: Layout,
): Record<string, unknown> {
  if (isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.'))) return exports;
  // A package that lists its `files` is published, and Node.js then takes its index.js.
  const fields = [main, module, types, typings].filter(Boolean);
  return { '.': exports ?? (fields.length === 0 && files && layout.sourceOf('index.js') ? 'index.js' : fields) };
}

function guessesFor(subpath: string, { source, name }: Record<string, unknown>): string[] {
  if (subpath !== '.') return [`src/${subpath}`, subpath];
  const stems = ['index', 'main', ...(typeof name === 'string' ? [posix.basename(name)] : [])];
  return [...stringsIn(source), ...stems.map((stem) => `src/${stem}`), 'index'];
}
