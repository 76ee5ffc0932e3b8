/** Makes what a process printed fit to show. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Run } from '../core/run.ts';
import type { Copy, Journal } from '../core/runner.ts';

const LINES_SHOWN = 25;

/** Writes that the sandbox refused to a program other than Node.js or Python, which the guard cannot see. */
export function blockedIn(output: string): string[] {
  return linesOf(output)
    .filter((line) => /(?<!\[Errno 30\] )Read-only file system/.test(line))
    .slice(0, 1)
    .map((line) => line.trim());
}

/** What the strict policy kept from a run, where that may be why it ended so. `said` are its words on that. */
export function withheldFrom({ withheld }: Pick<Journal, 'withheld'>, end: Run['end'], said: string[]): string[] {
  return withheld?.(end === 'passed' ? undefined : stripVTControlCharacters(said.join('\n'))) ?? [];
}

/** Paths in the private copy mean nothing to the reader, and differ from run to run. */
export function withoutCopyPaths(text: string, { root, tmp }: Pick<Copy, 'root' | 'tmp'>): string {
  return text
    .replaceAll(`${root}/`, '')
    .replaceAll(root, '.')
    .replaceAll(tmp, '$TMPDIR')
    .replaceAll(posix.dirname(tmp), '…');
}

export function lastWords(output: string): string {
  const telling = linesOf(output).filter((line) => line.trim() !== '' && !/^\s+(?:at |❯ .*node_modules)/.test(line));
  return telling.slice(-LINES_SHOWN).join('\n');
}

export function linesOf(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}
