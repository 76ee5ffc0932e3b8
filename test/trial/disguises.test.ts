/** What a test is shown in its further runs: another day, unlikely draws, other spacing, and no source text. */

import { execFileSync } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { blinded, hiddenFileIn } from '../../src/trial/blindfold.ts';
import { rewriteAll, rewriteHarmlessly, withQuoted } from '../../src/trial/rewrite.ts';
import { unsettled, withPrelude } from '../../src/trial/unsettling.ts';
import { interpreter } from '../languages/python/sources.ts';
import { folder } from '../project/folder.ts';
import { MUTANTS, targetsWith } from './simulated/cart.ts';

const DAY_MS = 86_400_000;
const [JS, PY] = ['a.test.js', 'test_a.py'];
const evaluated = (code: string): unknown => runInNewContext(code, {}, { filename: JS });

function printed(program: string, file: string, text: string, others: Record<string, string> = {}): string[] {
  const cwd = folder({ ...others, [file]: text }).path;
  return execFileSync(program, [file], { cwd, encoding: 'utf8' }).trim().split('\n');
}

test.for([
  [JS, '#!/bin/node\n// a\n/* b\n */ \'use strict\';\n"use client"\n|f(); // c'],
  [JS, "|'other'.length;"],
  [PY, '"""Taken\nfrom the docs."""\n# import """\nfrom __future__ import annotations\n|import os\nimport sys\n'],
  [PY, "'''\nimport duties\n'''\nif a: import b\n|from os import sep\n"],
])('a prelude in %s goes where %j has the bar', ([file, marked]) => {
  const prelude = file === PY ? 'exec("P", {}); ' : ';globalThis.eval("P");';
  expect(withPrelude({ file: file!, text: marked!.replace('|', '') }, 'P')).toBe(marked!.replace('|', prelude));
});

test('a prelude goes below a module that has no import at its top', () => {
  const text = 'def test_a():\n    import time';
  expect(withPrelude({ file: PY, text }, 'P')).toBe(`${text}\nexec("P", {})\n`);
});

describe('further runs', () => {
  test('in JavaScript are 400 days ahead, and then draw the least and the most', () => {
    const text = '[Date.now(), +new Date(), Date.parse(Date()), +new Date(5), Math.random()]';
    const [later, least, most] = [0, 1, 2].map((nth) => evaluated(unsettled({ file: JS, text }, nth)) as number[]);
    expect(later!.slice(0, 3).map((ms) => Math.floor(((ms - Date.now()) / DAY_MS) * 24 + 0.5))).toEqual([
      9613, 9613, 9613,
    ]);
    expect(later![3]).toBe(5);
    expect([least![4], most![4]]).toEqual([expect.closeTo(0, 3), expect.closeTo(1, 3)]);
    expect(most![4]).toBeLessThan(1);
  });

  test('in Python are too', () => {
    const text =
      'import datetime, random\nprint(datetime.datetime.now().timestamp(), random.randint(0, 999), sep="\\n")';
    const [later, least, most] = [0, 1, 2].map((nth) => printed(interpreter, PY, unsettled({ file: PY, text }, nth)));
    expect(Math.floor((Number(later![0]) * 1000 - Date.now()) / DAY_MS)).toBe(400);
    expect([least![1], most![1]]).toEqual(['0', '999']);
  });

  test.for<[string, number | undefined]>([
    ['import random', undefined],
    ['import random', 3],
    ['import random\nrandom.seed(1)', 1],
    ['from random import choice, seed', 2],
  ])('leave %j as it is in run %s', ([text, nth]) => {
    expect(unsettled({ file: PY, text }, nth)).toBe(text);
  });
});

describe('a blind test', () => {
  const hidden = (lines: string[]): unknown[] => lines.map((line) => hiddenFileIn(line) ?? line);

  test('cannot print a function', () => {
    expect(() => evaluated(blinded({ file: JS, text: 'String(() => 1)' }, []))).toThrow('text of a function is hidden');
  });

  test('in JavaScript may run the source, but not read it', () => {
    const text = `const [fs, children] = [require('fs'), require("node:child_process")];
for (const act of [
  () => fs.readFileSync('src/a.js'),
  () => children.execSync('grep -r x src'),
  () => fs.readFileSync('data.txt'),
  () => require('./src/a.js'),
]) try { console.log(String(act())); } catch (error) { console.log(error.message); }`;
    const [file, others] = ['a.test.cjs', { 'src/a.js': "module.exports = 'ran';", 'data.txt': 'data' }];
    const lines = printed(process.execPath, file, blinded({ file, text }, ['src/a.js']), others);
    expect(hidden(lines)).toEqual(['src/a.js', 'src/a.js', 'data', 'ran']);
  });

  test('in Python too', () => {
    const text = `import inspect, os, a
for act in (lambda: open("a.py"), lambda: os.system("cat a.py"), lambda: inspect.getsource(a.f), a.f):
    try: print(act())
    except SystemExit as error: print(error)`;
    const lines = printed(interpreter, PY, blinded({ file: PY, text }, ['a.py']), { 'a.py': 'def f(): return "ran"' });
    expect(hidden(lines)).toEqual(['a.py', 'a.py', 'The text and the bytecode of a function are hidden.', 'ran']);
  });

  test.for<[string, boolean]>([
    ["import 'node:fs/promises';", true],
    ["import 'execa';", true],
    ["import 'fs-extra';", true],
    ["import './fs';", false],
  ])('with %j has its files watched: %s', ([text, isWatched]) => {
    expect(blinded({ file: JS, text }, ['src/a.js']).includes('src/a.js')).toBe(isWatched);
  });
});

describe('the harmless rewrite', () => {
  test.for([
    [
      'a.tsx',
      'const a = <b c="d e">f g</b> + `h i` + /j k/; // l m',
      'const  a  =  <b  c="d e">f g</b>  +  `h i`  +  /j k/;  // l m\n',
    ],
    ['a.py', 'if a:\n b = "c d" # e f\n g = f"{h["i j"]}"', 'if  a:\n b  =  "c d"  # e f\n g = f"{h["i j"]}"\n'],
    [
      'a.py',
      `a = """b\nc \\""" d""" + '''e\nf \\''' g''' + 'h \\' i' + "j \\" k" \nl = Rf'm'`,
      `a  =  """b\nc \\""" d"""  +  '''e\nf \\''' g'''  +  'h \\' i'  +  "j \\" k" \nl = Rf'm'\n`,
    ],
    ['a.vue', '<p>a b</p>', '<p>a b</p>\n'],
  ])('respaces only the code of %s', async ([file, text, rewritten]) => {
    expect(await rewriteHarmlessly({ file: file!, text: text! })).toBe(rewritten);
  });

  test("quotes the edited lines of a file's own mutants", async () => {
    const rewritten = await rewriteAll(targetsWith(), [MUTANTS.atLeast, { ...MUTANTS.minus, file: 'other.js' }]);
    expect(rewritten.get('cart.js')).toMatch(/n {2}\* {2}2;\n\n\n\/\/ \| export const isFree = \(n\) => n >= 9;\n$/);
  });

  test.for([
    ['a.py', 'code\n# | a\n# | b\n# | c\n# | d\n'],
    ['a.vue', 'code'],
  ])('quotes in the comments of %s', ([file, quoted]) => {
    expect(withQuoted({ file: file!, text: 'code' }, ['a\r\nb\u2028c', 'd'])).toBe(quoted);
  });
});
