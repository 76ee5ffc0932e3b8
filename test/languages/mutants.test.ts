import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ExitCode, UserError } from '../../src/core/errors.ts';
import { LineIndex } from '../../src/core/source.ts';
import { PROGRAMS } from './programs.ts';
import { mutantsOf, shown } from './sources.ts';

async function idsOf(text: string, file?: string): Promise<string[]> {
  return (await mutantsOf(text, { file })).map(({ id }) => id);
}

describe('lines', () => {
  const text = ['function f() {', '  x = a', '    + b', '    + 1;', '  x = [', '    c.trim(),', '  ];', '}'].join('\n');

  test.each([
    { line: 1, operators: ['BlockStatement'] },
    { line: 2, operators: [] },
    { line: 3, operators: ['ArithmeticOperator'] },
    { line: 4, operators: ['ArithmeticOperator', 'NumberLiteral'] },
    { line: 5, operators: ['ArrayDeclaration'] },
    { line: 6, operators: ['MethodExpression'] },
    { line: 8, operators: [] },
  ])('line $line has the mutants whose change is on it', async ({ line, operators }) => {
    const mutants = await mutantsOf(text, { lines: [{ first: line, last: line }] });
    expect(mutants.map(({ operator }) => operator)).toEqual(operators);
  });

  test.each(PROGRAMS)('single lines of $name add up to the whole file, ids included', async ({ text, file }) => {
    const found = new Set<string>();
    for (let line = text.split('\n').length; line > 0; line--) {
      for (const { id } of await mutantsOf(text, { file, lines: [{ first: line, last: line }] })) found.add(id);
    }
    expect([...found].toSorted()).toEqual((await idsOf(text, file)).toSorted());
  });
});

describe('ids', () => {
  const f = 'function f() {\n  g(a + "s".length);\n}\n';

  test('outlive moved lines, new code and a formatter', async () => {
    const ids = await idsOf(f);
    const after = `// new\n${f.replace('f()', 'h()')}\n${f.replaceAll('"', "'").replace('  g(a + ', '\tg(\na+')}`;
    expect((await idsOf(after)).slice(-ids.length)).toEqual(ids);
  });

  test('outlive a new function with the same text', async () => {
    const ids = await idsOf('const f = () => 1;');
    expect((await idsOf('const g = () => 1; const f = () => 1;')).slice(-ids.length)).toEqual(ids);
  });

  test('differ between equal edits, equally named functions and files', async () => {
    const text = 'x = 1; x = 1; { const f = () => () => 1; } { const f = () => { const f = () => 1; }; }';
    const ids = [...(await idsOf(text)), ...(await idsOf(text, 'b.ts'))];
    expect(new Set(ids).size).toBe(ids.length);
  });
});

test.each(PROGRAMS)('CRLF gives the mutants that LF does in $name', async ({ text, file }) => {
  const summary = async (source: string): Promise<unknown[]> => {
    const index = new LineIndex(source);
    return (await mutantsOf(source, { file })).map(({ id, span, replacement }) => [
      id,
      index.position(span.start),
      replacement.replaceAll('\r', ''),
    ]);
  };
  expect(await summary(text.replaceAll('\n', '\r\n'))).toEqual(await summary(text));
});

describe('parsing', () => {
  test('a syntax error gives its place and a remedy', async () => {
    const error: unknown = await mutantsOf('x = 1;\nx = "😀" + ;', { file: 'src/a.js' }).catch(
      (thrown: unknown) => thrown,
    );
    expect(error).toBeInstanceOf(UserError);
    expect(error).toMatchObject({
      problem: {
        cause: 'src/a.js:2:12 does not parse: Unexpected token',
        remedy: expect.stringContaining('"exclude"'),
        exitCode: ExitCode.Usage,
      },
    });
  });

  test.each([
    ['a.js', 'x = <a>{1}</a>'],
    ['a.js', 'if (a); var await = 1'],
    ['a.cjs', 'return 1'],
    ['a.mjs', '#!/usr/bin/env node\nexport default 1'],
    ['a.ts', 'x = <T>1'],
  ])('reads %s with %j', async (file, text) => {
    expect((await mutantsOf(text, { file })).map((mutant) => shown(text, mutant))).toContain('1 → 2');
  });
});

const TRAPS = new URL('../fixtures/traps/', import.meta.url);

const traps = readdirSync(TRAPS).filter((trap) => !trap.startsWith('pytest-'));

test.each(traps)('makes every mutant that the trap %s expects', async (trap) => {
  const read = (file: string): string => readFileSync(new URL(`${trap}/${file}`, TRAPS), 'utf8').replace(/^\uFEFF/, '');
  const expected: { file: string; line: number; original: string; replacement: string }[] = JSON.parse(
    read('expect.json'),
  ).expect;
  for (const { file, line, original, replacement } of expected) {
    const text = read(file);
    const index = new LineIndex(text);
    const onLine = (await mutantsOf(text, { file })).filter(
      ({ span, ignored }) => !ignored && index.position(span.start).line === line,
    );
    expect(onLine.map((mutant) => shown(text, mutant))).toContain(`${original} → ${replacement}`);
  }
});
