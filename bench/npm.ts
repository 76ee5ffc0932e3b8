/** Installs packages and unpacks published sources with npm, reusing what is already there. */

import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { readJson, toJson, writeFiles } from './files.ts';
import { inWork, WORK } from './paths.ts';
import { progress } from './progress.ts';

/** Versions by package name. `latest` is looked up once a run. */
export type Packages = Record<string, string>;

export interface Manifest {
  name: string;
  type?: 'module' | 'commonjs';
  main?: string;
  testScript: string;
  packages: Packages;
}

const STAMP = join('node_modules', '.bench-manifest');
const newest = new Map<string, string>();

/** Writes the project's package.json and installs it, unless that very manifest is installed already. */
export async function install(
  dir: string,
  { name, type = 'module', main, testScript, packages }: Manifest,
): Promise<void> {
  const devDependencies: Packages = {};
  for (const [id, version] of Object.entries(packages)) {
    devDependencies[id] = version === 'latest' ? await newestVersion(id) : version;
  }
  const manifest = toJson({ name, private: true, type, main, scripts: { test: testScript }, devDependencies });
  writeFiles(dir, { 'package.json': manifest });
  if (existsSync(join(dir, STAMP)) && readFileSync(join(dir, STAMP), 'utf8') === manifest) return;

  progress(`${name}: installing`);
  // An old lockfile would hold peer dependencies back.
  for (const stale of ['package-lock.json', 'node_modules']) rmSync(join(dir, stale), { recursive: true, force: true });
  await run({ program: 'npm', args: ['install', '--no-audit', '--no-fund', '--ignore-scripts'], cwd: dir });
  writeFiles(dir, { [STAMP]: manifest });
}

/** Puts some files and folders of a published package, such as `src`, into `dir`. */
export async function unpack(dir: string, source: { name: string; version: string; paths: string[] }): Promise<void> {
  const store = inWork('tarballs');
  const tarball = join(store, `${source.name.replace('@', '').replace('/', '-')}-${source.version}.tgz`);
  mkdirSync(store, { recursive: true });
  if (!existsSync(tarball))
    await run({ program: 'npm', args: ['pack', `${source.name}@${source.version}`], cwd: store });
  for (const path of source.paths) rmSync(join(dir, path), { recursive: true, force: true });
  const members = source.paths.map((path) => `package/${path}`);
  await run({ program: 'tar', args: ['-xzf', tarball, '--strip-components=1', ...members], cwd: dir });
}

export function installedVersion(dir: string, name: string): string {
  return (readJson(join(dir, 'node_modules', name, 'package.json')) as { version: string }).version;
}

async function newestVersion(name: string): Promise<string> {
  const version =
    newest.get(name) ?? (await run({ program: 'npm', args: ['view', name, 'version'], cwd: WORK })).stdout.trim();
  newest.set(name, version);
  return version;
}
