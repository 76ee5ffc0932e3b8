/** npm's `prepare`: builds, also in the clone that npm makes to install from git. It can use no package. */

import { execSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

// In its clone, npm runs this twice: within an `npm install` there, and then to pack it.
const isClone = /[\\/]_cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(process.cwd());
const isInnerInstall = '_PACOTE_NO_PREPARE_' in process.env;
const link = isClone ? globalLinkToClone() : undefined;

if (link === undefined) {
  if (!isClone || !existsSync('dist/cli/main.js')) await build();
} else if (!isInnerInstall) {
  // First, since the outer npm may still be unpacking through it.
  rmSync(link);
  mkdirSync(link, { recursive: true });
  remove('node_modules');
  await build();
  // npm goes on to unpack testbite itself there, but not its dependencies again.
  npm('prune --omit=dev');
  remove(join(link, 'node_modules'));
  cpSync('node_modules', join(link, 'node_modules'), { recursive: true, verbatimSymlinks: true });
}

async function build() {
  if (!existsSync('node_modules/typescript')) npm('ci --include=dev');
  await import('./build.mjs');
}

/**
 * npm passes `--global` on to that inner install. It then installs nothing in the clone, and puts a link to the clone
 * in the place of the package and its dependencies, which would dangle once the clone is deleted.
 */
function globalLinkToClone() {
  if (process.env.npm_config_global !== 'true' && process.env.npm_config_location !== 'global') return undefined;
  const path = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'testbite');
  return existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === process.cwd()
    ? path
    : undefined;
}

/** The flags undo those that the npm above has left in the environment. */
function npm(command) {
  const here = '--prefix . --no-global --location=project --no-dry-run';
  execSync(`npm ${command} ${here} --ignore-scripts --no-audit --no-fund`, { stdio: ['ignore', 2, 2] });
}

function remove(path) {
  rmSync(path, { recursive: true, force: true, maxRetries: 10 });
}
