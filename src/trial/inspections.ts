/** The checks that a plain test command makes of a new test file, and that the reference runner leaves out. */

import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { TestScript } from '../core/project.ts';
import { isTypeScript } from '../languages/javascript/files.ts';
import { textOf } from '../project/source.ts';
import type { Inspection } from './plain-command.ts';

const CHECKER = /^(?:(?:\w+=\S*|npx|cross-env) +)*(?:(?:vue-)?tsc|tsgo|eslint|oxlint|xo|(?:semi|ts-)?standard)(?: |$)/;
const RUNNER_CONFIG = /^(?:package\.json|jest\.config\.\w+|\.mocharc\.\w+)$/;
/** Used in a config or a script, not just listed as a dependency. These check the types of each file that they load. */
const CHECKING_LOADER = /\bts-jest\b(?!":)|\bts-node\/(?:register|esm)(?!\/transpile-only)/;
const OWN_CONFIG = 'tsconfig.testbite.json';

/** `dir` is where the script runs, from the project's `root`. */
export function inspectionsOf(root: string, dir: string, { leftOut = [] }: TestScript): Inspection[] {
  const steps = leftOut
    .filter((command) => CHECKER.test(command))
    .map((command): Inspection => ({ title: `\`${command}\``, commandFor: () => ({ command }) }));
  return hasCheckingLoader(join(root, dir)) ? [...steps, typeCheck(dir)] : steps;
}

function hasCheckingLoader(folder: string): boolean {
  const configs = readdirSync(folder).filter((name) => RUNNER_CONFIG.test(name));
  const hasTypes = existsSync(join(folder, 'tsconfig.json'));
  return hasTypes && configs.some((name) => CHECKING_LOADER.test(textOf(join(folder, name))));
}

/** A loader checks a test file even when the tsconfig leaves it out. */
function typeCheck(dir: string): Inspection {
  return {
    title: 'the type check',
    commandFor(all) {
      const files = all.filter(isTypeScript).map((file) => posix.relative(dir || '.', file));
      if (files.length === 0) return undefined;
      const compilerOptions = { noEmit: true, emitDeclarationOnly: false, composite: false, rootDir: '/' };
      const config = { extends: './tsconfig.json', compilerOptions, files, include: ['**/*.d.ts'] };
      const needs = new Map([[posix.join(dir, OWN_CONFIG), JSON.stringify(config)]]);
      return { command: `tsc -p ${OWN_CONFIG} --pretty false --skipLibCheck`, needs };
    },
  };
}
