/** Recognises Jest in a test script, and runs it without what would make empty tests look strong. */

import { basename, join } from 'node:path';
import { literally } from '../../core/pattern.ts';
import { quote } from '../../project/script/shell.ts';
import { type Grammar, invocationOf, readArguments } from '../arguments.ts';
import { findPackage, installed, unknownVersion } from '../installed.ts';
import type { Runner, Where } from '../runner.ts';
import { warmSuite } from '../warm/suite.ts';

const FAST_MAJORS = [27, 28, 29, 30];
const FIRST_FAST_MINOR = 5;

/** Flags for coverage, watching, showing results, and choosing tests by git, which a copy would confuse. */
const DROPPED =
  /^(?:--(?:no-)?(?:coverage[\w-]*|collect-?coverage[\w-]*|watch[\w-]*|reporters|json|output-?file|notify[\w-]*|bail|verbose|colors?|only-?(?:changed|failures)|changed[\w-]*|last-?commit|cache-?directory)(?:=.*)?|-[bof])$/i;
const WORKERS = /^(?:--(?:max-?workers|run-?in-?band)(?:=.*)?|-i|-w(?:=?\d.*)?)$/i;
const CHOOSES_FILES = /^--(?:test-?path-?patterns?|run-?tests-?by-?path|find-?related-?tests)(?:=.*)?$/i;
const TAKES_A_LIST =
  /^--(?:projects|roots|reporters|(?:select|ignore)-?projects|test-?(?:match|regex)|[\w-]*patterns|test-?path-?pattern|setup-?files[\w-]*|module-?(?:directories|file-?extensions|paths)|coverage-?reporters|collect-?coverage-?only-?from|snapshot-?serializers)$/i;
const TAKES_A_VALUE =
  /^(?:-[ctw]|--(?:config|env|root-?dir|preset|filter|shard|seed|runner|resolver|globals|haste|timers|prettier-?path|transform|max-?(?:workers|concurrency)|test-?(?:name-?pattern|url|timeout|runner|sequencer|environment[\w-]*|results-?processor|failure-?exit-?code)|global-?(?:setup|teardown)|module-?name-?mapper|output-?file|cache-?directory|changed-?since|collect-?coverage-?from|coverage-?(?:directory|provider|threshold)|worker-?idle-?memory-?limit|open-?handles-?timeout|notify-?mode))$/i;

const values: Grammar['values'] = (flag) => (TAKES_A_LIST.test(flag) ? 'all' : TAKES_A_VALUE.test(flag) ? 1 : 0);
const QUIET = ['--coverage=false', '--watch=false', '--watchAll=false', '--watchman=false', '--reporters=default'];

export const jest: Runner = {
  name: 'jest',
  defaultArgv: ['jest'],
  isInstalled: (dir) => findPackage('jest', dir) !== undefined,
  recognises: (step) => invocationOf(step, /^jest$/) !== undefined,

  detect(step, where) {
    const { env } = step;
    const found = installed('Jest', where);
    const { nodeFlags, args: given } = invocationOf(step, /^jest$/)!;
    const { flags: all, words } = readArguments(given, { dropped: DROPPED, values });
    const isNarrowed = where.tests.length > 0;
    const flags = isNarrowed ? readArguments(all, { dropped: CHOOSES_FILES, values }).flags : all;
    const patterns = isNarrowed ? where.tests.map((path) => patternFor(path, where)) : words;
    const inHost = [...patterns, ...readArguments(flags, { dropped: WORKERS, values }).flags, ...QUIET, '--runInBand'];
    return {
      plain: {
        shown: ['jest', ...(isNarrowed ? where.tests : words), ...flags].map(quote).join(' '),
        argv: [process.execPath, ...nodeFlags, join(found.dir, 'bin/jest.js'), ...patterns, ...flags, ...QUIET],
        bailArgs: ['--bail=1'],
        env,
      },
      fast:
        unknownVersion(found, FAST_MAJORS, FIRST_FAST_MINOR) ??
        warmSuite(
          {
            runner: 'jest',
            runnerDir: found.dir,
            nodeFlags,
            env,
            args: ({ cache }) => [...inHost, `--cacheDirectory=${join(cache, 'jest')}`],
          },
          where,
        ),
    };
  },
};

/** Jest looks for a pattern anywhere in a file's absolute path. In a copy, the root keeps its name. */
function patternFor(path: string, { project, dir }: Where): string {
  return `${literally(join('/', basename(project.root), dir, path))}(/|$)`;
}
