/** Guesses which files some tests load, from the names in their imports. The unmutated run shows what it has missed. */

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { once } from '../core/once.ts';

const MOST_BYTES = 300_000;
/** A name that fits more files than this tells nothing. */
const MOST_NAMESAKES = 4;
const QUOTED_PATH = /['"`]([\w@#~$.-]*(?:\/[\w@$.[\]-]*)+)['"`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*|.*)/gm;

/** All are paths from `root`. The result is a part of `code`, and nearer imports come first. */
export function likelyLoaded(root: string, tests: string[], code: string[]): string[] {
  const byName = new Map<string, string[]>();
  for (const file of code) once(byName, posix.basename(moduleOf(file)), () => []).push(file);

  function resolve(name: string, from: string): string[] {
    const module = moduleOf(/^\.\.?\//.test(name) ? posix.join(posix.dirname(from), name) : name);
    const namesakes = byName.get(posix.basename(module)) ?? [];
    // The first step may be an alias.
    const found = [module, module.replace(/^[^/]*\//, '')]
      .map((ending) => namesakes.filter((file) => `/${moduleOf(file)}`.endsWith(`/${ending}`)))
      .find((files) => files.length > 0);
    return found && found.length <= MOST_NAMESAKES ? found : [];
  }

  const isAbove = (file: string): boolean =>
    tests.some((test) => test.startsWith(file.slice(0, -'conftest.py'.length)));
  const found = new Set([...tests, ...(byName.get('conftest') ?? []).filter(isAbove)]);
  const read: string[] = [];
  let bytes = 0;
  for (const file of found) {
    const text = textOf(join(root, file));
    if (!tests.includes(file) && (bytes += text.length) > MOST_BYTES) break;
    read.push(file);
    for (const name of namesIn(file, text)) for (const other of resolve(name, file)) found.add(other);
  }
  return read;
}

function moduleOf(path: string): string {
  return path.replace(/\.(?:[cm]?[jt]sx?|vue|svelte|py)$/, '').replace(/\/(?:index|__init__|)$/, '');
}

/** As paths. */
function namesIn(file: string, text: string): string[] {
  const quoted = [...text.matchAll(QUOTED_PATH)].map(([, path]) => path!);
  if (!file.endsWith('.py')) return quoted;
  const dotted = [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list]) => {
    const names = list!.match(/[\w.]+/g) ?? [];
    return from === undefined ? names : [from, ...names.map((name) => `${from.replace(/\b$/, '.')}${name}`)];
  });
  const up = (dots: string): string => `./${'../'.repeat(dots.length - 1)}`;
  return [...dotted.map((name) => name.replaceAll(/\b\./g, '/').replace(/^\.+/, up)), ...quoted];
}

/** Git lists files that have been deleted. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}
