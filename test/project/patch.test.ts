import { expect, test } from 'vitest';
import { parsePatch } from '../../src/project/patch.ts';

const NOTHING = { isNew: false, written: [], cuts: [] };

function patch(...lines: string[]): object {
  return Object.fromEntries(parsePatch(['diff --git a/x b/x', ...lines, ''].join('\n')));
}

test.each([
  ['@@ -3 +4 @@', { written: [{ first: 4, last: 4 }] }],
  ['@@ -10,0 +11,12 @@ function f() {', { written: [{ first: 11, last: 22 }] }],
  ['@@ -1,2 +0,0 @@', { cuts: [0] }],
])('reads the hunk %s', (hunk, lines) => {
  expect(patch('--- a/x', '+++ b/x', hunk, '+++ b/added')).toEqual({ x: { ...NOTHING, ...lines } });
});

test('tells new and renamed files, and leaves out deleted ones and changes of mode', () => {
  const next = 'diff --git a/y b/y';
  const deleted = ['--- a/gone', '+++ /dev/null', '@@ -1 +0,0 @@'];
  const renamed = ['rename from old', 'rename to moved'];
  expect(patch('--- /dev/null', '+++ b/new', next, ...deleted, next, 'new mode 100755', next, ...renamed)).toEqual({
    new: { ...NOTHING, isNew: true },
    moved: { ...NOTHING, renamedFrom: 'old' },
  });
});

test.each([
  ['b/a b\t', 'a b'],
  [String.raw`"b/\a\b\f\n\r\t\v"`, '\x07\b\f\n\r\t\v'],
  [String.raw`"b/\"\\\177\0017"`, '"\\\x7f\x017'],
  ['b/a"b"', 'a"b"'],
])('reads the name %j', (printed, name) => {
  expect(Object.keys(patch(`+++ ${printed}`))).toEqual([name]);
});
