/** Finds the browser and the project's Playwright, without starting either. */

import { accessSync, constants, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { cannotJudge } from '../../core/errors.ts';
import { attempt, entriesOf, realOf, statsOf } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';

export interface Chromium {
  source: 'TESTBITE_CHROMIUM' | 'app.chromium' | 'PATH' | 'Playwright';
  /** Absent for Playwright's own download, among whose builds Playwright chooses. */
  path?: string;
}

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const DOWNLOADS = ['.cache/ms-playwright', 'Library/Caches/ms-playwright'];
/** The first with `ariaSnapshot`. */
const OLDEST_MINOR = 49;

export const GET_CHROMIUM =
  'Install one, with `apt-get install chromium` or `npx playwright install --with-deps chromium`, or name one in TESTBITE_CHROMIUM or in "app.chromium" in the config.';

/** Throws exit 3 if there is none, or if the one that is named is no program. */
export function findChromium({ cwd, config }: Project, env: NodeJS.ProcessEnv = process.env): Chromium {
  const folders = (env.PATH ?? '').split(delimiter).filter((dir) => isAbsolute(dir));
  const onPath = (name: string): string[] => folders.map((dir) => join(dir, name)).filter(isProgram);
  const named = (source: Chromium['source'], name: string, from: string): Chromium => {
    const [path] = name.includes('/') ? [resolve(from, name)].filter(isProgram) : onPath(name);
    if (path) return { source, path };
    throw cannotJudge(
      `${source} names ${name}, which is not a program.`,
      'Give the path of Chromium, or leave it out.',
    );
  };
  if (env.TESTBITE_CHROMIUM) return named('TESTBITE_CHROMIUM', env.TESTBITE_CHROMIUM, cwd);
  if (config.app?.chromium) return named('app.chromium', config.app.chromium, config.dir);

  const found = NAMES.flatMap(onPath);
  const path = found.find((one) => !isSnap(one));
  if (path) return { source: 'PATH', path };
  const downloads = env.PLAYWRIGHT_BROWSERS_PATH ?? DOWNLOADS.map((dir) => join(env.HOME ?? homedir(), dir));
  // With `0`, they lie in the package itself.
  if (downloads === '0' || [downloads].flat().some(hasChromium)) return { source: 'Playwright' };
  const cause = found[0]
    ? `${found[0]} is a snap, which cannot run in the sandbox.`
    : 'The mode browser needs Chromium, and there is none on the PATH or among the downloads of Playwright.';
  throw cannotJudge(cause, GET_CHROMIUM);
}

/** Gives its version. Throws exit 3 if the project has none, or one that is too old. */
export function findPlaywright({ packageDir }: Project): string {
  const remedy = 'Add it to the project: npm install --save-dev @playwright/test@latest';
  for (let dir = packageDir; ; dir = dirname(dir)) {
    const manifest = attempt(() => readFileSync(join(dir, 'node_modules/@playwright/test/package.json'), 'utf8'));
    const [, version, major, minor] = /"version":\s*"((\d+)\.(\d+)[^"]*)"/.exec(manifest ?? '') ?? [];
    if (version && (Number(major) > 1 || Number(minor) >= OLDEST_MINOR)) return version;
    if (version)
      throw cannotJudge(`The mode browser needs @playwright/test 1.${OLDEST_MINOR} or later, not ${version}.`, remedy);
    if (dir === dirname(dir))
      throw cannotJudge(`The mode browser needs @playwright/test, which is not installed in ${packageDir}.`, remedy);
  }
}

function isProgram(path: string): boolean {
  return (
    statsOf(realOf(path) ?? path)?.isFile() === true && attempt(() => (accessSync(path, constants.X_OK), true)) === true
  );
}

/** Ubuntu's `chromium-browser` is a short script that starts the snap. */
function isSnap(path: string): boolean {
  const real = realOf(path) ?? path;
  if (/^\/snap\/|\/snap$/.test(real)) return true;
  return statsOf(real)!.size < 10_000 && /exec \/snap\/bin\//.test(attempt(() => readFileSync(real, 'utf8')) ?? '');
}

function hasChromium(dir: string): boolean {
  return entriesOf(dir).some(({ name }) => name.startsWith('chromium'));
}
