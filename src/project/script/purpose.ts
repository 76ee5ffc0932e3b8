/** Tells what a command is for, from the names of well-known tools and scripts. */

import { programOf } from './launchers.ts';
import type { Word } from './shell.ts';
import { onlyChecksTypes } from './tsc.ts';

/**
 * A `check` would fail on a mutant that no test notices, or has nothing to do with it. A `chore` builds or tidies, and
 * `filler` only prints. Only what is `other` might be tests of an unknown kind.
 */
export type Purpose = 'test' | 'check' | 'chore' | 'filler' | 'other';

function anyOf(names: string): RegExp {
  return new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);
}

const RUNNER = anyOf('vitest jest _?mocha ts-mocha ava uvu tap tape jasmine borp');
/** Runners that also do other things, and the verb that makes them test. */
const TEST_VERBS = new Map([
  ...['playwright', 'bun', 'deno', 'react-scripts', 'ng'].map((program) => [program, 'test'] as const),
  ['cypress', 'run'],
]);
const NODE = anyOf('node tsx ts-node');
const WRAPPER = anyOf(`
  dotenvx? env env-cmd cross-env-shell xvfb-run xvfb-maybe timeout time nice exec sh bash
  npx pnpx bunx nyc concurrently start-server-and-test firebase`);
const MANAGER = anyOf('npm pnpm yarn bun turbo nx lerna lage');
const CHORE = anyOf(
  `rm rimraf del-cli del shx mkdir mkdirp cp cpy cpx copyfiles mv touch chmod sleep tsup tsdown tshy tsc-alias rollup
  rolldown webpack esbuild vite babel swc unbuild microbundle bunchee pkgroll ncc parcel`,
);
const CHECKER = anyOf(`
  eslint oxlint tslint xo standard semistandard ts-standard jshint stylelint biome rome markdownlint(-cli2)? cspell
  commitlint lint-staged lockfile-lint secretlint npmPkgJsonLint editorconfig-checker prettier oxfmt dprint
  vue-tsc svelte-check tsd tstyche dtslint flow type-coverage attw publint knip depcheck depcruise madge ts-prune
  syncpack sherif size-limit bundlesize audit-ci snyk license-checker codecov coveralls`);
const CHECKING_VERB =
  /^(?:(?:c8|nyc)(?: \S+)* (?:report|check-coverage|merge)(?: |$)|(?:next|ng|expo|deno) (?:lint|fmt)|(?:astro|deno) check|nux[it] typecheck|playwright install|vitest (?:typecheck|bench)|vitest .*--typecheck\.only(?!=false))/;
const TIDIES =
  /(?<![a-z])(?:clean(?:-?up)?|tear-?down|stop|down|kill|pkill|reports?|coverage|lcov|badges?|upload|notify|publish|open|size)(?![a-z])/;
const PREPARES = /(?<![a-z])(?:set-?up|prep(?:are)?|pre|init|build|compile|gen(?:erate)?|seed|migrate|reset)(?![a-z])/;
const DESCRIBES = /(?<![a-z])(?:(?:type|js)?docs?|types|api-extractor|bench(?:mark)?s?|licen[sc]es?)(?![a-z])/;
const CHECK_SCRIPT =
  /^(?:(?:test|check)[:-])?(?:\w*lint|format|fmt|prettier|type-?checks?|audit)(?:[:-]|$)|^(?:test|check)[:-](?:types?|typings|tsc)$/;
const SUITE_SCRIPT =
  /^test[:-](?!.*\b(?:set-?up|prep\w*|pre|post|init|build|compile|gen\w*|seed|migrate|db|start|stop|serve\w*|up|down|teardown|clean\w*|report|size)\b)/;

/** For a script whose own commands are not known, such as `node scripts/lint.js`. */
export function purposeOfScript(name: string): Purpose {
  if (CHECK_SCRIPT.test(name)) return 'check';
  return SUITE_SCRIPT.test(name) ? 'test' : 'other';
}

/** `words` are a program and its arguments. `dir` is where it runs, if that is known. */
export function purposeOf(words: Word[], dir: string | undefined): Purpose {
  const program = programOf(words).replace(/(?<=.)@.*/, '');
  const args = words.slice(1).map((word) => word.text);
  if (/^(?:echo|printf|true|exit|cat|tee)$/.test(program)) return 'filler';
  if (program === 'vue-tsc' && args.includes('--emitDeclarationOnly')) return 'chore';
  if (CHECKER.test(program) || CHECKING_VERB.test([program, ...args].join(' '))) return 'check';
  if (program === 'tsc' || program === 'tsgo') return onlyChecksTypes(args, dir) ? 'check' : 'chore';
  if (CHORE.test(program)) return 'chore';
  if (RUNNER.test(program) || (args.length > 0 && TEST_VERBS.get(program) === args[0])) return 'test';
  if (NODE.test(program)) return purposeOfNode(words, dir);

  const executes = args.some((arg) => /^(?:exec|dlx|x)$/.test(arg));
  if (MANAGER.test(program) && !executes) return purposeOfManager(program, args);
  if (WRAPPER.test(program) || MANAGER.test(program)) return purposeOfWrapped(words.slice(1), dir);
  return args.includes('--') ? purposeOf(words.slice(args.indexOf('--') + 2), dir) : 'other';
}

/** The arguments of `dotenv -e .env -- vitest` or `sh -c "vitest run"`. Which options take a value is not known. */
function purposeOfWrapped(args: Word[], dir: string | undefined): Purpose {
  const pieces = args.flatMap((word) => word.text.split(/\s+/).map((text) => ({ ...word, text })));
  if (pieces.some((_, n) => purposeOf(pieces.slice(n), dir) === 'test')) return 'test';
  // A quoted argument may hold several commands, and one check among them is no reason to drop the rest.
  if (pieces.length > args.length) return 'other';
  const start = args.findIndex(({ text }) => text === '--') + 1 || args.findIndex(({ text }) => !text.startsWith('-'));
  return purposeOf(args.slice(start), dir) === 'check' ? 'check' : 'other';
}

function purposeOfFile(path: string): Purpose {
  if (/(?:^|\/)lint[\w-]*\.\w+$/.test(path)) return 'check';
  const isNamedTest = /[.-](?:test|spec)\.\w+$|(?:^|\/)(?:tests?|smoke)\.\w+$/.test(path);
  return isNamedTest && !TIDIES.test(path) && !PREPARES.test(path) ? 'test' : 'other';
}

/** Whether a command of no known purpose, in a script of this name, is no test even when it comes after some. */
export function isAftermath(command: string, script: string): boolean {
  if (/[.-](?:test|spec)\./.test(command)) return false;
  const words = [script, ...command.split(/\s+/)].filter((word) => !word.startsWith('--')).join(' ');
  return [TIDIES, PREPARES, DESCRIBES].some((pattern) => pattern.test(words));
}

/** `node --test`, or `node node_modules/jest/bin/jest.js`. */
function purposeOfNode(words: Word[], dir: string | undefined): Purpose {
  if (words.some((word) => word.text === '--test')) return 'test';
  const at = words.findIndex((word, n) => n > 0 && word.text.includes('node_modules/'));
  if (at === -1) return purposeOfFile(words.slice(1).findLast(({ text }) => /\.[cm]?[jt]s$/.test(text))?.text ?? '');
  return purposeOf([{ ...words[at]!, text: words[at]!.text.replace(/\.[cm]?js$/, '') }, ...words.slice(at + 1)], dir);
}

export function isSuiteName(script: string): boolean {
  return script === 'test' || purposeOfScript(script) === 'test';
}

/** The verbs and scripts among the arguments of a package manager or a task runner. */
export function namesGivenTo(args: string[]): string[] {
  const selects = /^(?:--filter|-F|--workspace|workspace|--prefix|-C|--dir|--cwd|--scope)$/;
  return args
    .map((arg) => arg.replace(/^(?:--targets?|-t)=/, ''))
    .filter((arg, n) => !arg.startsWith('-') && !selects.test(args[n - 1] ?? ''))
    .flatMap((arg) => arg.split(','));
}

/** An install, or scripts of other packages: `npm ci`, `pnpm -r test`, `turbo run lint`. */
function purposeOfManager(program: string, args: string[]): Purpose {
  const names = namesGivenTo(args);
  if (/^(?:ci|i|install|link|audit|dedupe)$/.test(names[0] ?? (program === 'yarn' ? 'install' : ''))) return 'check';
  if (names.some((name) => isSuiteName(name) || RUNNER.test(name))) return 'test';
  const scripts = names.filter((name) => !/^(?:run|run-script|run-many|workspaces?|foreach|recursive)$/.test(name));
  return scripts.length > 0 && scripts.every((name) => CHECK_SCRIPT.test(name)) ? 'check' : 'other';
}
