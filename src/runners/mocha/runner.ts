/** Recognises Mocha in a test script. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../reference/suite.ts';
import type { Runner } from '../runner.ts';
import { findPackage, installed, invocationOf, readArguments, unknownVersion, warmSuite } from '../warm/suite.ts';

const FAST_MAJORS = [10, 11, 12];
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
    const { flags, words } = readArguments(given, {
      dropped: DROPPED,
      values: (flag) => (TAKES_A_VALUE.test(flag) ? 1 : 0),
    });
    const args = [...(where.tests.length > 0 ? where.tests : words), ...flags];
    const bin = ['bin/mocha.js', 'bin/mocha'].map((path) => join(found.dir, path)).find((path) => existsSync(path))!;
    return {
      plain: {
        shown: ['mocha', ...args].map(quote).join(' '),
        argv: [process.execPath, ...nodeFlags, bin, ...args, '--reporter=dot', '--no-watch', '--no-color'],
        bailArgs: ['--bail'],
        env,
      },
      fast:
        unknownVersion(found, FAST_MAJORS) ??
        warmSuite(
          { runner: 'mocha', runnerDir: found.dir, env, args: () => [JSON.stringify(nodeFlags), ...args] },
          where,
        ),
    };
  },
};
