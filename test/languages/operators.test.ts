import { describe, expect, test } from 'vitest';
import { operators } from '../../src/languages/javascript/operators/index.ts';
import { edited, mutantsOf, shown } from './sources.ts';

interface Cases {
  fires: [source: string, ...mutants: string[]][];
  silent: string[];
}

const CASES: Record<string, Cases> = {
  ArithmeticOperator: {
    fires: [
      ['a + b', 'a - b'],
      ['a - b', 'a + b'],
      ['a * b', 'a / b'],
      ['a / b', 'a * b'],
      ['a % b', 'a * b'],
      ['a+-b', 'a- -b'],
      ['a /* + */ + b', 'a /* + */ - b'],
    ],
    silent: ['a + "s"', '`s` + a', 'a + "s" + b', 'a ** b', 'a | b'],
  },
  ArrayDeclaration: {
    fires: [
      ['x = [a, b]', 'x = []'],
      ['x = []', "x = ['testbite']"],
      ['new Array<T>(a)', 'new Array<T>()'],
      ['Array()', 'Array([])'],
    ],
    silent: ['[a, b] = x', 'const [a] = x', 'Array.of(a)', 'new Set(a)'],
  },
  ArrowFunction: {
    fires: [['f(async (a) => a.b)', 'f(() => undefined)']],
    silent: ['f(() => { a })', 'f((a) => undefined)'],
  },
  AssignmentOperator: {
    fires: [
      ['a += b', 'a -= b'],
      ['a -= b', 'a += b'],
      ['a *= b', 'a /= b'],
      ['a /= b', 'a *= b'],
      ['a %= b', 'a *= b'],
      ['a <<= b', 'a >>= b'],
      ['a >>= b', 'a <<= b'],
      ['a &= b', 'a |= b'],
      ['a |= b', 'a &= b'],
      ['a &&= b', 'a ||= b'],
      ['a ||= b', 'a &&= b'],
      ['a ??= "s"', 'a &&= "s"'],
    ],
    silent: ['a = b', 'a += "s"', 'a **= b'],
  },
  AwaitExpression: {
    fires: [
      ['x = await a', 'x = a'],
      ['await {}.a', '({}.a)'],
      ['async () => { try { return await a } finally {} }', 'async () => { try { return a } finally {} }'],
      ['async () => { using u = b; return await a }', 'async () => { using u = b; return a }'],
    ],
    silent: ['async () => { return await a }', 'async () => await a', 'for await (a of b);'],
  },
  BlockStatement: {
    fires: [
      ['function f() { if (a) { b } }', 'function f() {}', 'function f() { if (a) {} }'],
      ['class A extends B { constructor() { super() } }', 'class A extends B { constructor() {} }'],
    ],
    silent: [
      'function f() { /* nothing */ }',
      'class A extends B { constructor(private a) { super() } }',
      'class A extends B { a = b; constructor() { super() } }',
    ],
  },
  BooleanLiteral: {
    fires: [
      ['x = true', 'x = false'],
      ['x = false', 'x = true'],
      ['x = !a', 'x = a'],
      ['typeof!a', 'typeof(a)'],
      ['x = y\n!(a)', 'x = y\n;(a)'],
    ],
    silent: ['x = a!', 'x = a != b', 'x = { true: a }.false'],
  },
  CallExpression: {
    fires: [
      ['f();', ';'],
      ['await a?.f()', ';'],
      ['void f()', ';'],
      ['if (a) f(); else b', 'if (a) ; else b'],
      ['throw new E()', ';'],
    ],
    silent: ['x = f()', 'throw e', 'new F()', 'class A extends B { constructor() { super() } }'],
  },
  ConditionalExpression: {
    fires: [
      ['if (a < b);', 'if (true);', 'if (false);'],
      ['a ? b : c', 'true ? b : c', 'false ? b : c'],
      ['while (a < b);', 'while (false);'],
      ['do; while (a)', 'do; while (false)'],
      ['for (; a; );', 'for (; false; );'],
      ['for (let a;;);', 'for (let a; false;);'],
      ['x = a === b', 'x = true', 'x = false'],
      ['x = a && b < c', 'x = true', 'x = false', 'x = a && true'],
      ['x = a || b < c', 'x = true', 'x = false', 'x = a || false'],
      [
        'switch (a) { case b: c; default: d }',
        'switch (a) { case b: default: d }',
        'switch (a) { case b: c; default: }',
      ],
    ],
    silent: ['x = a ?? b', 'x = a in b', 'switch (a) { case b: }', 'while (false);', 'for (a of b);'],
  },
  EqualityOperator: {
    fires: [
      ['a < b', 'a <= b', 'a >= b'],
      ['a <= b', 'a < b', 'a > b'],
      ['a > b', 'a >= b', 'a <= b'],
      ['a >= b', 'a > b', 'a < b'],
      ['a == b', 'a != b'],
      ['a != b', 'a == b'],
      ['a === b', 'a !== b'],
      ['a !== b', 'a === b'],
      ['f(a <= b, c > (d))', 'f((a < b), c > (d))', 'f(a > b, c > (d))', 'f(a <= b, c >= (d))', 'f(a <= b, c <= (d))'],
    ],
    silent: ['new Set<number>([a >> b])', 'a instanceof B'],
  },
  LogicalOperator: {
    fires: [
      ['a && b', 'a || b'],
      ['a ?? b', 'a && b'],
      ['a && b && c', 'a && b || c', '(a || b) && c'],
      ['a ?? b ?? c', '(a ?? b) && c', '(a && b) ?? c'],
    ],
    silent: ['a & b', 'a ||= b'],
  },
  MethodExpression: {
    fires: [
      ['a.trim()', 'a'],
      ['a?.b.filter(f).length', 'a?.b.length'],
      ['a.some(f)', 'a.every(f)'],
      ['Math.max(a)', 'Math.min(a)'],
      ['a.endsWith(b)', 'a.startsWith(b)'],
    ],
    silent: [
      'trim(a)',
      'a.trim',
      'a[trim]()',
      'a.constructor()',
      'delete a.trim()',
      'delete a?.trim()',
      'x = { f() { super.sort() } }',
    ],
  },
  NumberLiteral: {
    fires: [
      ['x = 0', 'x = 1'],
      ['x = 0.14', 'x = 1.14'],
      ['x = 0xff', 'x = 0x100'],
      ['x = 1_000n', 'x = 1001n'],
      ['1..toFixed()', '(2).toFixed()'],
    ],
    silent: ['x = { 1: a }', 'x = 1e99', 'x = "1"'],
  },
  ObjectLiteral: { fires: [['x = { a }', 'x = {}']], silent: ['x = {}', '({ a } = x)'] },
  OptionalChaining: {
    fires: [
      ['a?.b?.c', 'a?.b.c', 'a.b?.c'],
      ['a?.[b]', 'a[b]'],
      ['a?.()', 'a()'],
    ],
    silent: ['a!.b', 'a ?.5 : b'],
  },
  Regex: {
    fires: [
      ['/^a+$/g', '/a+$/g', '/^a$/g', '/^a+/g'],
      ['/[*\\d]/', '/[^*\\d]/', '/[*\\D]/'],
      ['/(?=a)(?<!b)/', '/(?!a)(?<!b)/', '/(?=a)(?<=b)/'],
      ['/\\p{L}{2,}?/u', '/\\P{L}{2,}?/u', '/\\p{L}/u'],
      ['/^/', '/(?:)/'],
      ["RegExp('\\\\s')", "RegExp('\\\\S')"],
    ],
    silent: ['/a\\+(?:b|\\$)/', 'RegExp(a)', 'RegExp("(+")', 'f("^a")'],
  },
  ReturnValue: {
    fires: [['function f() { return (a.b) }', 'function f() { return (undefined) }']],
    silent: ['', 'undefined', 'void a', 'null', '[a]', '{ a } as const'].map((value) => `() => { return ${value} }`),
  },
  StringLiteral: {
    fires: [
      ['x = "a"', 'x = ""'],
      ["x = ''", "x = 'testbite'"],
      ['x = `a${b}`', 'x = ``'],
      ['x = ``', 'x = `testbite`'],
    ],
    silent: ['"use strict"', 'Symbol("a")', 'x = { "a": b }', 'x = <a b="c">d</a>'],
  },
  UnaryOperator: {
    fires: [
      ['-a', '+a'],
      ['+a', '-a'],
      ['~a', 'a'],
      ['a+-b', 'a+(+b)'],
      ['-+a', '+ +a', '-(-a)'],
    ],
    silent: ['a - b', 'typeof a', '--a'],
  },
  UpdateOperator: {
    fires: [
      ['a++', 'a--'],
      ['--a', '++a'],
    ],
    silent: ['a += 1', '+ +a'],
  },
};

describe.each(operators.map(({ name }) => name))('%s', (name) => {
  const { fires, silent } = CASES[name]!;
  test.each(fires.map(([source, ...mutants]) => ({ source, mutants })))('fires on $source', async (each) => {
    expect(await edited(name, each.source, 'a.tsx')).toEqual(each.mutants);
  });
  test.each(silent)('stays silent on %s', async (source) => {
    expect(await edited(name, source, 'a.tsx')).toEqual([]);
  });
});

test.each([
  'type A = "a" | 1 | -1 | true | `a${B}` | [1] | { a: 1 }',
  'interface A { a: "a"; b(c: 1): true; ["c"]: 1 }',
  'let a: "a" = b as 1 satisfies true',
  'x = f<"a", 1>',
  'function f<T extends "a" = "a">(a: 1): true; function f() {}',
  'abstract class A extends B<1> implements C<"a"> { abstract a: 1; declare b: 1; [c: string]: 1; abstract d(): 1 }',
  'declare const a = 1; declare enum E { A = 1 } declare module "a" { const b = 1 }',
  'import a from "a" with { type: "json" }; export * from "b"; export { c as "d" } from "c"',
  'x = import("a" + 1); x = require(`a`); x = require.resolve("a"); x = import.meta.resolve("a")',
  'if (import.meta.vitest) { f(1) }',
])('never mutates %s', async (source) => {
  expect(await mutantsOf(source)).toEqual([]);
});

test('lists mutants in source order, outer ones first, each edit once', async () => {
  const text = 'function f() { if (true) g(1 + a); } x = 2;';
  expect((await mutantsOf(text)).map((mutant) => shown(text, mutant))).toEqual([
    '{ if (true) g(1 + a); } → {}',
    'true → false',
    'g(1 + a); → ;',
    '1 + a → 1 - a',
    '1 → 2',
    '2 → 3',
  ]);
});
