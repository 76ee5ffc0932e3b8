/** Recognises Vitest in a test script, and runs it without what would make empty tests look strong. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { usageError } from '../../core/errors.ts';
import { quote } from '../reference/suite.ts';
import type { Runner } from '../runner.ts';
import { sharingSuite } from '../sharing.ts';
import { VitestStation } from './station.ts';

const NO_TYPECHECK = fileURLToPath(new URL('../../runtime/vitest/no-typecheck.js', import.meta.url));
const FAST_MAJORS = [3, 4, 5];
const COMMANDS = new Set(['run', 'watch', 'dev']);

/** Flags for coverage, type tests, watching, showing results, and choosing tests by git, which a copy would confuse. */
const DROPPED =
  /^(?:--(?:no-)?(?:coverage|typecheck|watch|ui|open|run|reporter|outputFile|bail|changed)(?:[.=].*)?|-w)$/;
const TAKES_NO_VALUE =
  /^(?:--no-.*|--(?:coverage|typecheck|watch|ui|open|run|globals|dom|passWithNoTests|allowOnly|isolate|silent|update|logHeapUsage)|-w|-u|.*=.*|.*\.(?:enabled|only))$/;

export const vitest: Runner = {
  name: 'vitest',
  defaultArgv: ['vitest', 'run'],
  isInstalled: (dir) => findVitest(dir) !== undefined,
  recognises: ({ argv }) =>
    basename(argv?.[0] ?? '') === 'vitest' && !['bench', 'related', 'list'].includes(argv?.[1] ?? ''),

  detect({ argv = [], env }, { project, dir, tests }) {
    const vitestDir = findVitest(join(project.root, dir));
    if (!vitestDir) {
      throw usageError(
        `The tests run with Vitest, which is not installed in ${join(project.root, dir)}.`,
        "Install the project's dependencies (npm install, or your package manager's equivalent), then run testbite again.",
      );
    }
    const { version } = JSON.parse(readFileSync(join(vitestDir, 'package.json'), 'utf8')) as { version: string };
    const chosen = ['run', ...keptArguments(argv.slice(1), tests.length > 0), ...tests];
    const args = [...chosen, '--coverage.enabled=false', '--typecheck.enabled=false'];
    return {
      plain: {
        shown: ['vitest', ...chosen].map(quote).join(' '),
        argv: [
          process.execPath,
          join(vitestDir, 'vitest.mjs'),
          ...args,
          // Vitest would order the files by how the previous mutant fared.
          '--no-cache',
          '--reporter=dot',
          `--reporter=${NO_TYPECHECK}`,
        ],
        bailArgs: ['--bail=1'],
        env,
      },
      fast: FAST_MAJORS.includes(Number.parseInt(version))
        ? sharingSuite(
            'vitest',
            (copy) => new VitestStation(copy, { vitestDir, args, env, dir, original: project.root }),
          )
        : { unsure: `the fast runner knows Vitest ${FAST_MAJORS.join(', ')}, and this is ${version}` },
    };
  },
};

function findVitest(dir: string): string | undefined {
  try {
    return dirname(createRequire(join(dir, 'package.json')).resolve('vitest/package.json'));
  } catch {
    return undefined;
  }
}

/** With `dropFilters`, the script's own choice of test files gives way to the user's. */
function keptArguments(given: string[], dropFilters: boolean): string[] {
  const kept: string[] = [];
  let flag: string | undefined;
  let hadCommand = false;
  for (const word of given) {
    if (word === '--') continue;
    const owner = word.startsWith('-') ? word : flag;
    if (owner === undefined && !hadCommand && COMMANDS.has(word)) hadCommand = true;
    else if (owner === undefined ? !dropFilters : !DROPPED.test(owner)) kept.push(word);
    flag = word.startsWith('-') && !TAKES_NO_VALUE.test(word) ? word : undefined;
  }
  return kept;
}
