/** The environment of a process in a private copy: the user's own, less what would lead back to their files. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { isWithin } from '../core/paths.ts';

/** The keys are for testbite alone. Git sets its variables in hooks, Vitest in its workers, and the rest name files of the user's or of CI. */
const DROPPED =
  /^(?:TESTBITE_(?:MODEL_)?API_KEY|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)|XDG_(?:CACHE|CONFIG|DATA|STATE)_HOME|GITHUB_(?:STEP_SUMMARY|OUTPUT|ENV|PATH|STATE)|VITEST(?:_MODE|_POOL_ID|_WORKER_ID)?|NODE_(?:V8_COVERAGE|COMPILE_CACHE|TEST_CONTEXT)|FORCE_COLOR|npm_config_(?:cache|local_prefix)|npm_package_json|(?:INIT|PROJECT)_CWD|TURBO_(?:TOKEN|CACHE(?:_DIR)?|REMOTE_ONLY|HASH|INVOCATION_DIR)|NX_(?:CLOUD_\w+_TOKEN|WORKSPACE_ROOT(?:_PATH)?|\w+_DIRECTORY))$/;

/** All that a strict process inherits: how to find programs, and the settings of the locale and the runtimes. */
const ALLOWED = new RegExp(
  `^(?:${[
    'PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TZDIR|TERM|NO_COLOR|CI|USER|LOGNAME|SHELL|(?:DY)?LD_LIBRARY_PATH',
    'NODE_(?:ENV|OPTIONS|PATH|DEBUG|NO_WARNINGS|ICU_DATA)|BABEL_ENV|(?:TS_NODE|TSX)_[A-Z_]+|ESBUILD_BINARY_PATH',
    'PYTHON(?:PATH|HASHSEED|UTF8|IOENCODING|WARNINGS|OPTIMIZE|SAFEPATH|DEVMODE)|DJANGO_SETTINGS_MODULE',
    'PYTEST_(?:ADDOPTS|PLUGINS|DISABLE_PLUGIN_AUTOLOAD)|PYENV_(?:ROOT|VERSION)|ASDF_(?:DATA_)?DIR',
    'PLAYWRIGHT_BROWSERS_PATH|PUPPETEER_CACHE_DIR|(?:COREPACK|VOLTA|RUSTUP|JAVA)_HOME',
  ].join('|')})$`,
);

/** Programs and database logins in the home folder, which a private `HOME` would hide. */
const INSTALLED_AT_HOME: Record<string, string[]> = {
  PLAYWRIGHT_BROWSERS_PATH: ['.cache/ms-playwright', 'Library/Caches/ms-playwright'],
  PUPPETEER_CACHE_DIR: ['.cache/puppeteer'],
  COREPACK_HOME: ['.cache/node/corepack'],
  VOLTA_HOME: ['.volta'],
  ASDF_DATA_DIR: ['.asdf'],
  PYENV_ROOT: ['.pyenv'],
  RUSTUP_HOME: ['.rustup'],
  PGPASSFILE: ['.pgpass'],
  PGSERVICEFILE: ['.pg_service.conf'],
};

/** A task runner's cache would answer for a mutant with an earlier result, or keep a mutant's for the team. */
const UNCACHED = {
  TURBO_FORCE: 'true',
  TURBO_REMOTE_CACHE_READ_ONLY: 'true',
  TURBO_DAEMON: 'false',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  NX_SKIP_NX_CACHE: 'true',
  NX_DISABLE_NX_CACHE: 'true',
  NX_SKIP_REMOTE_CACHE: 'true',
  NX_DAEMON: 'false',
  NX_NO_CLOUD: 'true',
  // Each plugin would get a process, and a socket in /tmp.
  NX_ISOLATE_PLUGINS: 'false',
  WIREIT_CACHE: 'none',
};

export interface Places {
  /** The user's root, and the copy's. */
  original: string;
  root: string;
  home: string;
  tmp: string;
  /** A script that every Node.js process loads first. */
  preload: string;
  /** Under the strict policy: the variables that it gets beyond the usual ones. */
  granted?: Record<string, string>;
}

/** What a process gets of the user's variables under the standard policy. */
export function inheritedVariables(): Record<string, string> {
  const all = Object.entries({ ...installedAtHome(), ...process.env });
  return Object.fromEntries(all.filter((pair): pair is [string, string] => !DROPPED.test(pair[0])));
}

export function privateEnvironment(places: Places, cwd: string, extra: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(inheritedVariables()).filter(([name]) => !places.granted || ALLOWED.test(name));
  const env = { ...Object.fromEntries(inherited), ...places.granted, ...extra };
  // `npm run` puts the user's own `node_modules/.bin` on the path, where a workspace's commands are unmutated.
  const path = (env.PATH ?? '').split(delimiter).filter((dir) => !isUsersBin(dir, places.original));
  return {
    ...env,
    ...UNCACHED,
    PATH: [...binFolders(cwd), ...path, dirname(process.execPath)].join(delimiter),
    HOME: places.home,
    TMPDIR: places.tmp,
    TMP: places.tmp,
    TEMP: places.tmp,
    NX_SOCKET_DIR: join(places.tmp, 'nx'),
    NX_NATIVE_FILE_CACHE_DIRECTORY: join(places.tmp, 'nx-native'),
    NODE_OPTIONS: `--require ${JSON.stringify(places.preload)} ${env.NODE_OPTIONS ?? ''}`.trim(),
    // Type errors would kill mutants that no test notices.
    TS_NODE_LOG_ERROR: 'true',
    // Package managers would otherwise install into the copy, or go to the network, before each run.
    npm_config_update_notifier: 'false',
    npm_config_manage_package_manager_versions: 'false',
    npm_config_verify_deps_before_run: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    // With no network, `npx` would try for over a minute to fetch a program that is not installed.
    ...(places.granted && { npm_config_fetch_retries: '0' }),
  };
}

function installedAtHome(): NodeJS.ProcessEnv {
  const found = Object.entries(INSTALLED_AT_HOME).flatMap(([name, folders]) =>
    folders.map((folder) => [name, join(homedir(), folder)] as const).filter(([, path]) => existsSync(path)),
  );
  return Object.fromEntries(found);
}

function isUsersBin(dir: string, root: string): boolean {
  return isWithin(dir, root) && dir.endsWith('/node_modules/.bin');
}

function binFolders(dir: string): string[] {
  const above = dir === dirname(dir) ? [] : binFolders(dirname(dir));
  return [join(dir, 'node_modules', '.bin'), ...above];
}
