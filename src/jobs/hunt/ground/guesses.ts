/** What the test command and the runner's settings say of a place for new tests, before any run. */

import { join, posix } from 'node:path';
import { firstFiles, runnerSettings, type TestedPackage } from '../../../harden/first-files.ts';
import { isTypeScript } from '../../../languages/javascript/files.ts';
import { scriptsIn } from '../../../project/test-script.ts';
import type { Precedent } from './sample.ts';

const CHOOSES_FILES = /\*|\b(?:(?:in|ex)clude|ignore|spec|roots|rootDir|projects|dir|test(?:Match|Regex|Path\w+))\b/;

/** Whether nothing gives cause to doubt that the fast runner takes a new file. `tests` are those that there are. */
export function isLikelyRun(file: string, precedent: Precedent, tests: string[]): boolean {
  const { suites, beside, runner } = precedent;
  // Python's is handed the file.
  if (suites.python) return runner !== undefined;
  const settings = runnerSettings(packageOf(precedent));
  if (tests.some((test) => settings.includes(posix.basename(test)))) return false;
  const path = posix.relative(suites.dir || '.', file);
  const isUsual = runner === 'mocha' ? /^test\/[^/]+js$/.test(path) : /\.test\.\w+$/.test(path);
  const isChosen =
    CHOOSES_FILES.test(settings) || !/^(?:vitest run|jest|mocha|node --test)(?: --\S+)*$/.test(suites.command);
  return isChosen ? beside !== undefined && settings.includes(`${posix.dirname(path)}/*`) : isUsual;
}

/** Those of the tests that the command or the settings name one by one. */
export function listedAmong(tests: string[], precedent: Precedent): string[] {
  const settings = runnerSettings(packageOf(precedent));
  return tests.filter((test) => settings.includes(posix.relative(precedent.suites.dir || '.', test)));
}

/** For a package with no test file: the paths that a first one might have, the likeliest first. */
export function firstPatterns(precedent: Precedent): string[] {
  return firstFiles(packageOf(precedent), 'first', endingFor(precedent));
}

function endingFor({ root, runner, source, suites }: Precedent): string {
  if (suites.python) return '.py';
  const script = scriptsIn(join(root, suites.dir)).get('test');
  if (isTypeScript(source) && !/\*[.\w]*\.[cm]?js\b/.test(`${suites.command} ${script}`)) return '.ts';
  return source.endsWith('.mjs') && runner !== 'jest' ? '.mjs' : '.js';
}

function packageOf({ root, runner, source, suites: { dir, command } }: Precedent): TestedPackage {
  return { root, dir, source, runner, command };
}
