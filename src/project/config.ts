/** Loads `testbite.config.json`, and fills in its defaults. */

import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parsePercent } from '../core/percent.ts';
import type { Config, PackageRef, PackageSettings } from '../core/project.ts';
import { readAllowance } from './allowance.ts';
import { readApp } from './app.ts';
import type { ConfigFile } from './config-schema.ts';
import { firstWith, pathFrom, upwards } from './folders.ts';
import { matcher } from './globs.ts';
import { readJsonObject } from './json.ts';

const NAME = 'testbite.config.json';

/** The absolute path of the file that applies in `cwd`, if there is one. */
export function configFileOf({ cwd, root }: { cwd: string; root: string }): string | undefined {
  const dir = firstWith(NAME, upwards(cwd, root));
  return dir && join(dir, NAME);
}

export async function loadConfig(cwd: string, root: string): Promise<Config> {
  const path = configFileOf({ cwd, root });
  if (path === undefined) return withDefaults({}, root, root);
  const settings = readJsonObject(path);
  // zod is slow to load, and most projects have no config.
  const { validateConfig } = await import('./config-validation.ts');
  return withDefaults(validateConfig(settings, path), dirname(path), root);
}

/** What the entries of `packages` say of one package. A runner and a command are one choice. */
export function settingsOf({ packages }: Config, pkg: PackageRef): PackageSettings {
  const merged: PackageSettings = {};
  for (const { settings } of packages.filter(({ matches }) => matches(pkg))) {
    if (settings.isUntested !== undefined) merged.runner = merged.testCommand = undefined;
    Object.assign(merged, Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)));
  }
  return merged;
}

export async function withDefaults(file: ConfigFile, dir: string, root: string): Promise<Config> {
  const absolute = (path: string): string =>
    /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(dir, path);
  const resolved = (
    given: Pick<ConfigFile, 'python' | 'failUnder' | 'minCoverage'>,
    prefix: string,
  ): PackageSettings => {
    const percent = (key: 'failUnder' | 'minCoverage'): number | undefined =>
      given[key] === undefined ? undefined : parsePercent(given[key], `"${prefix}${key}" in ${join(dir, NAME)}`);
    const python = given.python?.includes('/') ? absolute(given.python) : given.python;
    return { python, failUnder: percent('failUnder'), minCoverage: percent('minCoverage') };
  };
  const packages = Object.entries(file.packages ?? {}).map(async ([key, given]) => {
    const isHere = resolve(dir, key) === dir;
    const fits = await matcher(isHere ? [] : [key.replace(/\/+$/, '')], { dot: true });
    const matches = (pkg: PackageRef): boolean =>
      resolve(dir, key) === join(root, pkg.dir) || [pathFrom(dir, join(root, pkg.dir)), pkg.name ?? ''].some(fits);
    const { testCommand, runner, buildCommand, isolated } = given;
    const isUntested = (testCommand ?? runner) === undefined ? undefined : testCommand === false;
    const tests = { runner, testCommand: testCommand || undefined, isUntested };
    return { key, matches, settings: { ...tests, buildCommand, isolated, ...resolved(given, `packages.${key}.`) } };
  });
  return {
    dir,
    include: file.include ?? [],
    exclude: file.exclude ?? [],
    generators: [file.generators ?? []].flat().map(absolute),
    targets: file.targets?.map(({ path, unit, spec = [] }) => ({
      path: absolute(path),
      unit,
      specs: [spec].flat().map(absolute),
    })),
    app: file.app && readApp(file.app, join(dir, NAME), absolute),
    ignore: { operators: file.ignore?.operators ?? [], callees: file.ignore?.callees ?? [] },
    base: file.base,
    runner: file.runner,
    testCommand: file.testCommand,
    workers: file.workers,
    model: file.model,
    maxCost: file.maxCost,
    isolated: file.isolated ?? false,
    sandbox: readAllowance(file.sandbox?.allow ?? [], join(dir, NAME), absolute),
    packages: await Promise.all(packages),
    ...resolved(file, ''),
  };
}
