/** Recognises Vitest in a test script, and runs it without what would make empty tests look strong. */

import { join } from 'node:path';
import { quote } from '../../project/script/shell.ts';
import { invocationOf, readArguments } from '../arguments.ts';
import { findPackage, installed, unknownVersion } from '../installed.ts';
import type { Runner } from '../runner.ts';
import { warmSuite } from '../warm/suite.ts';

const REPORTER = new URL('../../runtime/vitest/no-typecheck.js', import.meta.url);
/** Vite may refuse to read a file outside the project, but leaves a data URL to Node.js. */
const NO_TYPECHECK = `data:text/javascript;base64,${btoa(`export { default } from ${JSON.stringify(REPORTER)};`)}`;
const FAST_MAJORS = [2, 3, 4, 5];
const COMMANDS = new Set(['run', 'watch', 'dev']);

/** Flags for coverage, type tests, watching, showing results, and choosing tests by git, which a copy would confuse. */
const DROPPED =
  /^(?:--(?:no-)?(?:coverage|typecheck|watch|ui|open|run|reporter|outputFile|bail|changed)(?:[.=].*)?|-w)$/;
/** By the last part of a name, as in `--coverage.all`, and in either spelling once its dashes are gone. */
const SWITCHES = new Set(
  `coverage typecheck watch w ui open run globals dom passWithNoTests allowOnly isolate silent update u logHeapUsage
  enabled only cache clearScreen color hideSkippedTests disableConsoleIntercept printConsoleTrace includeTaskLocation
  expandSnapshotDiff dangerouslyIgnoreUnhandledErrors detectAsyncLeaks fileParallelism fsModuleCache strictTags shuffle
  concurrent files tests singleFork singleThread headless requireAssertions all clean cleanOnRerun allowExternal
  reportOnFailure skipFull 100 autoUpdate perFile allowJs ignoreSourceErrors`
    .toLowerCase()
    .split(/\s+/),
);

function values(flag: string): 0 | 1 {
  const name = flag.split('.').at(-1)!.replaceAll('-', '').toLowerCase();
  return flag.startsWith('--no-') || SWITCHES.has(name) ? 0 : 1;
}

export const vitest: Runner = {
  name: 'vitest',
  defaultArgv: ['vitest', 'run'],
  isInstalled: (dir) => findPackage('vitest', dir) !== undefined,
  recognises: (step) => {
    const args = invocationOf(step, /^vitest$/)?.args;
    return args !== undefined && !['bench', 'related', 'list'].includes(args[0] ?? '');
  },

  detect(step, where) {
    const { env } = step;
    const found = installed('Vitest', where);
    const { nodeFlags, args: given } = invocationOf(step, /^vitest$/)!;
    const { flags, words } = readArguments(given, { dropped: DROPPED, values });
    const filters = where.tests.length > 0 ? where.tests : words.slice(COMMANDS.has(words[0] ?? '') ? 1 : 0);
    const chosen = ['run', ...filters, ...flags];
    const args = [...chosen, '--coverage.enabled=false', '--typecheck.enabled=false'];
    // With its cache, Vitest would order the files by how the previous mutant fared.
    const quiet = ['--no-cache', '--reporter=dot', `--reporter=${NO_TYPECHECK}`];
    return {
      plain: {
        shown: ['vitest', ...chosen].map(quote).join(' '),
        argv: [process.execPath, ...nodeFlags, join(found.dir, 'vitest.mjs'), ...args, ...quiet],
        bailArgs: ['--bail=1'],
        env,
      },
      fast:
        unknownVersion(found, FAST_MAJORS) ??
        warmSuite({ runner: 'vitest', runnerDir: found.dir, nodeFlags, env, args: () => args }, where),
    };
  },
};
