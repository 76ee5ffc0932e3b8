/** Loads `testbite.config.json`, and fills in its defaults. */

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parsePercent } from '../core/percent.ts';
import type { Config } from '../core/project.ts';
import type { ConfigFile } from './config-schema.ts';
import { firstWith, upwards } from './folders.ts';
import { readJsonObject } from './json.ts';

const NAME = 'testbite.config.json';

export async function loadConfig(cwd: string, root: string): Promise<Config> {
  const dir = firstWith(NAME, upwards(cwd, root));
  if (dir === undefined) return withDefaults({}, root);
  const path = join(dir, NAME);
  const settings = readJsonObject(path);
  // zod is slow to load, and most projects have no config.
  const { validateConfig } = await import('./config-validation.ts');
  return withDefaults(validateConfig(settings, path), dir);
}

function withDefaults(file: ConfigFile, dir: string): Config {
  const percent = (key: 'failUnder' | 'minCoverage'): number | undefined =>
    file[key] === undefined ? undefined : parsePercent(file[key], `"${key}" in ${join(dir, NAME)}`);
  const absolute = (path: string): string =>
    /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(dir, path);
  return {
    dir,
    include: file.include ?? [],
    exclude: file.exclude ?? [],
    ignore: { operators: file.ignore?.operators ?? [], callees: file.ignore?.callees ?? [] },
    base: file.base,
    runner: file.runner,
    testCommand: file.testCommand,
    python: file.python?.includes('/') ? absolute(file.python) : file.python,
    workers: file.workers,
    isolated: file.isolated ?? false,
    failUnder: percent('failUnder'),
    minCoverage: percent('minCoverage'),
    sandbox: { allow: (file.sandbox?.allow ?? []).map(absolute) },
  };
}
