/** Finds the stack trace of each failure in what a test command printed. */

import { type Failure, testOf } from '../../core/run.ts';

const PYTEST_SECTION = /^(?:_+|=+|-+) .* (?:_+|=+|-+)$/;
const MOST_LINES = 400;

/** `at` is the line that names the failure, and `next` the one that names the next. */
export function traceOf(failure: Failure, lines: string[], at: number, next: number): string {
  const heading = lines[at]!;
  if (/^(?:FAILED|ERROR) /.test(heading)) return inPytest(failure, lines);
  if (/^ *not ok /.test(heading)) return inTap(lines, at);
  // Vitest lists the tests that fail alike above one trace, and Mocha goes on with the titles.
  const titles = failure.title !== undefined && /^ {2}\d+\) /.test(heading) ? failure.title.split(' > ').length : 1;
  const below = lines.slice(at + titles, at + MOST_LINES);
  const start = below.findIndex((line) => !line.startsWith(' FAIL  '));
  const end = heading.startsWith(' FAIL  ') ? below.findIndex((line) => line.startsWith('⎯')) : next - at - titles;
  return below.slice(start, end > start ? end : undefined).join('\n');
}

function inPytest(failure: Failure, lines: string[]): string {
  const { file, name } = testOf(failure)!;
  const title = name.replaceAll(' > ', '.') || file.split('/').at(-1)!;
  const start = lines.findIndex((line) => /^_+ /.test(line) && /[ /]$/.test(line.split(`${title} _`, 1)[0]!));
  const below = start === -1 ? [] : lines.slice(start + 1, start + MOST_LINES);
  const end = below.findIndex((line) => PYTEST_SECTION.test(line) && !line.startsWith('_ _ '));
  return below.slice(0, end === -1 ? undefined : end).join('\n') || failure.message;
}

function inTap(lines: string[], at: number): string {
  const end = lines.findIndex((line, n) => n > at && /^ *\.\.\.$/.test(line));
  const details = lines.slice(at + 1, end).join('\n');
  const field = (name: string): string | undefined =>
    new RegExp(`^( *)${name}: (?:\\|-((?:\\n\\1 .*|\\n$)+)|['"]?(.*?)['"]?$)`, 'm').exec(details)?.slice(2).join('');
  const stack = field('stack');
  if (stack !== undefined) return `${field('name') ?? 'Error'}: ${field('error')?.trim()}${stack}`;
  // What a file printed as it crashed comes before it, as comments.
  const start = lines.findLastIndex((line, n) => n < at && !line.startsWith('#'));
  return lines
    .slice(start + 1, at - 1)
    .map((line) => line.slice(2))
    .join('\n');
}
