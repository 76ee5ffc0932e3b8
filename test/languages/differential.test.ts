import { expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { compile, disagreements, observe } from './execution.ts';
import { PROGRAMS } from './programs.ts';
import { editOf, instrumented, everyMutantOf } from './sources.ts';

test.each(PROGRAMS)('a switch is its edit in $name', async (source) => {
  expect((await observe(await compile(source))).seen).not.toContain('threw');
  expect(await disagreements(source, await everyMutantOf(source.text, { file: source.file }))).toEqual([]);
});

test.each(PROGRAMS)('instrumenting $name moves no line, with LF or CRLF', async ({ file, text: lf }) => {
  for (const text of [lf, lf.replaceAll('\n', '\r\n')]) {
    const result = await instrumented({ file, text }, await everyMutantOf(text, { file }));
    const lines = result.text.split('\n');
    const moved = text.split('\n').filter((line, index) => !isSubsequence(line, lines[index]!));
    expect(moved).toEqual([]);
  }
});

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const character of whole) if (character === part[at]) at++;
  return at === part.length;
}

test('a switch is its edit for the mutants of other tools', async () => {
  const text = `const o = { m() { return this === o; } }, named = 0, v = 1;
    function f(n) { see(v); if (n) see('then'); else see('else'); return o.m(); }
    function never() { return 7; }
    for (let i = 0; i < 2; i++) see(f(i));
    see([named, v && 0 && 5, never.length]);`;
  const edits = [
    ['0', '() => {}'],
    ['0', 'class {}'],
    ['v && 0', 'v || 0'],
    ['o.m', '(0, o.m)'],
    ["see('then');", 'if (!n) see(1)'],
    ["see('else');", 'var v = 2;'],
    ['see(v);', 'let v = 3;'],
    ['see(v);', 'return\n'],
    ['{ return 7; }', '{ return 8; }'],
    ['never()', 'never(a)'],
    ['i < 2', 'true'],
    ['i < 2', 'i++ < 2'],
  ].map(([original, replacement]) => editOf(text, original!, replacement!));
  const source = { file: 'a.js', text };
  expect(await disagreements(source, await javascript.adopt(source, edits))).toEqual([]);
});
