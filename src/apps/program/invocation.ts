/** Turns `--bin` into a command that means the same in any folder. */

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { attempt, realOf, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { pathFrom } from '../../project/folders.ts';
import { valueAt } from '../../project/json.ts';
import { unwrap } from '../../project/script/launchers.ts';
import { parseStep, quote, type Word } from '../../project/script/shell.ts';
import { textOf } from '../../project/source.ts';
import { type Declared, declaredIn, manifestOf, onlyOne } from './declared.ts';

export interface Invocation {
  /** Short, as `todo`. */
  name: string;
  /** As its user would type it. */
  line: string;
  /** Shell text, in which `$root` is the project's root. */
  assignments: string[];
  words: string[];
  /** Absolute, where the program is named by a path. */
  path?: string;
  isPython: boolean;
}

const PYTHON = /(?:^|\/)python[\d.]*$/;
const INTERPRETER = /(?:^|\/)(?:node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|(?:ba|z)?sh)$/;
const PRELOAD = /^(?:-r|--require|--import|--(?:experimental-)?loader)$/;
const NAMELESS = /^(?:|\.|cli|index|main|__main__|bin|run|src|dist)$/;

export function invocationOf(project: Project, bin: string | undefined): Invocation {
  const declared = declaredIn(project);
  const line = bin?.trim() ?? defaultOf(declared);
  const launch = wordsOf(project, line);
  const [first, ...rest] = launch.words as [Word, ...Word[]];
  const own = declared.find(({ name }) => name === first.text);
  const assignments = launch.assignments.map((word) => assignmentOf(project, word));
  const words = launch.words.map((_, index) => wordOf(project, launch.words, index));
  const texts = launch.words.map(({ text }) => text);
  const isPython = PYTHON.test(first.text) || first.text.endsWith('.py');
  const module = isPython && texts.includes('-m') ? texts[texts.indexOf('-m') + 1] : undefined;
  // These look in the current folder, which is a test's own.
  if (module) assignments.unshift(searchPath(project, project.cwd));
  const tsconfig = join(project.packageDir, 'tsconfig.json');
  if (/\b(?:tsx|ts-node)\b/.test(texts.join(' ')) && existsSync(tsconfig))
    assignments.unshift(...['TSX_TSCONFIG_PATH', 'TS_NODE_PROJECT'].map((name) => `${name}=${at(project, tsconfig)}`));
  if (own) {
    const start = startOf(project, own);
    return {
      ...start,
      line,
      assignments: [...start.assignments, ...assignments],
      words: [...start.words, ...words.slice(1)],
    };
  }
  const isScript = (word: Word, index: number): boolean =>
    words[index + 1] !== word.raw && !word.text.startsWith('-') && !PRELOAD.test(texts[index]!);
  const script = INTERPRETER.test(first.text) ? rest.find(isScript) : first;
  const name = module?.replace(/\.(?:cli|main|__main__)$/, '') ?? nameOf(project, declared, (script ?? first).text);
  const path = first.text.includes('/') ? pathOf(project, first) : undefined;
  return { name, line, assignments, words, path, isPython };
}

function defaultOf(declared: Declared[]): string {
  const only = onlyOne(declared);
  if (only) return quote(only.name);
  const names = declared.map(({ name }) => name);
  throw usageError(
    names.length > 0
      ? `The project declares several programs: ${names.join(', ')}.`
      : 'The mode cli needs a program, and neither package.json nor pyproject.toml declares one.',
    `Name one, as in --bin ${names[0] ?? '"node bin/todo.js"'}, or with "app.bin" in the config.`,
  );
}

/** Less the launchers, which would look for the program in a test's folder, or run it in the project's. */
function wordsOf(project: Project, line: string, isScript = false): { assignments: Word[]; words: Word[] } {
  const { commands, isSingle } = parseStep(line);
  const scripts = new Map(
    Object.entries(manifestOf(project).scripts ?? {}).map(([name, text]) => [name, String(text)]),
  );
  const { assignments, loader, words } = unwrap(commands[0] ?? [], scripts);
  if (!isSingle || words.length === 0) {
    throw usageError(
      `--bin has to be one command, to which tests add arguments, and is ${JSON.stringify(line)}.`,
      'Build the program first, or put the steps in a script, and name that.',
    );
  }
  const said = words.map(({ raw }) => raw).join(' ');
  const [call, name = ''] =
    /^(?:npm|pnpm|yarn)(?: run(?:-script)?| -s| --silent)* (\S+)(?: -s| --silent)?(?: --(?!\S))?/.exec(said) ?? [];
  if (call && scripts.has(name) && !isScript) {
    const inner = wordsOf(project, scripts.get(name)! + said.slice(call.length), true);
    return { ...inner, assignments: [...assignments, ...inner.assignments] };
  }
  return { assignments, words: [...loader, ...words.slice(/^(?:uv|poetry|pipenv|pdm) run [^-]/.test(said) ? 2 : 0)] };
}

function startOf(project: Project, own: Declared): Omit<Invocation, 'line'> {
  const { name } = own;
  if ('file' in own) {
    // A file that is not installed often lacks the right to run.
    const [shebang = ''] = /^#!.*/.exec(textOf(own.file)) ?? [];
    const interpreter =
      shebang.replace(/^#! ?(?:\S*\/env (?:-S )?)?/, '').trim() || (/\.[cm]?[jt]s$/.test(own.file) ? 'node' : '');
    return { name, assignments: [], words: [interpreter, at(project, own.file)].filter(Boolean), isPython: false };
  }
  const { module, callable, dir } = own;
  const code = `import sys; sys.argv[0] = "${name}"; from ${module} import ${callable.split('.')[0]}; sys.exit(${callable}())`;
  return { name, assignments: [searchPath(project, dir)], words: ['python3', '-c', quote(code)], isPython: true };
}

function searchPath(project: Project, dir: string): string {
  const folders = [dir, join(dir, 'src')].filter((folder) => existsSync(folder));
  return `PYTHONPATH=${folders.map((folder) => at(project, folder)).join(':')}\${PYTHONPATH:+:$PYTHONPATH}`;
}

function assignmentOf(project: Project, word: Word): string {
  const [, name, value] = /^(\w+)=([^]*)$/.exec(word.text)!;
  const path = pathOf(project, { ...word, text: value! });
  return value && (value.includes('/') || name!.endsWith('PATH')) && existsSync(path)
    ? `${name}=${at(project, path)}`
    : word.raw;
}

/** A bare word that names a folder, such as `build`, is more likely a subcommand. */
function wordOf(project: Project, words: Word[], index: number): string {
  const word = words[index]!;
  const [, option = '', text = ''] = /^(--[\w-]+=)?([^]*)$/.exec(word.text)!;
  const before = option.slice(0, -1) || (words[index - 1]?.text ?? '');
  const path = pathOf(project, { ...word, text });
  if (index === 0) return text.includes('/') ? at(project, path) : word.raw;
  if (PRELOAD.test(before)) {
    const found = attempt(() => createRequire(join(project.cwd, 'package.json')).resolve(text));
    if (found?.startsWith('/')) return option + at(project, found);
  }
  const isScript =
    (INTERPRETER.test(before) || /\.(?:[cm]?[jt]sx?|py)$/.test(text)) && before !== '-m' && !text.startsWith('-');
  const isPath = before !== '-m' && /[./]/.test(text) && statsOf(path) !== undefined;
  return isPath || (isScript && (/[./]/.test(text) || existsSync(path))) ? option + at(project, path) : word.raw;
}

function pathOf({ cwd }: Project, { text, expands }: Word): string {
  const home = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
  const here = /^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/;
  const path = resolve(cwd, expands ? text.replace(home, homedir).replace(here, '.') : text);
  // The project's root is a real path, and its user may know it by another.
  return text.startsWith('/') ? join(realOf(dirname(path)) ?? dirname(path), basename(path)) : path;
}

function at({ root }: Project, path: string): string {
  if (!isWithin(resolve(path), root)) return quote(path);
  return path === root ? '"$root"' : `"$root"/${quote(pathFrom(root, path))}`;
}

function nameOf(project: Project, declared: Declared[], script: string): string {
  const own = declared.find((one) => 'file' in one && one.file === resolve(project.cwd, script));
  const { name } = parse(script);
  if (own || !NAMELESS.test(name)) return own?.name ?? name;
  const given = /\/node_modules\/(?:@[^/]+\/)?([^/]+)/.exec(`/${script}`)?.[1] ?? valueAt(manifestOf(project), 'name');
  return typeof given === 'string' ? given.split('/').at(-1)! : name || 'program';
}
