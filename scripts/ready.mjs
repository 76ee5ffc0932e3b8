/**
 * Installs and builds whatever is missing or stale, so that a fresh clone needs no set-up.
 * `--toolchains` adds the test runners that the tests run projects with. It can use no package.
 */

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { readyPythonToolchains } from './python-toolchains.mjs';
import { run } from './run.mjs';

const BUILT = 'node_modules/.testbite-built';

process.chdir(join(import.meta.dirname, '..'));

await Promise.all([
  install('.').then((isReady) => isReady && build()),
  ...(process.argv.includes('--toolchains') ? [...installToolchains(), readyPythonToolchains()] : []),
]);

function installToolchains() {
  const names = readdirSync('test/toolchains').filter((name) => existsSync(`test/toolchains/${name}/package.json`));
  const newNode = [process.env.TESTBITE_TEST_NODE, process.execPath].find((path) => path && runsVitest5(path));
  if (!newNode)
    console.error('Vitest 5 needs Node.js 22.12 or later. To run its tests, name one in TESTBITE_TEST_NODE.');
  return names.map((name) => {
    const node = name === 'vitest-5' ? newNode : process.execPath;
    return node && install(`test/toolchains/${name}`, node);
  });
}

async function install(dir, node = process.execPath) {
  if (isInstalled(dir)) return true;
  console.error(`Installing packages in ${dir}`);
  // npm leaves out the native packages that do not suit the Node.js it runs on.
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  return run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', [], { cwd: dir, env, shell: true });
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

async function build() {
  // Folders count too: deleting a file changes the date of its folder.
  const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));
  const inputs = ['src', ...sources, 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  const stamp = String(Math.max(...inputs.map((path) => statSync(path).mtimeMs)));
  if (existsSync('dist/cli/main.js') && existsSync(BUILT) && readFileSync(BUILT, 'utf8') === stamp) return;
  console.error('Building');
  if (await run('npm run --silent build', [], { shell: true })) writeFileSync(BUILT, stamp);
}

function runsVitest5(node) {
  const [major, minor] = execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).split('.');
  return Number(major) > 22 || (Number(major) === 22 && Number(minor) >= 12);
}
