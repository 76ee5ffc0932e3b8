import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { DeclaredTest } from '../../src/core/placebo.ts';
import { clears } from '../../src/engine/placebos/evidence.ts';
import { type Suspect, suspectsAmong } from '../../src/engine/placebos/suspects.ts';

const suspicion = { flaw: 'none', mayRelyOnThrow: false } as const;

/** A sound test of five lines, whose name is known. */
function sound(name: string, first: number, more: Partial<DeclaredTest> = {}): DeclaredTest {
  return { name, pattern: `^${name}$`, lines: { first, last: first + 4 }, ...more };
}

function idle(name: string, first: number, more: Partial<DeclaredTest> = {}): DeclaredTest {
  return sound(name, first, { suspicion, ...more });
}

/** `ran` are such as `adds@3`. */
function suspects(declared: DeclaredTest[], ran: string[]): Suspect[] {
  const runs = ran.map((run) => ({ file: 'x', name: run.split('@')[0]!, line: Number(run.split('@')[1]), sites: [1] }));
  return suspectsAmong(runs, declared, (hasRun) => (hasRun(1) ? [{} as Mutant] : []));
}

const [ANY, UNKNOWN, INDIRECT] = [{ pattern: '^adds .*$' }, { pattern: undefined }, { isIndirect: true }];

test.for<[string, DeclaredTest[], string[], string[]]>([
  ['its name and its lines', [sound('adds', 1), idle('adds', 10)], ['adds@1', 'adds@12'], ['adds@10']],
  ['its title as written, for all its cases', [idle('adds %s', 1, ANY)], ['adds 1@1', 'adds \n@1'], ['adds %s@1']],
  ['the name of its only case', [idle('adds %s', 1, ANY)], ['adds 1@1'], ['adds 1@1']],
  [
    "its function's name, for one of pytest's cases",
    [idle('adds', 1, { pattern: '^adds' })],
    ['adds[1]@1'],
    ['adds@1'],
  ],
  ['the innermost declaration', [sound('adds %s', 1, ANY), idle('adds 1', 2)], ['adds 1@3'], ['adds 1@2']],
  [
    'a direct declaration around it before an indirect one',
    [idle('adds', 1), sound('adds', 2, INDIRECT)],
    ['adds@3'],
    ['adds@1'],
  ],
  [
    'the one indirect declaration of its name',
    [sound('adds', 20), idle('adds', 10, INDIRECT)],
    ['adds@50'],
    ['adds@10'],
  ],
  [
    'the indirect declaration around it',
    [sound('adds', 1, INDIRECT), idle('adds', 10, INDIRECT)],
    ['adds@11'],
    ['adds@10'],
  ],
  ['its lines, when its title is not known', [idle('title', 1, UNKNOWN), sound('adds', 10)], ['adds@2'], ['adds@1']],
  [
    'its name, when a compiler has moved the lines',
    [idle('adds %s', 1, ANY), sound('other', 10)],
    ['adds 1@11'],
    ['adds 1@1'],
  ],
  [
    'its exact name, among several that fit',
    [sound('adds %s', 1, ANY), idle('adds 1', 10)],
    ['adds 1@50'],
    ['adds 1@10'],
  ],
  ['nothing certain, among namesakes elsewhere', [sound('adds', 1), idle('adds', 10)], ['adds@50'], ['adds@10?']],
  ['nothing certain, under another name', [idle('adds', 1)], ['other@2'], ['other@1?']],
  [
    'nothing certain, in an indirect test with no title',
    [idle('title', 1, { ...UNKNOWN, ...INDIRECT })],
    ['adds@2'],
    ['adds@1?'],
  ],
  [
    'nothing certain, when a suspect with no title has not been met',
    [idle('title', 1, UNKNOWN)],
    ['adds@50'],
    ['adds@1?'],
  ],
  [
    'nothing, when each suspect is accounted for',
    [idle('title', 1, UNKNOWN), idle('adds', 10)],
    ['one@1', 'other@50'],
    ['one@1'],
  ],
])('a test that ran is matched by %s', ([, declared, ran, expected]) => {
  const found = suspects(declared, ran).map(
    ({ name, line, isUncertain }) => `${name}@${line}${isUncertain ? '?' : ''}`,
  );
  expect(found).toEqual(expected);
});

test('a suspect is not cleared by its namesake on another line', () => {
  const [suspect] = suspects(
    [sound('adds', 1), idle('adds', 10), sound('other', 10)],
    ['adds@1', 'adds@10', 'other@10'],
  );
  const isClearedAt = (line?: number): boolean =>
    clears({ kind: 'assertion', message: '', test: { file: 'x', name: 'adds' }, line }, suspect!, new Map(), false);
  expect([isClearedAt(10), isClearedAt(1), isClearedAt()]).toEqual([true, false, false]);
});
