import { isDeepStrictEqual } from 'node:util';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { showWitness } from '../../src/core/witness.ts';
import { viewOf } from '../../src/runtime/probe/view.cts';
import { extended, narrow } from '../../src/witness/javascript/narrowing.ts';
import { tidied } from '../../src/witness/javascript/tidying.ts';

const view = (value: unknown, runsGetters = true) =>
  viewOf(value, { realm: globalThis, runsGetters, hidden: ['secret'] });
const evaluate = (text: string, value?: unknown): unknown => runInThisContext(`(f) => (${text})`)(() => value);

function told(original: unknown, mutated: unknown, isAwaited = false): string | undefined {
  const seen = (value: unknown) =>
    value instanceof RangeError
      ? { type: 'RangeError', message: value.message, isEarly: false, isAwaited }
      : { view: view(value), isAwaited };
  const found = narrow(seen(original), seen(mutated));
  if (!found) return undefined;
  const shown = showWitness({ ...found, beside: '', imports: [], setup: [], expression: extended('f()', found) });
  return `${shown.call}: ${shown.original} / ${shown.mutated}`;
}

class Box {
  readonly #size: number;
  readonly _hidden: number;
  protected readonly secret: number;
  constructor(size: number, hidden = 0) {
    this.#size = size;
    this._hidden = this.secret = hidden;
  }
  get size(): number {
    return this.#size;
  }
}

const LONG = 'x'.repeat(80);

test.for<[string, unknown, unknown, string | undefined]>([
  ['a short result whole', { a: [1, "it's"] }, { a: [] }, `f(): { a: [1, "it's"] } / { a: [] }`],
  ['the part of a long one', { LONG, 'a b': [1, 2] }, { LONG, 'a b': [1, 3] }, "f()['a b']: [1, 2] / [1, 3]"],
  ['a getter of an instance', new Box(1), new Box(2), 'f().size: 1 / 2'],
  ['no private field', new Box(1, 1), new Box(1, 2), undefined],
  ['a set by its items', new Set([1]), new Set(), '[...f()]: [1] / []'],
  ['a date', new Date(0), new Date(NaN), "f().toJSON(): '1970-01-01T00:00:00.000Z' / null"],
  ['no order of keys', { a: 1, b: 2 }, { b: 2, a: 1 }, undefined],
  ['no difference between functions', () => 1, () => 2, undefined],
  ['the type of what has no literal', () => 1, undefined, "typeof f(): 'function' / 'undefined'"],
  ['a literal part, where the mutant throws', new Box(1), new RangeError('no'), 'f().size: 1 / throws RangeError: no'],
  ['an error', new RangeError('no'), 1, 'f(): throws RangeError: no / 1'],
])('shows %s', ([, original, mutated, expected]) => {
  expect(told(original, mutated)).toBe(expected);
});

test('awaits before it takes a part', () => {
  expect(told(new Box(1), new Box(2), true)).toBe('(await f()).size: 1 / 2');
});

test('runs no getter where none is proved pure', () => {
  expect([view(new Box(1)).text, view(new Box(1), false).text]).toEqual(['Box { size: 1 }', 'Box { size: … }']);
});

test('what it shows is a literal that the original equals, and the mutant does not', () => {
  const all = { withBigInt: true, withDate: true, withMap: true, withSet: true, withNullPrototype: true };
  const values = fc.anything({
    ...all,
    withSparseArray: true,
    withTypedArray: true,
    stringUnit: 'binary',
    maxDepth: 2,
  });
  let shown = 0;
  fc.assert(
    fc.property(values, values, values, (shared, a, b) => {
      const [original, mutated] = [
        { shared, own: a },
        { shared, own: b },
      ];
      const found = narrow({ view: view(original), isAwaited: false }, { view: view(mutated), isAwaited: false });
      if (found?.original.kind !== 'returns') return;
      shown++;
      const [call, literal] = [extended('f()', found), evaluate(found.original.text)];
      expect(evaluate(call, original)).toStrictEqual(literal);
      expect(isDeepStrictEqual(evaluate(call, mutated), literal)).toBe(false);
    }),
    { seed: 6, numRuns: 300 },
  );
  expect(shown).toBeGreaterThan(100);
});

test.for<[string[], string, string, string[]]>([
  [['const cart = new Cart()'], 'cart.total', 'new Cart().total', ['Cart']],
  [
    ['const n = f(1)', 'const cart = new Cart()', 'cart.add(1)'],
    'cart.n',
    'const cart = new Cart(); cart.add(1); cart.n',
    ['Cart'],
  ],
  [['const list = [1]'], 'f(list, list)', 'const list = [1]; f(list, list)', ['f']],
  [['const list = [1]'], 'f(() => list)', 'const list = [1]; f(() => list)', ['f']],
])('tidies %j before %s', ([setup, expression, expected, names]) => {
  const imports = ['f', 'Cart'].map((name) => ({ from: './a.js', name, local: name }));
  const call = tidied({ beside: 'a.test.js', imports, setup, expression });
  expect([[...call.setup, call.expression].join('; '), call.imports.map(({ name }) => name)]).toEqual([
    expected,
    names,
  ]);
});
