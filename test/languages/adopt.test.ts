import { expect, test } from 'vitest';
import { applyMutant } from '../../src/core/mutant.ts';
import { javascript } from '../../src/languages/javascript/index.ts';
import { PROGRAMS } from './programs.ts';
import { editOf, mutantsOf } from './sources.ts';

test.each(PROGRAMS)('gives back its own mutants of $name, in the order asked', async ({ file, text }) => {
  const own = (await mutantsOf(text, { file })).toReversed();
  expect(await javascript.adopt({ file, text }, own)).toEqual(own.map((mutant) => ({ ...mutant, ignored: undefined })));
});

test('gives an edit that differs only in layout the id of its twin, once', async () => {
  const text = 'x = a+b';
  const [own] = await mutantsOf(text);
  const edit = editOf(text, 'a+b', 'a - b');
  const [first, ...others] = await javascript.adopt({ file: 'a.ts', text }, [edit, edit, edit]);
  expect(first).toEqual({ ...edit, file: 'a.ts', id: own!.id });
  expect(new Set([first!, ...others].map(({ id }) => id)).size).toBe(3);
});

test.each([
  ['x = a && b && c', 'a && b', 'a || b', 'x = (a || b) && c'],
  ['x = a ?? b ?? c', 'a ?? b', 'a && b', 'x = (a && b) ?? c'],
  ['x = () => a', 'a', '{}', 'x = () => ({})'],
  ['x = y\na.b', 'a', '[]', 'x = y\n;[].b'],
  ['x = a; y', 'a', 'b // why', 'x = b; y'],
  ['if (x) a; else b', 'a;', 'if (c) d', 'if (x) {if (c) d;} else b'],
  ['x = a + b', 'a +', 'c -', 'x = c - b'],
  ['x = a', 'a', '((', 'x = (('],
])('in %j, puts for %j the node %j', async (text, original, replacement, onDisk) => {
  const [mutant] = await javascript.adopt({ file: 'a.ts', text }, [editOf(text, original, replacement)]);
  expect(mutant!.replacement).toBe(replacement);
  expect(applyMutant(text, mutant!)).toBe(onDisk);
});
