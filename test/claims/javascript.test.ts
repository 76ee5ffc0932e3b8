/** The public interface of JavaScript and TypeScript packages. */

import { describe, expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { type Files, lines, namesOf, staticIn } from './listing.ts';

const fn = (...names: string[]): string => lines(...names.map((name) => `export function ${name}() { return 1; }`));
const inIndex = (...code: string[]): Promise<string[]> =>
  namesOf({ 'package.json': { main: 'index.ts' }, 'index.ts': lines(...code) });

describe('entry points', () => {
  const sources = { 'src/index.ts': fn('top'), 'src/util/a.ts': fn('a'), 'src/util/secret.ts': fn('secret') };
  const built = { 'dist/index.js': fn('stale'), 'dist/util/a.js': fn('stale') };
  test.for<[string, object, string[], Files?]>([
    ['a source', { exports: './src/index.ts', main: './src/util/a.ts' }, ['top']],
    ['main, not built yet', { main: 'dist/index.js' }, ['top']],
    ['main, built', { main: './dist' }, ['top'], built],
    ['types alone', { types: 'dist/types/index.d.ts' }, ['top']],
    ['lib, built and committed', { main: 'lib/index.js' }, ['top'], { 'lib/index.js': fn('stale') }],
    [
      'built beside package.json',
      { exports: { './*': './util/*.js' } },
      ['a', 'secret'],
      { 'util/a.js': fn('stale'), 'util/a.d.ts': '' },
    ],
    ['a bundle', { module: 'dist/cart.esm.js' }, ['top']],
    ['a file that hands the build on', { main: 'a.js' }, ['a'], { 'a.js': "export * from './dist/util/a.js';" }],
    [
      'conditions',
      { exports: { import: './dist/esm/index.mjs', node: { require: './dist/cjs/util/a.cjs' } } },
      ['top', 'a'],
    ],
    ['subpaths', { exports: { './a': './dist/util/a.js', './package.json': './package.json' } }, ['a']],
    ['a pattern', { exports: { './*': './dist/util/*.js' } }, ['a', 'secret'], built],
    ['a pattern with a hole', { exports: { './u/*': './dist/util/*.js', './u/secret': null } }, ['a']],
    [
      'outDir and rootDir, inherited',
      { main: 'made/a.js' },
      ['a'],
      {
        'tsconfig.json': '{ // why\n "extends": "./config/base", }',
        'config/base.json': { compilerOptions: { outDir: '../made', rootDir: '../src/util' } },
      },
    ],
    ['the index.js of a published package', { files: ['*'] }, ['own'], { 'index.js': fn('own') }],
    ['none', { bin: 'dist/index.js' }, ['top', 'a', 'secret'], { 'src/a.test.ts': fn('helper') }],
    ['one that only starts a program', { main: 'run.js' }, ['top', 'a', 'secret'], { 'run.js': 'console.log(1);' }],
  ])('%s', async ([, manifest, names, more]) => {
    expect(await namesOf({ 'package.json': manifest, ...sources, ...more })).toEqual(names);
  });

  test('an export with no source, or a barrel that does not parse, is told of', async () => {
    const exports = { '.': './dist/index.js', './lost': './dist/gone.js', './b': './src/b.ts' };
    const files = { 'package.json': { exports }, ...sources, 'src/b.ts': 'export {' };
    const { skipped } = await staticIn(folder(files), { paths: ['src/index.ts'] });
    expect(skipped.map(({ file, reason }) => `${file}: ${reason}`)).toEqual([
      expect.stringContaining('package.json: no source was found for the export "./lost"'),
      expect.stringMatching(/^src\/b.ts: .* does not parse/),
    ]);
  });

  test('each package of a workspace has its own, and only the tests that may use it', async () => {
    const { claims } = await staticIn(
      folder({
        'package.json': { workspaces: ['p/*'] },
        'p/a/package.json': { name: 'a', main: 'dist/index.js' },
        'p/a/src/index.ts': fn('first', 'second'),
        'p/a/src/inner.ts': fn('inner'),
        'p/b/package.json': { name: 'b', exports: './b.js', dependencies: { a: '*' } },
        'p/b/b.js': `export { first as again } from 'a';\n${fn('own')}`,
        'p/b/b.test.js': "import { again, first } from './b.js';",
        'p/c/package.json': { name: 'c' },
        'p/c/c.test.js': 'second(); own();',
      }),
    );
    expect(claims.map(({ name, named }) => `${name} ${named}`)).toEqual(['first true', 'second false', 'own false']);
  });
});

test('follows every kind of re-export, and lists a symbol once, where it is defined', async () => {
  const { claims } = await staticIn(
    folder({
      'package.json': { exports: './src/index.ts', imports: { '#h': './dist/hash.js' } },
      'tsconfig.json': { compilerOptions: { paths: { '~lib/*': ['./src/*'] } } },
      'src/index.ts': lines(
        "export * from './star.js';",
        "export * as ns from './space';",
        "export { inner as renamed, twice, twice as again, default as chosen, type typed } from './parts/index.js';",
        "export type * from './types.js';",
        "import { viaAlias } from '~lib/alias'; import * as hash from '#h';",
        'export { viaAlias }; export const viaHash = hash.viaHash;',
        'export function shadowed() { return 2; }',
        "export * from 'node:path';",
      ),
      'src/star.ts': `export * from './index.js'; export default function left() { return 1; }\n${fn('starred', 'shadowed')}`,
      'src/space.ts': `export * as self from './space';\n${fn('spaced')}`,
      'src/parts/index.ts': `export default () => 1;\n${fn('inner', 'twice', 'typed', 'unlisted')}`,
      'src/types.ts': fn('onlyItsType'),
      'src/alias.ts': fn('viaAlias'),
      'src/hash.ts': fn('viaHash', 'untaken'),
    }),
  );
  expect(claims.map(({ file, line, name, aliases }) => [`${file}:${line}`, name, ...aliases].join(' '))).toEqual([
    'src/alias.ts:1 viaAlias',
    'src/hash.ts:1 viaHash',
    'src/index.ts:7 shadowed',
    'src/parts/index.ts:1 chosen',
    'src/parts/index.ts:2 renamed inner',
    'src/parts/index.ts:3 twice again',
    'src/space.ts:2 ns.spaced spaced ns.self.spaced',
    'src/star.ts:2 starred',
  ]);
});

test('ends where every module hands on every other', async () => {
  const all = Array.from({ length: 14 }, (_, n) => `m${n + 10}`);
  const stars = lines(...all.map((name) => `export * from './${name}.js';`));
  expect(await namesOf(Object.fromEntries(all.map((name) => [`${name}.js`, stars + fn(name)])))).toEqual(all);
});

test('follows CommonJS', async () => {
  const names = await namesOf({
    'package.json': { main: 'index.js' },
    'index.js': lines(
      "const { a, b: bee } = require('./lib/ab');",
      "module.exports = { a, bee, ...require('./lib/spread'), Router: require('./lib/router'), own() { return 1; } };",
      'module.exports.late = () => 1;',
    ),
    'lib/ab.js': lines('exports.a = function () { return 1; };', 'exports.b = () => 1;', 'exports.c = () => 1;'),
    'lib/router.js': lines(
      'function Router() { this.all = []; }',
      'Router.prototype.find = function () { return 1; };',
      'Router.prototype._walk = function () { return 1; };',
      "Object.defineProperty(Router.prototype, 'size', { get() { return 1; } });",
      'Router.create = () => new Router();',
      'function Base() { this.base = 1; }',
      'Base.prototype = { on() { return 1; } };',
      'util.inherits(Router, Base);',
      'module.exports = Router;',
    ),
    'lib/spread.js': lines('(function () {', 'const api = (module.exports = {});', 'api.spread = () => 1;', '})();'),
  });
  expect(names.join(' ')).toBe('own late a bee Router Router.find Router.size Router.create Router.on spread');
});

test('takes the public members of a class, and those that it inherits from an unexported one', async () => {
  const names = await inIndex(
    'abstract class Base {',
    '  constructor() { go(); }',
    '  inherited() { return 1; }',
    '  replaced() { return 1; }',
    '  abstract owed(): number;',
    '}',
    'export class Cart extends Base {',
    '  constructor() { super(); go(); }',
    '  replaced() { return 2; }',
    '  add(a: string): void;',
    '  add(a: unknown) { go(); }',
    '  get total() { return 1; }',
    '  set total(to) { go(); }',
    '  static of() { return 1; }',
    '  handle = () => 1;',
    '  *[Symbol.iterator]() { yield 1; }',
    '  count = 1;',
    '  private a() { go(); } protected b() { go(); } #c() { go(); } _d() { go(); }',
    '  /** @internal */ e() { go(); }',
    '}',
    'export class Basket extends Cart { private constructor() { super(); go(); } }',
    'class Hidden { run() { return 1; } }',
    'class Single { constructor() { go(); } run() { return 1; } }',
    'export const single = new Single();',
    'export const create = Cart.of;',
  );
  expect(names).toEqual([
    'Cart.inherited',
    'Cart.constructor',
    'Cart.replaced',
    'Cart.add',
    'Cart.total',
    'Cart.total (setter)',
    'Cart.of',
    'Cart.handle',
    'Cart[Symbol.iterator]',
    'single.run',
  ]);
});

test('takes wrapped functions and those of objects, but no constant or type', async () => {
  const names = await inIndex(
    'export const Row = memo(forwardRef((props) => props));',
    'function slow() { return 1; }',
    'export const fast = cached(slow);',
    'export const api = Object.freeze({ get: () => 1, deep: { put() { go(); } } });',
    'export namespace Geo { export function area() { return 1; } function inner() { return 1; } }',
    'export default function parse(a: string): string;',
    'export default function parse(a: unknown) { return a; }',
    'export const LIMIT = 1, doubled = [1].map((n) => n * 2), made = make();',
    'export interface Shape { area(): number } export enum Kind { A } export declare function ambient(): void;',
    'export class Failure extends Error {}',
  );
  expect(names).toEqual(['Row', 'fast', 'api.get', 'api.deep.put', 'Geo.area', 'parse']);
});

test('sets apart what does nothing as it is', async () => {
  const { claims, alreadyEmpty } = await staticIn(
    folder({
      'a.ts': lines(
        "export function a() { 'use strict'; }",
        'export const b = () => undefined, c = () => { return void 0; };',
        'export class D extends Error { constructor(readonly code: number) { super(); } }',
        'export const nil = () => null, fire = () => void go();',
      ),
    }),
  );
  expect(alreadyEmpty.map(({ name }) => name)).toEqual(['a', 'b', 'c', 'D.constructor']);
  expect(claims.map(({ name }) => name)).toEqual(['nil', 'fire']);
});

describe('named', () => {
  const code = {
    'package.json': { name: 'shop', exports: './index.js' },
    'index.js': lines(
      'function sum() { return 1; }',
      'export { sum as add };',
      'export class Cart { constructor() { go(); } clear() { go(); } }',
      'export default function () { return 1; }',
    ),
  };
  test.for<[string, string[]]>([
    ["import { add as plus } from 'shop';", ['add']],
    ['sum();', ['add']],
    ["lib['add']();", ['add']],
    ["const { add } = await import('shop');", ['add']],
    ['make().clear();', ['Cart.clear']],
    ['<Cart />;', ['Cart.constructor']],
    ["import anything from 'shop';", ['default']],
    ["const anything = require('./index.js');", ['default']],
    ["test('add', () => { addAll(); readd(); }); // add\n/* Cart */ `sum`;", []],
    ['const add = 1; [1].map((sum) => sum + add); ({ clear: 1 });', []],
    ["import { clear } from 'other'; clear();", []],
    ["import type { Cart } from 'shop'; let a: Cart;", []],
    ['add(', []],
  ])('%s', async ([text, names]) => {
    const file = text.includes('import type') ? 'a.test.ts' : 'a.test.js';
    expect(await namesOf({ ...code, [file]: text }, ({ named }) => named)).toEqual(names);
  });

  test('in a source file, only by its own tests', async () => {
    const text = `${fn('a', 'b')}b();\nif (import.meta.vitest) { a(); }`;
    expect(await namesOf({ 'a.ts': text }, ({ named }) => named)).toEqual(['a']);
  });
});
