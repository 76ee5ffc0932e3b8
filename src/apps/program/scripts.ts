/** The shell scripts through which tests start the program. Each ends in `exec`, so nothing stands between the two. */

import { posix } from 'node:path';
import { quote } from '../../project/script/shell.ts';
import type { Invocation } from './invocation.ts';

/** What a copy puts on the `PATH`. A test may pass an environment of its own, which lacks it. */
export interface SearchPath {
  first: string[];
  last: string[];
}

export function starter(invocation: Invocation, root: string, { first, last }: SearchPath): string {
  const path = [...first.map(quote), '"${PATH:-/usr/bin}"', ...last.map(quote)];
  return script([`root=${quote(root)}`, `export PATH=${path.join(':')}`, ...ending(invocation)]);
}

/** Notes the folder and the arguments of each call, each ended by a NUL, and touches no stream. */
export function noter(start: string, log: string): string {
  return script([`printf '%s\\0' "$#" "$PWD" "$@" 2>/dev/null >>${quote(log)}`, `exec ${quote(start)} "$@"`]);
}

export function recorder(words: string[]): string {
  return script([`exec ${words.map(quote).join(' ')} "$@"`]);
}

/** For kept tests. `file` is where it will stand, and `bins` are folders of programs, all from the project's root. */
export function keptStarter(invocation: Invocation, file: string, bins: string[]): string {
  const path = bins.map((bin) => `"$root"/${quote(bin)}:`).join('');
  return script([
    '# Starts the program from any folder. The tests beside this file need its absolute path in TESTBITE_BIN.',
    `root=$(cd "$(dirname "$0")/${posix.relative(`/${posix.dirname(file)}`, '/') || '.'}" && pwd)`,
    ...(path ? [`export PATH=${path}"$PATH"`] : []),
    ...ending(invocation),
  ]);
}

function ending({ assignments, words }: Invocation): string[] {
  return [...assignments.map((one) => `${one}; export ${one.split('=')[0]}`), `exec ${words.join(' ')} "$@"`];
}

function script(lines: string[]): string {
  return ['#!/bin/sh', ...lines, ''].join('\n');
}
