/** Checks a call's options by spelling them as a command line, so that the library refuses whatever the command would. */

import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { inspect } from 'node:util';
import { parseArguments } from '../cli/arguments.ts';
import { usageError } from '../core/errors.ts';
import { attempt } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { CallOptions } from './options.ts';
import { type JobName, type Spelling, SPELLINGS } from './spellings.ts';

export type RequestOf<Name extends JobName> = Extract<ReturnType<typeof parseArguments>, { command: Name }>;

type Kind = [words: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string' && !value.includes('\0');
const SWITCH: Kind = ['true or false', (value) => typeof value === 'boolean'];
const KINDS: Record<Spelling['takes'], Kind> = {
  on: SWITCH,
  off: SWITCH,
  text: ['a string', isText],
  texts: ['an array of strings', (value) => Array.isArray(value) && Array.from(value).every(isText)],
  number: ['a number', (value) => typeof value === 'number'],
  percent: ["a number, or a string such as '90%'", (value) => typeof value === 'number' || isText(value)],
  model: ['a string or a function', (value) => typeof value === 'function' || isText(value)],
};
const COMMON: Record<keyof CallOptions, Kind> = {
  cwd: KINDS.text,
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

/** `cwd` is absolute. */
export function requestOf<Name extends JobName>(
  name: Name,
  options: CallOptions,
): { request: RequestOf<Name>; cwd: string } {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw usageError(
      `${name}() takes an object of options, and got ${shown(options)}.`,
      `For example: ${name}({ cwd: 'app' })`,
    );
  const spellings = new Map<string, Spelling>(Object.entries(SPELLINGS[name]));
  const kinds = new Map(Object.entries(COMMON));
  for (const [key, { takes }] of spellings) kinds.set(key, KINDS[takes]);
  const given = Object.entries<unknown>({ ...options }).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) {
    const [words, fits] = kinds.get(key) ?? [];
    if (!fits)
      throw usageError(`${name}() has no option "${key}".`, `Its options are: ${[...kinds.keys()].join(', ')}.`);
    if (!fits(value))
      throw usageError(
        `The option ${key} of ${name}() must be ${words}, and got ${shown(value)}.`,
        'Change it, or leave it out.',
      );
  }

  const cwd = folderAt(options.cwd);
  const [flags, operands]: [string[], string[]] = [[], []];
  for (const [key, value] of given) {
    const spelling = spellings.get(key);
    if (!spelling || spelling.isDirect || typeof value === 'function') continue;
    const { takes, isPath, isJoined, flag = key.replace(/[A-Z]/g, '-$&').toLowerCase() } = spelling;
    const values = [value].flat().map((one) => (isPath ? pathFrom(cwd, String(one)) : String(one)));
    if (takes === 'on' || takes === 'off') {
      if (value === (takes === 'on')) flags.push(value ? `--${flag}` : `--no-${flag}`);
    } else if (spelling.isOperand) {
      operands.push(...values);
      if (spelling.flag) flags.push(`--${flag}`);
    } else {
      flags.push(...(isJoined && values.length > 0 ? [values.join(',')] : values).map((one) => `--${flag}=${one}`));
    }
  }
  return { request: parseArguments([name, ...flags, '--', ...operands]) as RequestOf<Name>, cwd };
}

function folderAt(given = '.'): string {
  const cwd = resolve(given);
  if (given !== '' && attempt(() => statSync(cwd).isDirectory())) return cwd;
  throw usageError(
    `The option cwd is "${given}", which is no folder.`,
    'Name a folder of the project, or leave it out.',
  );
}

/** The command line would read an absolute path from the folder of this process. `cwd` may lead through a link. */
function pathFrom(cwd: string, path: string): string {
  if (!isAbsolute(path)) return path;
  const near = relative(isWithin(path, cwd) ? cwd : realpathSync.native(cwd), path);
  return near.startsWith('--') ? `./${near}` : near || '.';
}

function shown(value: unknown): string {
  return inspect(value, { depth: 0, breakLength: Infinity, maxArrayLength: 5, maxStringLength: 80 });
}
