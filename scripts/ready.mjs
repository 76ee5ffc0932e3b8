/**
 * Installs and builds whatever is missing or stale, so that a fresh clone needs no set-up.
 * `--toolchains` adds the test runners that the tests run projects with. It can use no package.
 */

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { readyPythonToolchains } from './python-toolchains.mjs';

const BUILT = 'node_modules/.testbite-built';

process.chdir(join(import.meta.dirname, '..'));

install('.');
build();
if (process.argv.includes('--toolchains')) {
  for (const name of readdirSync('test/toolchains')) {
    if (name !== 'vitest-5' && existsSync(`test/toolchains/${name}/package.json`)) install(`test/toolchains/${name}`);
  }
  const node = [process.env.TESTBITE_TEST_NODE, process.execPath].find((path) => path && runsVitest5(path));
  if (node) install('test/toolchains/vitest-5', node);
  else console.error('Vitest 5 needs Node.js 22.12 or later. To run its tests, name one in TESTBITE_TEST_NODE.');
  readyPythonToolchains();
}

function install(dir, node = process.execPath) {
  if (isInstalled(dir)) return;
  console.error(`Installing packages in ${dir}`);
  // npm leaves out the native packages that do not suit the Node.js it runs on.
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: dir, env });
}

/** By version and not by date, which a checkout changes. Optional packages are mostly for other systems. */
function isInstalled(dir) {
  const record = join(dir, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(dir, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || optional || (installed[path]?.version === version && existsSync(join(dir, path))),
  );
}

function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}

function build() {
  // Folders count too: deleting a file changes the date of its folder.
  const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));
  const inputs = ['src', ...sources, 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  const stamp = String(Math.max(...inputs.map((path) => statSync(path).mtimeMs)));
  if (existsSync('dist/cli/main.js') && existsSync(BUILT) && readFileSync(BUILT, 'utf8') === stamp) return;
  console.error('Building');
  run('npm run --silent build');
  writeFileSync(BUILT, stamp);
}

function runsVitest5(node) {
  const [major, minor] = execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).split('.');
  return Number(major) > 22 || (Number(major) === 22 && Number(minor) >= 12);
}

/** Prints to stderr, which leaves stdout to the command that follows. */
function run(command, options = {}) {
  const { status } = spawnSync(command, { ...options, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
