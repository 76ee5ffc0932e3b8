import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyMutant } from '../../../src/core/mutant.ts';
import { LineIndex } from '../../../src/core/source.ts';
import { OPERATOR_NAMES } from '../../../src/languages/ignore.ts';
import { operators } from '../../../src/languages/javascript/operators/index.ts';
import { shown } from '../sources.ts';
import { listed, mutantsOf } from './sources.ts';

/** An operator, a text, and that text as each of its mutants leaves it. */
const CASES: [string, string, ...string[]][] = [
  ['ArithmeticOperator', '(a) + b // c', '(a) - b // c', '(a) + b * c'],
  ['ArithmeticOperator', 'a / b ** c', 'a * b ** c', 'a / (b * c)'],
  ['ArithmeticOperator', '(a  # a + b\n  - b)', '(a  # a + b\n  + b)'],
  ['ArithmeticOperator', 'x = "%s" % a, f"{a}" + b, a | b, -a'],
  ['AssignmentOperator', 'a += b; a <<= b', 'a -= b; a <<= b', 'a += b; a >>= b'],
  ['AssignmentOperator', 'a = b; a += "s"'],
  ['BlockStatement', 'def f():\n  "Doc."\n  a()\n  b()\nc', 'def f():\n  "Doc."\n  pass\n\nc'],
  ['BlockStatement', 'def f():\n  @d\n  class A: pass', 'def f():\n  pass\n'],
  ['BlockStatement', 'def f(): pass\ndef g(): "Doc."\ndef h(): ...\ndef i(): return None'],
  ['BooleanLiteral', 'x = True, not (a or b)', 'x = False, not (a or b)', 'x = True, (a or b)'],
  ['BooleanLiteral', 'x = None, 1, ~a'],
  ['CallExpression', 'a(\n); b = 1', 'pass \\\n; b = 1'],
  ['CallExpression', 'async def f(): await a()', 'async def f(): pass'],
  ['CallExpression', 'x = a()'],
  ['EqualityOperator', 'a < b == c', 'a <= b == c', 'a >= b == c', 'a < b != c'],
  ['EqualityOperator', 'a not in b, a is nothing', 'a in b, a is nothing', 'a not in b, a is not nothing'],
  ['EqualityOperator', 'for a in b >> c: pass'],
  ['KeywordArgument', 'f((a), b=(c), d=e)', 'f((a), d=e)', 'f((a), b=(c))'],
  ['KeywordArgument', 'f(a=b,\n  c=lambda: d)', '(f(\nc=lambda: d))', '(f(a=b\n))'],
  ['KeywordArgument', 'f(a=b,)', 'f()'],
  ['KeywordArgument', 'f(a, **b)\nclass A(metaclass=M): pass'],
  ['LogicalOperator', 'a and b and c or d', 'a and b and c and d', 'a or b or c or d'],
  ['LogicalOperator', 'a & b'],
  ['LoopControl', 'while a: break; continue', 'while a: continue; continue', 'while a: break; break'],
  ['LoopControl', 'while a: pass'],
  ['NumberLiteral', 'x = 9, 0.5, 0xf', 'x = 10, 0.5, 0xf', 'x = 9, 1.5, 0xf', 'x = 9, 0.5, 0x10'],
  ['NumberLiteral', 'x = True, 1e300, 2j'],
  ['ReturnValue', 'def f(): return a, b', 'def f(): return None'],
  ['ReturnValue', 'def f(): return; return None; return 1'],
  ['StringLiteral', `x = 'a', b""`, `x = '', b""`, `x = 'a', b"testbite"`],
  ['StringLiteral', 'x = f"""{a:>3}\n""".b', 'x = (""\n).b'],
  ['StringLiteral', '"Doc."\nx: "A" = a\n"About x."'],
];

test.each(CASES)('%s on %j', async (operator, text, ...expected) => {
  const mutants = (await mutantsOf(text)).filter((mutant) => mutant.operator === operator);
  expect(mutants.map((mutant) => applyMutant(text, mutant))).toEqual(expected);
});

test('the config may name the operators of either language', () => {
  const names = new Set([...operators.map(({ name }) => name), ...CASES.map(([name]) => name)]);
  expect(OPERATOR_NAMES).toEqual([...names].toSorted());
});

test.each([
  'def f(a: L[1]) -> L[2]: pass',
  'from typing import *\nX: TypeAlias = "A"\nY = list["A"]',
  'import typing as t\nT = t.TypeVar("T", bound="A"); N = t.NewType("N", int); L = t.Literal[1]; x = t.cast("A", a)',
  '__all__ = ["a"]; __all__ += ["b"]; __all__.append("c")\nclass A: __slots__ = ("a",)',
  '@overload\ndef f(a=1): ...\nclass P(Protocol):\n  def f(self, a=1): ...',
  'class A:\n  @abc.abstractmethod\n  def f(self): raise NotImplementedError("f")',
  'if typing.TYPE_CHECKING:\n  a = 1\nif not TYPE_CHECKING: pass\nelse: a = 2',
])('leaves alone %j', async (text) => {
  expect(await listed(text)).toEqual([]);
});

test('mutates what runs beside types', async () => {
  const text = '@d(1)\ndef f(a: A = 2): pass\nclass A: b: B = 3\nif TYPE_CHECKING: pass\nelse: c = view.cast("B")';
  expect(await listed(text)).toEqual(['1 → 2', '2 → 3', '3 → 4', '"B" → ""']);
});

const TRAPS = join(import.meta.dirname, '../../fixtures/traps');

test.each(readdirSync(TRAPS).filter((name) => name.startsWith('pytest-')))('makes the mutants of %s', async (name) => {
  const read = (file: string): string => readFileSync(join(TRAPS, name, file), 'utf8');
  const trap: { expect: { file: string; line: number; original: string; replacement: string }[] } = JSON.parse(
    read('expect.json'),
  );
  const checks = trap.expect.map(async ({ file, line, original, replacement }) => {
    const text = read(file);
    const lines = new LineIndex(text);
    const made = (await mutantsOf(text)).filter(({ span, ignored }) => !ignored && lines.lines(span).first === line);
    expect(made.map((mutant) => shown(text, mutant))).toContain(`${original} → ${replacement}`);
  });
  await Promise.all(checks);
});
