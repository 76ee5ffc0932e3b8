/** Reads which tests failed from what a test command printed. */

import { posix } from 'node:path';
import type { Failure } from '../../core/run.ts';
import { linesOf } from '../output.ts';

/** A failure's message begins within so many lines of its heading. */
const NEARBY = 25;

/** Failures that no heading names. */
const UNNAMED = /^Vitest caught \d+ unhandled error|^FAILED \(.*unexpected successes=/;

/** Vitest's summary: ` FAIL  |project| file > suite > test`, or ` FAIL  file [ file ]`. */
const FAILED_TEST = /^ FAIL {2}(?:\|[^|]*\| | \S+ {2})?(.+?)(?: > (.+)| \[ .* \])$/;

/** pytest's summary: `FAILED file::Class::test - message`. */
const FAILED_IN_PYTEST = /^(FAILED|ERROR) (.+?\.\w+)(?:::([^[]+?(?:\[.*?\])?))?(?: - (.*))?$/;
/** unittest's heading: `FAIL: test (module.Class.test)`. */
const FAILED_IN_UNITTEST = /^(FAIL|ERROR): (\S+) \(([\w.]+)\)/;

/** `explain` gets each failure with the numbers of its line and of the next failure's. */
export function failuresIn(
  output: string,
  dir: string,
  explain?: (failure: Failure, at: number, next: number) => Failure,
): Failure[] {
  const lines = linesOf(output);
  const byLine = lines.map((line, at): Failure[] => {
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
  const starts = byLine.flatMap((found, at) => (found.length > 0 ? at : []));
  const named = starts.flatMap((at, nth) =>
    byLine[at]!.map((failure) => explain?.(failure, at, starts[nth + 1] ?? lines.length) ?? failure),
  );
  const unhandled = named.length > 0 && lines.find((line) => UNNAMED.test(line));
  return unhandled ? [...named, { kind: 'throw', message: unhandled }] : named;
}

/** A heading of Jest's, Mocha's or TAP's. */
function otherFailure(lines: string[], at: number, dir: string): Failure | undefined {
  const [line, ...rest] = lines.slice(at, at + NEARBY) as [string, ...string[]];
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
    // Each title stands further in than the one before it, and the message does not.
    const depthOf = (text: string): number => text.search(/\S/);
    const isTitle = (text: string, n: number): boolean =>
      depthOf(text) > Math.max(5, n > 0 ? depthOf(rest[n - 1]!) : 0);
    const heading = [
      line,
      ...rest.slice(
        0,
        rest.findIndex((text, n) => !isTitle(text, n)),
      ),
    ];
    const titles = heading
      .map((title) => title.replace(/^ +(?:\d+\) )?/, ''))
      .join(' > ')
      .replace(/:$/, '');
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
  if (error === undefined || /^ *failureType: 'subtestsFailed'/m.test(details)) return undefined;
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
    // Each subtest that fails has a heading.
    if (lines.slice(0, at).some((line) => FAILED_IN_UNITTEST.exec(line)?.slice(2).join() === `${name},${place}`))
      return [];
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
