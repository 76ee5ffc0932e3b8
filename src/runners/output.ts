/** Makes what a process printed fit to show. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Run } from '../core/run.ts';
import { isWithin } from '../core/paths.ts';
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

/** Of what a run created, all but temporary files: from the project's root, or from `~` in the private home folder. */
export function straysAmong(created: string[], { root, tmp }: Copy): string[] {
  const home = posix.join(tmp, '../home');
  const shown = (path: string): string =>
    isWithin(path, home) ? `~/${posix.relative(home, path)}` : posix.relative(root, path);
  return created.filter((path) => !isWithin(path, tmp)).map(shown);
}

export function lastWords(output: string): string {
  const telling = linesOf(output).filter((line) => line.trim() !== '' && !/^\s+(?:at |❯ .*node_modules)/.test(line));
  return telling.slice(-LINES_SHOWN).join('\n');
}

export function linesOf(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}
