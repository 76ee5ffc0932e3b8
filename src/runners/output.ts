/** Reads what a test command printed. The exit code alone says whether it failed: this only explains. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../core/run.ts';
import type { Copy } from '../core/runner.ts';

const LINES_SHOWN = 25;

/** Vitest's summary: ` FAIL  |project| file > suite > test`, or ` FAIL  file [ file ]`. */
const FAILED_TEST = /^ FAIL {2}(?:\|[^|]*\| | \S+ {2})?(.+?)(?: > (.+)| \[ .* \])$/;

/** pytest's summary: `FAILED file::Class::test - message`. */
const FAILED_IN_PYTEST = /^(FAILED|ERROR) (.+?\.\w+)(?:::([^[]+?(?:\[.*?\])?))?(?: - (.*))?$/;
/** unittest's heading: `FAIL: test (module.Class.test)`. */
const FAILED_IN_UNITTEST = /^(FAIL|ERROR): (\S+) \(([\w.]+)\)/;

const NO_TESTS = [
  /^=* ?(?:no tests ran|(?:\d+ (?:skipped|deselected|warnings?)[, ]*)+) ?in [\d.]+s(?![^]*\d+ errors?\b)/m,
  /^Ran 0 tests in [^]*^(?:OK|NO TESTS RAN)|^Ran (\d+) tests? in .*\s+(?:OK|NO TESTS RAN) \(skipped=\1\)/m,
  /^(?:Error: )?No test(?: file)?s found/m,
  /^ *Tests:? +(?:no tests|(?:\d+ (?:skipped|todo)[ |,]*)+(?:\(\d+\)|\d+ total))/m,
  /^ +0 passing\b(?![^]*\d+ failing)/m,
  /^[#ℹ] pass 0\n[#ℹ] fail 0$/m,
];

export function failuresIn(output: string, dir: string): Failure[] {
  const lines = linesOf(output);
  const named = lines.flatMap((line, at): Failure[] => {
    const other = otherFailure(lines, at, dir);
    if (other) return [other];
    if (/^(?:FAIL|ERROR)/.test(line)) return pythonFailure(lines, at, dir);
    const [, file, name = ''] = FAILED_TEST.exec(line) ?? [];
    if (file === undefined) return [];
    // Tests that fail alike are listed together, above one message.
    const message = lines.slice(at).find((next) => !FAILED_TEST.test(next)) ?? '';
    const kind = name === '' ? 'load' : message.startsWith('AssertionError') ? 'assertion' : 'throw';
    return [{ kind, test: { file: posix.join(dir, file), name }, message }];
  });
  const unhandled = named.length > 0 && lines.find((line) => /^Vitest caught \d+ unhandled error/.test(line));
  return unhandled ? [...named, { kind: 'throw', message: unhandled }] : named;
}

/** A heading of Jest's, Mocha's or TAP's. */
function otherFailure(lines: string[], at: number, dir: string): Failure | undefined {
  const [line, ...rest] = lines.slice(at, at + LINES_SHOWN) as [string, ...string[]];
  const inJest = /^ {2}● (?!Console$)(.+)$/.exec(line)?.[1];
  const file = inJest && lines.slice(0, at).findLast((before) => /^ ?FAIL /.test(before));
  if (file) {
    if (lines.slice(0, at).includes('Summary of all failing tests')) return undefined;
    const path = file.replace(/^ ?FAIL +| \([\d.]+ s\)$/g, '').trim();
    const isLoad = inJest === 'Test suite failed to run';
    const test = { file: posix.join(dir, path), name: isLoad ? '' : inJest.replaceAll(' › ', ' > ') };
    return { kind: isLoad ? 'load' : 'throw', test, message: rest.find((next) => next.trim())?.trim() ?? '' };
  }
  if (/^ {2}\d+\) /.test(line) && lines.slice(0, at).some((before) => /^ {2}\d+ failing$/.test(before))) {
    const heading = [line, ...rest].slice(0, [line, ...rest].findIndex((next) => next.endsWith(':')) + 1);
    const titles = heading.map((title) => title.replace(/^ +(?:\d+\) )?|:$/g, '')).join(' > ');
    return {
      kind: 'throw',
      title: titles,
      message: `${titles}: ${rest
        .slice(heading.length - 1)
        .find((next) => next.trim())
        ?.trim()}`,
    };
  }
  return tapFailure(lines, at);
}

function tapFailure(lines: string[], at: number): Failure | undefined {
  const [, indent, name] = /^( *)not ok \d+ - (?!.* # (?:TODO|SKIP))(.+)$/.exec(lines[at]!) ?? [];
  if (name === undefined) return undefined;
  const details = lines.slice(at + 1, lines.indexOf(`${indent}  ...`, at)).join('\n');
  const error = /^ *error: (?:\|-\s+)?'?(.*?)'?$/m.exec(details)?.[1];
  if (error === undefined || /^ *failureType: '(?:subtestsFailed|cancelledByParent)'/m.test(details)) return undefined;
  const titles = [name];
  for (let depth = indent!.length - 4; depth >= 0; depth -= 4) {
    const heading = `${' '.repeat(depth)}# Subtest: `;
    titles.unshift(lines.findLast((line, n) => n < at && line.startsWith(heading))?.slice(heading.length) ?? '');
  }
  const title = titles.join(' > ').replaceAll(/\\([#\\])/g, '$1');
  return { kind: 'throw', title, message: `${title}: ${error}` };
}

function pythonFailure(lines: string[], at: number, dir: string): Failure[] {
  const [, how, name, place] = FAILED_IN_UNITTEST.exec(lines[at]!) ?? [];
  if (place !== undefined) {
    const thrown = lines.slice(at + 1).find((next) => /^[\w.]+(?::|$)/.test(next)) ?? '';
    const path = place.endsWith(`.${name}`) || /^(?:setUp|tearDown)Class$/.test(name!) ? place : `${place}.${name}`;
    const title = path
      .split('.')
      .slice(path.endsWith(`.${name}`) ? -2 : -1)
      .join(' > ');
    return [{ kind: how === 'FAIL' ? 'assertion' : 'throw', title, message: `${title}: ${thrown}` }];
  }
  const [, outcome, file, titles = '', message = ''] = FAILED_IN_PYTEST.exec(lines[at]!) ?? [];
  if (file === undefined) return [];
  const isAssertion = /^(?:assert|AssertionError|Failed)\b/.test(message);
  const kind = titles === '' ? 'load' : outcome === 'ERROR' ? 'hook' : isAssertion ? 'assertion' : 'throw';
  const test = { file: posix.join(dir, file), name: titles.replaceAll('::', ' > ') };
  return [{ kind, test, message: message || (kind === 'load' ? collectionError(lines, file) : '') }];
}

function collectionError(lines: string[], file: string): string {
  const below = lines.slice(lines.findIndex((line) => line.includes(`ERROR collecting ${file} `)) + 1);
  const section = below.slice(
    0,
    below.findIndex((line) => /^[_=]+ .* [_=]+$/.test(line)),
  );
  return (
    section
      .findLast((line) => line.startsWith('E  '))
      ?.slice(1)
      .trim() ?? ''
  );
}

export function ranNoTests(output: string): boolean {
  const text = stripVTControlCharacters(output);
  // One command may run several suites, of which only some are empty.
  return NO_TESTS.some((pattern) => pattern.test(text)) && !passedAny(text) && !/\b[1-9]\d* failed\b/.test(text);
}

export function passedAny(output: string): boolean {
  const text = stripVTControlCharacters(output);
  const [, ran, others = ''] = /^Ran (\d+) tests? in .*\s+FAILED \((.*)\)/m.exec(text) ?? [];
  const notPassed = (others.match(/\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);
  return /\b[1-9]\d* (?:passed|passing)\b|pass [1-9]/.test(text) || Number(ran) > notPassed;
}

/** Writes that the sandbox refused to a program other than Node.js or Python, which the guard cannot see. */
export function blockedIn(output: string): string[] {
  return linesOf(output)
    .filter((line) => /(?<!\[Errno 30\] )Read-only file system/.test(line))
    .slice(0, 1)
    .map((line) => line.trim());
}

/** Paths in the private copy mean nothing to the reader, and differ from run to run. */
export function withoutCopyPaths(text: string, { root, tmp }: Copy): string {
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

function linesOf(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}
