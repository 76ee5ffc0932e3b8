/** The checks that a plain test command makes of a new test file, and that the reference runner leaves out. */

import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { TestScript } from '../core/project.ts';
import type { Overlay } from '../core/run.ts';
import { isTypeScript } from '../languages/javascript/files.ts';
import { textOf } from '../project/source.ts';

/** A step of the plain command that the reference runner leaves out, such as a type check. */
export interface Inspection {
  /** As a person would name it. */
  title: string;
  /** For a shell, and the files that it needs beside the proposed ones. Nothing when it does not apply to them. */
  commandFor(files: string[]): { command: string; needs?: Overlay } | undefined;
  /** Tests that pass the plain command. If it finds fault with one, it is stricter than that command, and counts for nothing. */
  controls?: string[];
  /** Mends the files that are named after it, where the tool can. */
  fixer?: string;
}

/** By program, what makes it mend the files that it is given. A type checker has no such way. */
const CHECKERS = new Map([
  ...['tsc', 'vue-tsc', 'tsgo'].map((program) => [program, undefined] as const),
  ...['eslint', 'oxlint', 'xo', 'standard', 'semistandard', 'ts-standard'].map(
    (program) => [program, '--fix'] as const,
  ),
  ['prettier', '--write'],
  ['oxfmt', '--write'],
  ['biome', 'check --write'],
  ['dprint', 'fmt'],
]);
const PROGRAM = /^(?:(?:\w+=\S*|npx|cross-env) +)*(\S+)/;
const RUNNER_CONFIG = /^(?:package\.json|jest\.config\.\w+|\.mocharc\.\w+)$/;
/** Used in a config or a script, not just listed as a dependency. These check the types of each file that they load. */
const CHECKING_LOADER = /\bts-jest\b(?!":)|\bts-node\/(?:register|esm)(?!\/transpile-only)/;
const OWN_CONFIG = 'tsconfig.testbite.json';

/** `dir` is where the script runs, and `tests` are the files that it runs now. Both are from the project's `root`. */
export function inspectionsOf(root: string, dir: string, { leftOut = [] }: TestScript, tests: string[]): Inspection[] {
  const steps = leftOut.flatMap((command): Inspection[] => {
    const [start, program = ''] = PROGRAM.exec(command) ?? [];
    const mends = CHECKERS.get(program);
    const inspection = {
      title: `\`${command}\``,
      commandFor: () => ({ command }),
      fixer: mends && `${start} ${mends}`,
    };
    return CHECKERS.has(program) ? [inspection] : [];
  });
  return hasCheckingLoader(join(root, dir))
    ? [...steps, typeCheck(dir, tests.filter(isTypeScript).slice(0, 3))]
    : steps;
}

function hasCheckingLoader(folder: string): boolean {
  const configs = readdirSync(folder).filter((name) => RUNNER_CONFIG.test(name));
  const hasTypes = existsSync(join(folder, 'tsconfig.json'));
  return hasTypes && configs.some((name) => CHECKING_LOADER.test(textOf(join(folder, name))));
}

/** A loader checks a test file even when the tsconfig leaves it out. */
function typeCheck(dir: string, controls: string[]): Inspection {
  return {
    title: 'the type check',
    controls,
    commandFor(all) {
      if (!all.some(isTypeScript)) return undefined;
      const files = [...all.filter(isTypeScript), ...controls].map((file) => posix.relative(dir || '.', file));
      const compilerOptions = { noEmit: true, emitDeclarationOnly: false, composite: false, rootDir: '/' };
      const config = { extends: './tsconfig.json', compilerOptions, files, include: ['**/*.d.ts'] };
      const needs = new Map([[posix.join(dir, OWN_CONFIG), JSON.stringify(config)]]);
      return { command: `tsc -p ${OWN_CONFIG} --pretty false --skipLibCheck`, needs };
    },
  };
}
