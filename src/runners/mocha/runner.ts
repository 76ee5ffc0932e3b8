/** Recognises Mocha in a test script. */

import { fileURLToPath } from 'node:url';
import { mochaProgram } from '../../runtime/mocha/mocha-api.ts';
import { QUIET } from '../../runtime/mocha/own-flags.cts';
import { quote } from '../../project/script/shell.ts';
import { invocationOf, readArguments } from '../arguments.ts';
import { findPackage, installed, unknownVersion } from '../installed.ts';
import type { Runner } from '../runner.ts';
import { warmSuite } from '../warm/suite.ts';

const HIDE_FLAGS = fileURLToPath(new URL('../../runtime/mocha/hide-flags.cjs', import.meta.url));
const FAST_MAJORS = [8, 9, 10, 11, 12];
const FIRST_FAST_MINOR = 4;
const PROGRAM = /^_?mocha$/;

/** Flags for watching and for showing results. */
const DROPPED = /^(?:--(?:no-)?(?:watch(?:-files|-ignore)?|reporter(?:-options?)?|colors?|bail)(?:=.*)?|-[wROcCb])$/;
const TAKES_A_VALUE =
  /^(?:-[fgjnOrRstu]|--(?:config|package|[fe]?grep|file|extension|ignore|exclude|globals?|jobs|node-option|reporter(?:-options?)?|require|retries|slow|spec|timeouts?|ui|watch-(?:files|ignore)|import|(?:experimental-)?loader))$/;

export const mocha: Runner = {
  name: 'mocha',
  defaultArgv: ['mocha'],
  isInstalled: (dir) => findPackage('mocha', dir) !== undefined,
  recognises: (step) => invocationOf(step, PROGRAM) !== undefined,

  detect(step, where) {
    const { env } = step;
    const found = installed('Mocha', where);
    const { nodeFlags, args: given } = invocationOf(step, PROGRAM)!;
    const { flags, kept } = readArguments(given, {
      dropped: DROPPED,
      values: (flag) => (TAKES_A_VALUE.test(flag) ? 1 : 0),
    });
    const args = where.tests.length > 0 ? [...where.tests, ...kept, `--ignore=${allBut(where.tests)}`] : kept;
    return {
      plain: {
        shown: ['mocha', ...(where.tests.length > 0 ? [...where.tests, ...flags] : kept)].map(quote).join(' '),
        argv: [process.execPath, ...nodeFlags, mochaProgram(found.dir), `--require=${HIDE_FLAGS}`, ...args, ...QUIET],
        bailArgs: ['--bail'],
        env,
      },
      fast:
        unknownVersion(found, FAST_MAJORS, FIRST_FAST_MINOR) ??
        warmSuite(
          { runner: 'mocha', runnerDir: found.dir, env, args: () => [JSON.stringify(nodeFlags), ...args] },
          where,
        ),
    };
  },
};

/** Mocha adds the files of its command line to those of its config, so the others have to be ignored. */
function allBut(paths: string[]): string {
  const literal = paths.map((path) => path.replaceAll(/[!#()*+,@[\\\]{}]/g, '?'));
  return `!{,./,/**/}{${literal.flatMap((path) => (path === '.' ? ['**', '*'] : [path, `${path}/**`])).join(',')}}`;
}
