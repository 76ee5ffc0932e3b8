import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { CallText } from '../../src/core/witness.ts';
import { python } from '../../src/languages/python/index.ts';
import { openProject } from '../../src/project/project.ts';
import type { Ground } from '../../src/witness/prober.ts';
import { layoutOf } from '../../src/witness/python/layout.ts';
import { importStatement, notation } from '../../src/witness/python/notation.ts';
import { findSeeds, type Seeded } from '../../src/witness/python/seeds.ts';
import { extended, joined, withUsedImports } from '../../src/witness/python/wording.ts';
import { alternativesOf, type Literal, printCall } from '../../src/witness/terms.ts';
import { interpreter } from '../languages/python/sources.ts';
import { folder } from '../project/folder.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;
const shown = ({ setup, expression }: CallText): string => [...setup, expression].join('; ');

/** Every mutant of the first file is taken for a survivor. */
async function seeded(files: Record<string, string>): Promise<Seeded> {
  const { path } = folder({ 'pyproject.toml': '', ...files });
  const file = Object.keys(files)[0]!;
  const source = { file, text: readFileSync(`${path}/${file}`, 'utf8'), interpreter };
  const mutants = await python.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
  const targets = new Map([[file, { source }]]);
  const given = { project: await openProject(path), suites: { dir: '' }, copies: { isConfined: true } };
  const ground = { ...given, targets, mutants } as unknown as Ground;
  return findSeeds(ground, await layoutOf(ground));
}

async function callsOf(files: Record<string, string>): Promise<CallText[]> {
  return (await seeded(files)).seeds.map((seed) => withUsedImports(printCall(seed, notation)));
}

const LIBRARY = lines(
  'def scale(a, b): return a * b',
  'def _secret(a): return a + 1',
  'class Cart:',
  '    def __init__(self, clock=None): self.items = []',
  '    def add(self, price): self.items.append(price)',
);

/** Those that come from this test, and not from signatures. */
async function fromTest(text: string, others: Record<string, string> = {}): Promise<string[]> {
  const head = lines('import pytest, unittest', 'from unittest import mock', 'from shop import Cart, scale, _secret');
  const calls = await callsOf({ 'shop.py': LIBRARY, 'test_shop.py': head + text, ...others });
  return calls.map(shown);
}

test('an object that the code builds from literals is offered whole, in place of one of its class', async () => {
  const { seeds } = await seeded({
    'shop.py': lines(
      'import datetime',
      'from decimal import Decimal',
      "LIMIT = Decimal('250.50')",
      'class Version(tuple):',
      '    def __new__(cls, *parts): return tuple.__new__(cls, parts)',
      'def tier(amount: Decimal): return amount >= LIMIT',
      'def is_new(day): return day >= datetime.date(2023, 6, 1)',
      'def is_old(version): return version < Version(3, 14)',
    ),
    'test_shop.py': lines(
      'from datetime import date as Day',
      'from shop import Version, is_new, is_old',
      'def test_it(): assert is_new(Day(2024, 1, 1)) and is_old(Version(1, 0))',
    ),
  });
  const calls = seeds.flatMap(alternativesOf).map((call) => shown(printCall(call, notation)));
  const wanted = ["tier(Decimal('250.5'))", 'is_new(Day(2023, 6, 1))', 'is_old(Version(3, 14))'];
  expect(calls).toEqual(expect.arrayContaining(wanted));
  expect(calls.join()).not.toContain('is_new(Decimal');
});

describe('a seed from a test', () => {
  test.for([
    ['local variables', 'def test():\n    two = 2\n    xs = [1, two]\n    assert scale(xs, 3)', 'scale([1, 2], 3)'],
    ['a constant', 'LIMIT = -1.5\ndef test(): assert scale(LIMIT, b"a")', "scale(-1.5, b'a')"],
    [
      'a row',
      '@pytest.mark.parametrize("a, b", [(1, 2), pytest.param(3, 4)])\ndef test(a, b): scale(a, b)',
      'scale(3, 4)',
    ],
    ['a loop', 'def test():\n    for a, b in [(1, 2), (5, 6)]: assert scale(a, b)', 'scale(5, 6)'],
    ['a helper that checks', 'def check(a): assert scale(a, 7)\ndef test(): check(8)', 'scale(8, 7)'],
    ['a helper that is passed', 'def inc(x): return x + 1\ndef test(): scale(inc, 2)', 'scale(lambda x: x + 1, 2)'],
    ['a partial', 'from functools import partial\ndef test(): partial(scale, b=9)(*[4])', 'scale(4, b=9)'],
    ['an expected error', 'def test(): pytest.raises(TypeError, scale, None, 6)', 'scale(None, 6)'],
    ['an await', 'async def test(): assert await scale(1, 9)', 'asyncio.run(scale(1, 9))'],
    ['less than it gives', 'def test(): assert len(scale("a", 4)) == 4', "scale('a', 4)"],
    ['a key that is no name', 'def test(): scale(3, **{"a-b": 1})', "scale(3, **{'a-b': 1})"],
    ['a key that is a keyword', 'def test(): scale(3, **{"from": 1})', "scale(3, **{'from': 1})"],
    ['an import as `_`', 'from gettext import gettext as _\ndef test(): scale(_("a"), 2)', "scale(gettext('a'), 2)"],
    ['a variable `_1`', 'def test():\n    _1 = Cart()\n    _1.add(6)', 'value = Cart(); value.add(6)'],
    ['a mock that can go', 'def test(): Cart(clock=mock.Mock()).add(7)', 'Cart().add(7)'],
    [
      'setUp and the attribute of a mixin',
      lines(
        'class Mixin:',
        '    def setUp(self): self.cart = self.Kind()',
        '    def test(self):',
        '        self.cart.add(5)',
        '        self.assertEqual(self.cart.items, [5])',
        'class Test(unittest.TestCase, Mixin): Kind = Cart',
      ),
      'cart = Cart(); cart.add(5); cart.items',
    ],
    [
      'a clock of its own',
      lines(
        'class Clock:',
        '    def __init__(self): self.now = 0',
        '    def __call__(self): return self.now',
        'def test():',
        '    clock = Clock()',
        '    cart = Cart(clock)',
        '    clock.now = 5',
        '    cart.add(1)',
      ),
      'now = 0; cart = Cart(lambda: now); now = 5; cart.add(1)',
    ],
  ] as const)('takes in %s', async ([, text, seed]) => {
    expect(await fromTest(text)).toContain(seed);
  });

  test("takes in a conftest's fixtures, and only the statements that bear on it", async () => {
    const conftest = lines(
      'import pytest, shop',
      '@pytest.fixture(params=[3, 4])',
      'def cart(request):',
      '    made = shop.Cart()',
      '    made.add(request.param)',
      '    yield made',
    );
    const text = 'def test(cart):\n    other = Cart()\n    other.add(9)\n    assert cart.items';
    expect(await fromTest(text, { 'conftest.py': conftest })).toContain('made = shop.Cart(); made.add(4); made.items');
  });

  test('holds nothing private, and nothing that only a test has', async () => {
    const text = lines(
      'def test(tmp_path):',
      '    assert _secret(77) and Cart()._hidden(77) and scale(tmp_path, 77) and scale(mock.ANY, 77)',
      '    assert scale(2, 78) == pytest.approx(77)',
    );
    expect((await fromTest(text)).filter((seed) => /7\d/.test(seed))).toEqual(['scale(2, 78)']);
  });

  test('outlasts helpers that call each other, and a file that does not parse', async () => {
    const text = 'def a(x): return b(x)\ndef b(x): return a(x)\ndef test():\n    a(a)\n    scale(3, 1)';
    expect(await fromTest(text, { 'test_broken.py': 'def test(:' })).toContain('scale(3, 1)');
  });

  test.for([
    ['a backslash in an f-string', 'folder = "a\\\\b"; scale(f"{folder}/c", 2)'],
    ['a backslash that is inlined into one', 'folders = ["a\\\\b"]; assert scale(f"{folders}", 2)'],
    ['a very long integer', `scale(0x${'f'.repeat(4000)}, 2)`],
  ])('outlasts %s, which Python may not print', async ([, body]) => {
    expect(await fromTest(`def test_odd(): ${body}\ndef test(): scale(3, 1)`)).toContain('scale(3, 1)');
  });

  test.each(['__all__ += ["f"]', '__all__.append("f")'])('or from a signature, heeds %s', async (more) => {
    const calls = await callsOf({ 'shop.py': lines('__all__ = []', more, 'def f(a: int): return a + 1') });
    expect(calls.map(shown)).toContain('f(1)');
  });

  test('imports from where the test runs, and by the public name', async () => {
    const calls = await callsOf({
      'src/pkg/_impl.py': 'def scale(a, b): return a * b\n',
      'src/pkg/__init__.py': 'from ._impl import scale\n',
      'tests/test_pkg.py': 'from pkg._impl import scale\ndef test(): scale(2, 3)\n',
    });
    expect(calls).toEqual([
      {
        beside: 'tests/test_pkg.py',
        imports: [{ from: 'pkg', name: 'scale', local: 'scale' }],
        setup: [],
        expression: 'scale(2, 3)',
      },
    ]);
  });
});

describe('a seed from the code', () => {
  const formsOf = async (text: string): Promise<string[]> => {
    const { seeds } = await seeded({ 'shop.py': text, 'test_shop.py': 'def test(): pass\n' });
    return seeds.flatMap(alternativesOf).map((form) => shown(printCall(form, notation)));
  };

  test('follows declared types, and offers each optional argument', async () => {
    const text = lines(
      'import enum, dataclasses',
      'class Tier(enum.Enum):',
      '    GOLD = enum.auto()',
      '    IRON = enum.auto()',
      '@dataclasses.dataclass',
      'class Item:',
      '    name: str',
      'def price(items: list[Item], tier: "Tier | None", *, rush=False): return 1',
    );
    const items = "[Item('a'), Item('a')]";
    expect(await formsOf(text)).toEqual(
      expect.arrayContaining(['Tier.IRON', 'None', 'Tier.GOLD, rush=True'].map((rest) => `price(${items}, ${rest})`)),
    );
  });

  test('comes from a doctest, and from a public caller of what is private', async () => {
    const text = lines(
      'def _add(a): return a + 1',
      'def bump(a: int):',
      '    """>>> bump(41)"""',
      '    return _add(a)',
    );
    expect(new Set(await formsOf(text))).toEqual(new Set(['bump(41)', 'bump(1)']));
  });

  test('is never of a name that __all__ leaves out', async () => {
    const text = lines('__all__ = ["shown"]', 'def shown(a: int): return a + 1', 'def hidden(a: int): return a + 2');
    expect(await formsOf(text)).toEqual(['shown(1)']);
  });
});

test('a constant is reached where it is used, and its value is near', async () => {
  const text = lines('LIMIT = 100', 'def other(): pass', 'def over(n):', '    return n > LIMIT');
  const { spots } = await seeded({ 'shop.py': text, 'test_shop.py': 'def test(): pass\n' });
  const spotOf = (replacement: string): unknown => [...spots].find(([one]) => one.replacement === replacement)![1];
  expect(spotOf('101')).toMatchObject({ lines: [1], uses: [4], isInBody: false });
  expect(spotOf('n >= LIMIT')).toMatchObject({ lines: [4], near: [3, 4], isInBody: true, constants: [{ value: 100 }] });
});

test.for<[Literal, string]>([
  [{ kind: 'number', value: 2, isFloat: true }, '2.0'],
  [{ kind: 'number', value: -0.5, isFloat: true }, '-0.5'],
  [{ kind: 'boolean', value: true }, 'True'],
  [{ kind: 'string', value: "it's é\n\\" }, String.raw`"it's é\n\\"`],
  [{ kind: 'string', value: '\'"\0\u2028\ud800' }, String.raw`'\'"\x00\u2028\ud800'`],
  [{ kind: 'string', value: 'a\xff€', isBytes: true }, String.raw`b'a\xff\xe2\x82\xac'`],
])('writes %j as %s', ([literal, text]) => {
  expect(notation(literal)).toBe(text);
});

describe('the wording of a witness', () => {
  const imports = [
    { from: 'a.b', name: '*', local: 'a.b' },
    { from: 'shop', name: 'Cart', local: 'Basket' },
    { from: 'shop', name: 'price', local: 'price' },
  ];
  const callOf = (text: string): CallText => {
    const parts = text.split('; ');
    return { beside: 'test_a.py', imports, setup: parts.slice(0, -1), expression: parts.at(-1)! };
  };

  test('keeps only the imports that it uses', () => {
    const call = extended(callOf("a.b.f(Basket(), 'price', price=1).price"), [['', 'list(islice({}, 5))'], '[]'], true);
    expect(call.imports.map(importStatement)).toEqual([
      'import a.b',
      'from shop import Cart as Basket',
      'from itertools import islice',
    ]);
  });

  test('goes on to the part that differs', () => {
    expect(shown(extended(callOf("x + '$&'"), [['', '{}.total', 'len({})'], '1'], false))).toBe(
      "len((x + '$&').total)",
    );
    expect(shown(extended(callOf('c = C(); c.add(1)'), [['c', '{}.total'], '1'], true))).toBe(
      'c = C(); c.add(1); c.total',
    );
  });

  test.for([
    ['c = C(1); c.total()', 'C(1).total()'],
    ['x = [1]; c = C(x); f(c, c=2)', 'f(C([1]), c=2)'],
    ['c = C(1); c.merge(c)', 'c = C(1); c.merge(c)'],
    ['c = C(1); f(lambda: c)', 'c = C(1); f(lambda: c)'],
  ])('joins %s as %s', ([before, after]) => {
    expect(shown(joined(callOf(before!)))).toBe(after);
  });
});
