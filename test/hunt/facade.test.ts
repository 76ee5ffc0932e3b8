/** What a façade keeps, where it says that it came from, and how a test imports the unit. */

import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { facadeIn, facadesIn, type Files, lines } from './facades.ts';

const CART = lines(
  "import { Base, type Item, SoldOutError } from './parts.js';",
  '/**',
  ' * Holds items.',
  ' * @throws {SoldOutError} when there are none left',
  ' */',
  'export class Cart<T extends Item> extends Base {',
  '  constructor(readonly owner: string, private limit = 10) { super(); }',
  '  /** Adds one. */',
  '  add(item: T): this;',
  '  add(',
  '    items: T[],',
  '    options?: {',
  '      /** Skips doubles. */',
  '      once?: boolean;',
  '    },',
  '  ): this;',
  '  add(given: T | T[]): this { return this; }',
  '}',
  'export function sum(a: number, b = 2): number { return a + b; }',
);
const PARTS = lines(
  'export class Base {',
  '  /** How many. */',
  '  get size(): number { return 0; }',
  '}',
  'export interface Item { kind: Kind }',
  "export enum Kind { Book = 'book', Toy = 1 << 2 }",
  'export class SoldOutError extends Error {}',
  'export interface Unrelated {}',
);
const SHOP = lines(
  'from .models import Item, SoldOutError',
  '',
  'def total(items: "list[Item]", *, tax: float = 0.2) -> int:',
  '    """',
  '    Sums the items, or raises SoldOutError.',
  '',
  "    >>> total([]), 'a\\n'",
  '    0',
  '    """',
  '    return 0',
);
const MODELS = lines(
  '@dataclass(frozen=True)',
  'class Item:',
  '    #: In cents.',
  '    price: int',
  '    tags: list[str] = field(default_factory=list)',
  'class SoldOutError(Exception): pass',
);

describe('a façade', () => {
  test('keeps overloads, generics, inherited members and the types that they refer to', async () => {
    const { text, docs, signatures, neighbours } = await facadeIn({ 'cart.ts': CART, 'parts.ts': PARTS }, 'Cart');
    expect(text).toMatchInlineSnapshot(`
      "/**
       * Holds items.
       * @throws {SoldOutError} when there are none left
       */
      class Cart<T extends Item> extends Base {
        constructor(readonly owner: string, limit = 10);
        /** Adds one. */
        add(item: T): this;
        add(items: T[], options?: {
          /** Skips doubles. */
          once?: boolean;
        }): this;
      }

      // Exported by parts.ts
      class Base {
        /** How many. */
        get size(): number;
      }

      interface Item {
        kind: Kind;
      }

      // Exported by parts.ts
      class SoldOutError extends Error {}

      // Exported by parts.ts
      enum Kind {
        Book = 'book',
        Toy = 1 << 2,
      }"
    `);
    expect(docs.map(({ file, line, about }) => `${file}:${line} ${about}`)).toEqual([
      'cart.ts:3 Cart',
      'cart.ts:8 Cart.add',
      'cart.ts:13 Cart.add.once',
      'parts.ts:2 Cart.size',
    ]);
    expect(signatures).toContainEqual({
      file: 'cart.ts',
      line: 10,
      about: 'Cart.add',
      text: 'add(items: T[], options?: { once?: boolean; }): this',
    });
    expect(neighbours).toBe('function sum(a: number, b = 2): number;');
  });

  test('keeps docstrings, dataclasses and the errors that the docs name', async () => {
    const { text, docs } = await facadeIn({ 'shop/cart.py': SHOP, 'shop/models.py': MODELS }, 'total');
    expect(text).toMatchInlineSnapshot(`
      "def total(items: list[Item], *, tax: float = 0.2) -> int:
          r"""Sums the items, or raises SoldOutError.

          >>> total([]), 'a\\n'
          0
          """

      # Defined in shop/models.py
      @dataclass(frozen=True)
      class Item:
          price: int
          """In cents."""
          tags: list[str] = ...

      # Defined in shop/models.py
      class SoldOutError(Exception): ..."
    `);
    expect(docs).toEqual([
      {
        file: 'shop/cart.py',
        line: 5,
        about: 'total',
        text: "Sums the items, or raises SoldOutError.\n\n>>> total([]), 'a\\n'\n0",
      },
      { file: 'shop/models.py', line: 3, about: 'Item.price', text: 'In cents.' },
    ]);
  });

  test.each<[string, Record<string, string>]>([
    ['Cart', { 'cart.ts': CART, 'parts.ts': PARTS }],
    ['total', { 'shop/cart.py': SHOP, 'shop/models.py': MODELS }],
  ])('of %s is the same with CRLF and a BOM', async (unit, files) => {
    const saved = Object.entries(files).map(([file, text]) => [file, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
    expect(JSON.stringify(await facadeIn(Object.fromEntries(saved), unit))).toBe(
      JSON.stringify(await facadeIn(files, unit)),
    );
  });

  test.each<[string, Files, string, string]>([
    [
      'an assigned module',
      { 'to-slug.js': '/** Doc. */\nmodule.exports = (a) => a;' },
      'default',
      '/** Doc. */\nfunction toSlug(a);',
    ],
    ['an assigned export', { 'a.js': 'exports.one = async function (a) {};' }, 'one', 'async function one(a);'],
    ['a listed method', { 'a.js': 'module.exports = { async one(a) {} };' }, 'one', 'async function one(a);'],
    [
      'a curried arrow',
      { 'a.ts': 'export default (a: 1) => (b: 2): 3 => 3;' },
      'default',
      'function a(a: 1): (b: 2) => 3;',
    ],
    [
      'an object of functions',
      { 'a.js': '/** Doc. */\nfunction inner(a) {}\nexport const api = { one: inner };' },
      'api.one',
      'const api = {\n  /** Doc. */\n  one(a);\n}',
    ],
    [
      'an instance',
      { 'a.js': 'class Bus { on(a) {} }\nexport const bus = new Bus();' },
      'bus',
      'const bus: Bus;\n\nclass Bus {\n  on(a);\n}',
    ],
    [
      'a typedef',
      { 'a.js': '/** @typedef {{ n: number }} Pair */\n\n/** @param {Pair} a */\nexport function one(a) {}' },
      'one',
      '/** @param {Pair} a */\nfunction one(a);\n\n/** @typedef {{ n: number }} Pair */',
    ],
    [
      'a UMD module',
      { 'a.js': '(function (f) { module.exports = f(); })(function () {\nfunction one(a) {}\nreturn { one };\n});' },
      'one',
      'function one(a);',
    ],
    [
      'a prototype under another name',
      { 'a.js': 'function One() {}\nvar p = One.prototype;\np.run = function (a) {};\nmodule.exports = One;' },
      'One',
      'function One();\nOne.prototype.run(a);',
    ],
    ['a licence', { 'a.js': '/** Copyright us. */\nexport function one() {}' }, 'one', 'function one();'],
    [
      'a .d.ts beside the code',
      {
        'a.js': '/** Doc. */\nmodule.exports = (a) => a;',
        'a.d.ts':
          'declare namespace one { interface Options { n: 1 } }\ndeclare function one(a: one.Options): 1;\nexport = one;',
      },
      'default',
      '/** Doc. */\nfunction one(a: one.Options): 1;\n\ninterface one.Options {\n  n: 1;\n}',
    ],
    [
      'the types of package.json',
      {
        'lib.js': 'export function one(a) {}',
        'package.json': { main: 'lib.js', types: 'types/all.d.ts' },
        'types/all.d.ts': '/** Doc. */\nexport function one(a: 1): 1;',
      },
      'one',
      '/** Doc. */\nfunction one(a: 1): 1;',
    ],
    [
      'a .pyi, with the docstring of the .py',
      { 'a.py': 'def one(a):\n    """Doc."""\n    return a', 'a.pyi': 'def one(a: int) -> int: ...' },
      'one',
      'def one(a: int) -> int:\n    """Doc."""',
    ],
    [
      'which fields a constructor needs',
      { 'a.py': 'class One:\n  a: int = Field(..., gt=0)\n  b: int = Field(2)\n  c: int = field(init=False)' },
      'One',
      'class One:\n    a: int\n    b: int = 2\n    c: int = field(init=False)',
    ],
    [
      'values that Python cannot print',
      {
        'a.py': lines(
          `# ${'-'.repeat(7000)}`,
          'class One:',
          `  a = 0x${'f'.repeat(4000)}`,
          `  b = ${'x + '.repeat(400)}x`,
          `  c: Annotated[str, Field(f"{'\u00A0'}")]`,
          '  def run(self): return 1',
        ),
      },
      'One',
      'class One:\n    a = ...\n    b = ...\n    c: Annotated[str, ...]\n    def run(self): ...',
    ],
    [
      'a module docstring that names the unit',
      { 'a.py': '"""`one` is odd."""\ndef one(): pass' },
      'one',
      '"""`one` is odd."""\n\ndef one(): ...',
    ],
  ])('reads %s', async (_, files, unit, text) => {
    expect((await facadeIn(files, unit)).text).toBe(text);
  });

  test('takes only declarations and docs from a spec that is code', async () => {
    const files = {
      'a.js': 'export function one(a) {}',
      'model.ts': '/** Doc. */\nexport function one(a: 1) { return 4242; }',
    };
    expect((await facadeIn(files, 'one', { specs: ['model.ts'] })).text).toBe(
      'function one(a);\n/** Doc. */\nfunction one(a: 1);',
    );
  });

  test('follows types only so far, and ends on a cycle', async () => {
    const chain = [1, 2, 3, 4, 5].map((n) => `interface T${n} { next: T${n + 1}; first: T1 }`);
    const { text } = await facadeIn({ 'a.ts': lines('export function one(a: T1) {}', ...chain) }, 'one');
    expect(text.match(/interface \w+/g)).toEqual(['interface T1', 'interface T2', 'interface T3']);
  });
});

describe('the import', () => {
  const ONE = 'export function one() {}';
  const DEF = 'def one(): pass';

  test.each<[string, Files, string, string]>([
    ['plain TypeScript', { 'src/a.ts': ONE }, 'test/a.test.ts', "import { one } from '../src/a';"],
    [
      'NodeNext',
      { 'a.ts': ONE, 'package.json': { type: 'module' }, 'tsconfig.json': { compilerOptions: { module: 'NodeNext' } } },
      'a.test.ts',
      "import { one } from './a.js';",
    ],
    [
      'type stripping',
      { 'a.ts': ONE, 'package.json': { scripts: { test: 'node --test' } } },
      'a.test.ts',
      "import { one } from './a.ts';",
    ],
    [
      'the tests beside it',
      { 'a.ts': ONE, 't/b.test.ts': "import { one } from '../a.ts';" },
      't/a.test.ts',
      "import { one } from '../a.ts';",
    ],
    ['a src layout', { 'src/shop/a.py': DEF, 'src/shop/__init__.py': '' }, 'tests/test_a.py', 'from shop.a import one'],
    [
      'a namespace package',
      { 'src/acme/shop/a.py': DEF, 'src/acme/shop/__init__.py': '' },
      'tests/test_a.py',
      'from acme.shop.a import one',
    ],
    [
      'a private module',
      { 'shop/_a.py': DEF, 'shop/__init__.py': 'from ._a import one' },
      'test_a.py',
      'from shop import one',
    ],
    ['a flat script', { 'tools/a.py': DEF }, 'tools/test_a.py', 'from a import one'],
    [
      "pytest's pythonpath",
      { 'code/a.py': DEF, 'pytest.ini': '[pytest]\npythonpath = code' },
      'tests/test_a.py',
      'from a import one',
    ],
    [
      'a name with a dash',
      { 'my-tool.py': DEF },
      'test_a.py',
      'import importlib\n\none = importlib.import_module("my-tool").one',
    ],
  ])('fits %s', async (_, files, testFile, statement) => {
    expect((await facadeIn(files, 'one')).importFrom(testFile, { isCommonJs: false, sample: '' })).toBe(statement);
  });

  test('loads in Node.js, from an ES module and from CommonJS', async () => {
    const project = folder({
      'é b/whole.cjs': 'module.exports = function first() { return 1; };',
      'é b/listed.cjs': 'module.exports = { second() { return 2; }, delete() { return 3; } };',
      'é b/named.cjs': 'exports.fourth = () => 4;\nexports.default = function sixth() { return 6; };',
      'dist/chunk-X.mjs': 'function t(){return 5}export{t as a};',
      'dist/fifth.mjs': 'import{a}from"./chunk-X.mjs";export{a as fifth};',
    });
    const paths = ['dist/chunk-X.mjs', 'é b/listed.cjs', 'é b/named.cjs', 'é b/whole.cjs'];
    const facades = await facadesIn(project, { paths });
    const run = (file: string, some: typeof facades, calls: string): string => {
      const imports = some.map((facade, at) =>
        facade.importFrom(file, { isCommonJs: file.endsWith('.cjs'), sample: '' }).replaceAll('Module', `Module${at}`),
      );
      project.write({ [file]: lines(...imports, `console.log([${calls}].join());`) });
      return execFileSync(process.execPath, [file], { cwd: project.path, encoding: 'utf8' }).trim();
    };
    expect(run('test/a.mjs', facades, 'first(), second(), delete_(), fourth(), fifth(), sixth()')).toBe('1,2,3,4,5,6');
    expect(run('test/a.cjs', facades.slice(1), 'first(), second(), delete_(), fourth(), sixth()')).toBe('1,2,3,4,6');
  });
});

test.each(['delete', 'continue', 'package', 'public'])(
  'a unit called %s is imported under a name that can be bound',
  async (name) => {
    const facade = await facadeIn({ 'a.mjs': `function one() {}\nexport { one as ${name} };\n` }, name);
    expect(facade.importFrom('test/a.mjs', { isCommonJs: false, sample: '' })).toBe(
      `import { ${name} as ${name}_ } from '../a.mjs';`,
    );
  },
);
