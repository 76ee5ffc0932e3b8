import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Passage } from '../../../src/hunt/target.ts';
import { folder, refusal } from '../../project/folder.ts';
import { ofReadme, ofSpec, rows, spec, specIn, texts } from './spec.ts';

function passage(text: string, about = 'parse'): Passage {
  return { file: 'src/parse.ts', line: 1, text, about };
}

describe('a README', () => {
  test.each([
    'parse',
    '`parse`',
    '.parse(text)',
    'lib.parse(text): number',
    'The parse function',
    '`read` / `parse`',
    '2.1 Parse',
  ])('has the unit under "%s"', (title) => {
    expect(ofReadme(`# lib\n## ${title}\nYes.\n### Deep\nToo.\n## format(value)\nNo.`)).toEqual(['Yes.', 'Too.']);
  });

  test.each(['JSON.parse(text)', 'parseAll(text)', 'format(parse)', 'Benchmarks\n### parse'])(
    'does not have it under "%s"',
    (title) => {
      expect(ofReadme(`# lib\n## ${title}\nNo.`)).toEqual([]);
    },
  );

  test('mentions an English word only as code', () => {
    const no = [
      'We parse things.',
      'Unlike `JSON.parse(x)`.',
      'Pass `--parse` to it.',
      '```\ndate.parse(1)\n```',
      '- [`parse`](#parse)',
    ];
    const yes = ['Call `parse` first.', 'And parse() throws.', 'The parse function trims.', 'See `lib.parse(1)`.'];
    expect(ofReadme(`import lib from 'lib'\n\n${[...no, ...yes].join('\n\n')}`)).toEqual(yes);
  });

  test('gives an entry of a list with what opens the list and the sections on its terms', () => {
    const text =
      '# lib(1)\n## Ranges\nA range has ends.\n## Colours\nRed.\n## Functions\nAll take options.\n\n* `valid(v)`: No.\n  * Nor this.\n* `parse(text)`: Reads a range.\n  * Trims.\n## License\nMIT, for `parse` too.';
    expect(ofReadme(text)).toEqual([
      '`parse(text)`: Reads a range.',
      'Trims.',
      'A range has ends.',
      'All take options.',
    ]);
  });

  test('gives the sections that links, options and types lead to', () => {
    const text =
      '# lib\n## parse\nSee [it](#odd-cases), `strict` and [more](docs/a%20b.md#deep).\n## Odd cases\nA.\n## strict\nB.\n## Tree\nC.\n## Else\nNo.';
    const files = { 'README.md': text, 'docs/a b.md': '# Deep\nD.\n# Shallow\nNo.' };
    expect(texts(spec(files, { text: 'function parse(): Tree;' })).slice(1)).toEqual(['A.', 'B.', 'C.', 'D.']);
  });

  test('gives the parameters that are described once, below the last function', () => {
    const text =
      '### parse(text, base)\nReads.\n### format(text, width)\nNo.\n#### text\nTrimmed.\n#### width\nNo.\n#### base\nAbove 1.';
    expect(rows(spec({ README: text }))).toEqual([
      '2 Reads. « parse(text, base)',
      '6 Trimmed. « parse(text, base) › text',
      '10 Above 1. « parse(text, base) › base',
    ]);
  });

  test('gives the usage of a package that is the unit', () => {
    const text = '# sizes\n[![a](b)](c)\n\n> Reads sizes.\n## Install\nUse npm.\n## Usage\nCall it.\n## Quirks\nSome.';
    const files = { 'readme.md': text, 'package.json': '{"name": "sizes"}' };
    expect(texts(spec(files, { file: 'index.js', neighbours: '' }))).toEqual(['Reads sizes.', 'Call it.', 'Some.']);
    expect(texts(spec(files, { file: 'index.js' }))).toEqual([]);
  });

  test("gives a class its members' sections, but not those of another class", () => {
    const unit = {
      name: 'Cart',
      aliases: ['Cart.add'],
      text: 'class Cart { add(item); }',
      neighbours: 'class Queue',
    };
    expect(
      ofReadme(
        '# lib\n## Queue\n### add(item)\nNo.\n## Methods\n### cart.add(item)\nYes.\n### Queue.add(item)\nNo.',
        unit,
      ),
    ).toEqual(['Yes.']);
  });

  test('may be reStructuredText', () => {
    const text =
      '===\nlib\n===\n\n.. image:: a.svg\n   :alt: b\n\nparse\n~~~~~\n\nReads.\n\n.. code-block:: python\n\n    parse(1)\n\nformat\n~~~~~~\n\nNo.';
    expect(rows(spec({ 'README.rst': text }))).toEqual([
      '11 Reads. « lib › parse',
      '15 parse(1) « lib › parse › Reads.',
    ]);
  });
});

describe('a spec', () => {
  const rest = '## History\nUndoes.\n## format\nNo.\n## Licence\nMIT.';
  const long = `## Story\n${Array.from({ length: 70 }, (_, n) => `Tale ${n}${' on'.repeat(30)}.`).join(' ')}`;

  test('is taken whole when short, or silent on the name, less what is about another', () => {
    expect(texts(ofSpec(`## parse\nReads.\n${rest}`))).toEqual(['Reads.', 'Undoes.']);
    expect(texts(ofSpec(`${long}\n${rest}`))).toHaveLength(71);
    expect(texts(ofSpec(`## parse\nReads.\n${long}\n${rest}`))).toEqual(['Reads.']);
  });

  test('loses the examples of another function', () => {
    expect(texts(ofSpec('```\nformat(1)\n```\n```\nformat(parse(1))\n```\n```\n1k = 1024\n```'))).toEqual([
      'format(parse(1))',
      '1k = 1024',
    ]);
  });

  test('is never code, and must exist', async () => {
    const files = { 'a.d.ts': 'Body.', 'b.pyi': 'Body.', 'c.py': 'Body.', tool: '#!/bin/sh\nBody.' };
    expect(spec(files, { specs: Object.keys(files) })).toEqual({
      requirements: [],
      notes: ['tool was not read: it is a script.'],
    });
    expect(spec({ 'parse.go': 'Body.' }, { specs: ['parse.go'] })).toEqual({
      requirements: [],
      notes: ['parse.go was not read: it is code, and a façade is made only of JavaScript, TypeScript and Python.'],
    });
    expect((await refusal(() => spec({}, { specs: ['gone.md'] }))).cause).toBe('The spec gone.md is not a file.');
  });
});

test('orders the sources, and counts a shared statement once', () => {
  const files = { 'a.txt': 'A.', 'pkg/README.md': '## parse\nB. A.', 'README.md': '## parse\nC.' };
  const unit = { dir: 'pkg', specs: ['a.txt'], docs: [passage('`C`. D.')], signatures: [passage('parse(): 1')] };
  const said = spec(files, unit).requirements.map(({ id, origin, file, text }) => `${id} ${origin} ${file} ${text}`);
  expect(said).toEqual([
    'R1 spec a.txt A.',
    'R2 readme pkg/README.md B.',
    'R3 readme README.md C.',
    'R4 doc src/parse.ts D.',
    'R5 types src/parse.ts parse(): 1',
  ]);
  expect(spec(files, { specs: ['README.md'] }).requirements.map(({ origin }) => origin)).toEqual(['spec']);
});

test('keeps the same words when they are said of another option', () => {
  const docs = [passage('Must be positive.', 'Options.min'), passage('Must be positive.', 'Options.max')];
  expect(rows(spec({ 'README.md': '## parse\n### min\nMust be positive.' }, { docs, text: 'min, max' }))).toEqual([
    '3 Must be positive. « parse › min',
    '1 Must be positive. « Options.max',
  ]);
});

test.each([
  ['a.ts', 'function parse(text: string): number', 0],
  ['a.ts', "function parse(text: string): 'a' | 'b'", 0],
  ['a.js', "function parse(text: string): 'a' | 'b'", 1],
  ['a.ts', 'function parse(text: unknown): text is string', 1],
  ['a.py', 'def parse(text: str) -> int', 0],
  ['a.py', 'def parse(text: str) -> Literal[0, 1]', 1],
])('with nothing but types in %s, %s gives %i requirements', (file, signature, count) => {
  expect(spec({}, { file, signatures: [passage(signature)] }).requirements).toHaveLength(count);
});

test('leaves the project only for a file that is named', () => {
  const top = folder({ 'out.md': '## parse\nOutside.', 'in/a.md': 'See [it](../out.md).' });
  const root = join(top.path, 'in');
  symlinkSync('../out.md', join(root, 'README.md'));
  const kept = specIn(root, { specs: ['a.md'] });
  expect(texts(kept)).toEqual(['See [it](../out.md).']);
  expect(kept.notes).toEqual([expect.stringContaining('README.md was not read: it is a link that leads out')]);
  expect(texts(specIn(root, { specs: ['../out.md'] }))).toEqual(['Outside.']);
});

test('cuts the least relevant, and says so', () => {
  const many = Array.from({ length: 300 }, (_, n) => `Rule ${n} holds.`).join('\n');
  const cut = spec(
    { 'README.md': `# lib\n## Grammar\n${many}\n## parse\nReads.` },
    { docs: [passage('x'.repeat(3000))] },
  );
  expect(cut.requirements).toHaveLength(250);
  expect([texts(cut)[0], texts(cut).at(-1)]).toEqual(['Reads.', `${'x'.repeat(2000)}…`]);
  expect(cut.notes).toEqual([
    expect.stringContaining('Left out of README.md: the 52 least relevant statements, such as that on line 251.'),
    'The statement at src/parse.ts:1 was cut to its first 2000 characters.',
  ]);
});
