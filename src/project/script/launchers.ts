/** Looks past what only starts a program: variables, `cross-env`, `dotenv`, `npx`, package managers and coverage tools. */

import { loaderLength } from './loaders.ts';
import type { Word } from './shell.ts';

export interface Launch {
  /** `NAME=value` words, in order. */
  assignments: Word[];
  /** The words of `c8` or `nyc` and their options, and Node's own coverage thresholds. */
  coverage: Word[];
  /** The words of `dotenv` or its kin, with the assignments around them in their places. Empty when there is none. */
  loader: Word[];
  /** The program and its arguments. */
  words: Word[];
}

export type Scripts = Map<string, string>;

/** The package managers' own commands, which win over a script or binary of the same name. */
export const MANAGER_COMMAND =
  /^(?:add|audit|ci|config|create|dedupe|dlx|exec|i|info|init|install|link|list|ls|node|outdated|pack|publish|rebuild|recursive|remove|run|update|upgrade|version|why|workspaces?|x)$/;

const NODE_THRESHOLD = /^--test-coverage-(?:lines|branches|functions)=/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const HARMLESS_OPTION =
  /^(?:--|-y|--yes|--no|--no-install|-q|--quiet|-s|--silent|-T|--top-level|--offline|--prefer-offline)$/;
const COVERAGE_OPTION_WITH_VALUE =
  /^(?:-[rxneot]|--(?:reporter|exclude|include|extension|reports?-dir|temp-dir(?:ectory)?|cache-dir|lines|functions|branches|statements|config|nycrc-path|src|cwd|resolve|wrapper-length|parser-plugins|ignore-class-methods?)|-c)$/;

export function programOf(words: Word[]): string {
  return words[0]?.text.split('/').pop() ?? '';
}

export function isAssignment(word: Word): boolean {
  return ASSIGNMENT.test(word.text);
}

export function variablesOf(assignments: Word[]): Record<string, string> {
  const known = assignments.filter((word) => !word.expands).map((word) => word.text);
  return Object.fromEntries(known.map((text) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)]));
}

export function unwrap(command: Word[], scripts: Scripts): Launch {
  const launch: Launch = { assignments: [], coverage: [], loader: [], words: command };
  const setters: Word[] = [];
  for (;;) {
    const { words } = launch;
    if (words[0] && isAssignment(words[0])) {
      launch.assignments.push(words[0]);
      setters.push({ ...words[0], raw: 'env', text: 'env' }, words[0]);
      launch.words = words.slice(1);
      continue;
    }
    const loads = loaderLength(words);
    if (loads > 0) {
      setters.push(...words.slice(0, loads));
      launch.loader = setters;
      launch.words = words.slice(loads);
      continue;
    }
    const wrapper = coverageLength(words);
    const length = wrapper || launcherLength(words, scripts);
    // An option that is not known here may change what runs, so its launcher stays.
    if (length === 0 || (words[length]?.text ?? '-').startsWith('-')) break;
    launch.coverage.push(...words.slice(0, wrapper));
    launch.words = words.slice(length);
  }
  const thresholds = launch.words.filter((word) => NODE_THRESHOLD.test(word.text));
  return {
    ...launch,
    coverage: [...launch.coverage, ...thresholds],
    words: launch.words.filter((word) => !thresholds.includes(word)),
  };
}

function launcherLength(words: Word[], scripts: Scripts): number {
  const program = programOf(words);
  const text = (at: number): string => words[at]?.text ?? '';
  const pastOptions = (at: number): number => (HARMLESS_OPTION.test(text(at)) ? pastOptions(at + 1) : at);
  // `vitest@3` need not be the installed one.
  const binaryAt = (at: number): number => (text(at).includes('@') ? 0 : at);

  if (program === 'cross-env' || program === 'env') return 1;
  if (program === 'npx' || program === 'bunx') return binaryAt(pastOptions(1));
  if (!/^(?:npm|pnpm|yarn)$/.test(program)) return 0;
  const verb = pastOptions(1);
  if (text(verb) === 'exec') {
    const at = pastOptions(verb + 1);
    // Without `--`, npm keeps the options for itself.
    const losesOptions = program === 'npm' && text(at - 1) !== '--' && words.slice(at).some(isOption);
    return losesOptions ? 0 : binaryAt(at);
  }
  if (program === 'npm') return 0;
  const at = program === 'yarn' && text(verb) === 'run' ? pastOptions(verb + 1) : verb;
  return scripts.has(text(at)) || MANAGER_COMMAND.test(text(at)) || /^(?:t|test)$/.test(text(at)) ? 0 : at;
}

function isOption(word: Word): boolean {
  return word.text.startsWith('-');
}

function coverageLength(words: Word[]): number {
  if (!/^(?:c8|nyc)$/.test(programOf(words))) return 0;
  let at = 1;
  while (words[at] && isOption(words[at]!)) {
    const option = words[at]!.text;
    // The tests may need what nyc preloads.
    if (/^(?:-i$|--require\b)/.test(option)) return 0;
    at += COVERAGE_OPTION_WITH_VALUE.test(option) || /^(?:true|false)$/.test(words[at + 1]?.text ?? '') ? 2 : 1;
  }
  return /^(?:report|check-coverage|merge|instrument)$/.test(words[at]?.text ?? '') ? 0 : at;
}
