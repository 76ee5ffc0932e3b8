/** Reads what a test command printed. The exit code alone says whether it failed: this only explains. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../core/run.ts';

const LINES_SHOWN = 25;

/** Vitest's summary: ` FAIL  |project| file > suite > test`, or ` FAIL  file [ file ]`. */
const FAILED_TEST = /^ FAIL {2}(?:\|[^|]*\| | \S+ {2})?(.+?)(?: > (.+)| \[ .* \])$/;

const NO_TESTS = [
  /^No test(?: file)?s found/m,
  /^ *Tests:? +(?:no tests|(?:\d+ (?:skipped|todo)[ |,]*)+(?:\(\d+\)|\d+ total))/m,
  /^ +0 passing\b(?![^]*\d+ failing)/m,
  /^[#ℹ] pass 0\n[#ℹ] fail 0$/m,
];

export function failuresIn(output: string, dir: string): Failure[] {
  const lines = linesOf(output);
  return lines.flatMap((line, at): Failure[] => {
    const [, file, name = ''] = FAILED_TEST.exec(line) ?? [];
    if (file === undefined) return [];
    // Tests that fail alike are listed together, above one message.
    const message = lines.slice(at).find((next) => !FAILED_TEST.test(next)) ?? '';
    const kind = name === '' ? 'load' : message.startsWith('AssertionError') ? 'assertion' : 'throw';
    return [{ kind, test: { file: posix.join(dir, file), name }, message }];
  });
}

export function ranNoTests(output: string): boolean {
  const text = stripVTControlCharacters(output);
  // One command may run several suites, of which only some are empty.
  return (
    NO_TESTS.some((pattern) => pattern.test(text)) && !/\b[1-9]\d* (?:passed|passing|failed)\b|pass [1-9]/.test(text)
  );
}

/** Writes that the sandbox refused to a program other than Node.js, which the guard cannot see. */
export function blockedIn(output: string): string[] {
  return linesOf(output)
    .filter((line) => /read-only file system/i.test(line))
    .slice(0, 1)
    .map((line) => line.trim());
}

export function lastWords(output: string): string {
  const telling = linesOf(output).filter((line) => line.trim() !== '' && !/^\s+(?:at |❯ .*node_modules)/.test(line));
  return telling.slice(-LINES_SHOWN).join('\n');
}

function linesOf(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}
