/** Recognises `node --test` in a test script, and runs it without what would make empty tests look strong. */

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Unsure } from '../../core/run.ts';
import { EXPOSE_INTERNALS } from '../../runtime/native/internals.ts';
import { quote } from '../../project/script/shell.ts';
import type { Runner, Where } from '../runner.ts';
import { warmSuite } from '../warm/suite.ts';

/** Flags for coverage, watching and showing results. */
const DROPPED = /^--(?:test$|experimental-test-coverage|test-coverage-|test-reporter|watch)/;
const TAKES_A_VALUE =
  /^(?:-[rC]|--(?:require|import|(?:experimental-)?loader|conditions|env-file(?:-if-exists)?|disable-warning|unhandled-rejections|dns-result-order|localstorage-file|experimental-(?:config-file|default-type)|watch-path|tsconfig|(?:experimental-)?test-(?:isolation|name-pattern|skip-pattern|reporter(?:-destination)?|concurrency|timeout|shard|random-seed|global-setup|rerun-failures|coverage-\w+)))$/;
const LONG_NAMES: Partial<Record<string, string>> = { '-r': '--require', '-C': '--conditions' };

/** These act in the process that starts the test files, which the fast runner has none of. */
const NEEDS_PARENT =
  /^--(?:(?:experimental-)?test-isolation=none|test-(?:shard|global-setup|rerun-failures)|experimental-(?:default-)?config-file)/;
/** These decide which files are tests. */
const FINDS_FILES = /^--(?:no-)?(?:experimental-)?(?:strip|transform)-types$/;

export const node: Runner = {
  name: 'node',
  defaultArgv: ['node', '--test'],
  isInstalled: () => false,
  recognises: ({ argv = [] }) =>
    /^(?:node|tsx)$/.test(basename(argv[0] ?? '')) && split(argv.slice(1)).flags.includes('--test'),

  detect({ argv = [], env: given }, where) {
    const { flags: all, words } = split(argv.slice(1));
    const tsconfig = all.find((flag) => flag.startsWith('--tsconfig='));
    const env = tsconfig ? { ...given, TSX_TSCONFIG_PATH: tsconfig.slice(tsconfig.indexOf('=') + 1) } : given;
    const kept = all.filter((flag) => !DROPPED.test(flag) && flag !== tsconfig);
    const flags = basename(argv[0]!) === 'tsx' ? ['--import=tsx', ...kept] : kept;
    const patterns = where.tests.length > 0 ? where.tests.map((path) => patternFor(path, where)) : words;
    const parental = flags.find((flag) => NEEDS_PARENT.test(flag));
    const unsure: Unsure | undefined = parental ? { unsure: `the tests run with ${parental}` } : undefined;
    const nodeFlags = [EXPOSE_INTERNALS, '--no-warnings', ...flags.filter((flag) => FINDS_FILES.test(flag))];
    return {
      plain: {
        shown: ['node', ...flags, '--test', ...patterns].map(quote).join(' '),
        argv: [process.execPath, ...flags, '--test', '--test-reporter=tap', ...patterns],
        bailArgs: [],
        env,
      },
      fast:
        unsure ??
        warmSuite(
          { runner: 'node', runnerDir: '', nodeFlags, env, args: () => [JSON.stringify(flags), ...patterns] },
          where,
        ),
    };
  },
};

/** Node.js takes every word after the first that is no flag for a pattern. Each flag comes with its value after `=`. */
function split(args: string[]): { flags: string[]; words: string[] } {
  const flags: string[] = [];
  let at = 0;
  for (; args[at]?.startsWith('-') && args[at] !== '--'; at++) {
    const flag = args[at]!;
    flags.push(TAKES_A_VALUE.test(flag) ? `${LONG_NAMES[flag] ?? flag}=${args[++at]}` : flag);
  }
  return { flags, words: args.slice(at).filter((word) => word !== '--') };
}

/** Node.js 20 searches a folder. Later versions would run it as a module. */
function patternFor(path: string, { project, dir }: Where): string {
  const isSearched =
    Number.parseInt(process.versions.node) <= 20 || !statSync(join(project.root, dir, path)).isDirectory();
  if (isSearched) return path;
  return (
    join(path, /(?:^|\/)test(?:\/|$)/.test(path) ? '**/*' : '**/{test,test-*,*[._-]test,test/**/*}') + '.?([cm])[jt]s'
  );
}
