import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { type Case, filesOf, proves, spanOf } from './purity.ts';

const FS = "import fs from 'node:fs';";
const RM = "fs.rmSync('x')";
const LIBRARY = `${FS} export const ok = (x) => x + 1; export function rm() { ${RM} }`;
const COMMON = `const { rmSync } = require('fs'); function ok(x) { return x } function rm() { rmSync('x') }`;
const PACKAGE = { 'node_modules/pkg/index.js': '' };

/** `§` in a file takes the pure text, and then the impure one. The call is `f(1)`, from m.ts. */
const CASES: Case[] = [
  ['a neighbour', `${FS} function rm() { ${RM} } function ok() {} export const f = () => §()`, 'ok', 'rm'],
  ['a dead branch', `${FS} export function f() { if (false) §; }`, 'f()', RM],
  ['a global', 'export const f = (x) => §(x)', 'Math.abs', 'fetch'],
  ['a member of process', 'export const f = () => process.§', 'env.A', 'kill(1)'],
  ['a member of globalThis', 'export const f = (x) => globalThis§', '.Math', '[x]'],
  ['a name that is only tested', 'export const f = () => §', "typeof window === 'object'", 'window'],
  ['an ambient name', '§ const db: any§; export const f = () => db', ['', ' = 1'], ['declare', '']],
  ['a local that hides an import', `${FS} export function f(§) { return fs.x }`, 'fs', 'a'],
  ['a local that is out of scope', `${FS} export function f() { { let fs; § } § }`, ['fs.x', ''], ['', 'fs.x']],
  ['a type', `import { Stats } from 'fs'; export const f = (x: Stats) => §`, 'x as Stats', 'new Stats()'],
  ['a standard module', "import * as lib from 'node:§'; export const f = () => lib.join()", 'path', 'fs'],
  ['a member of a module', "import { § as g } from 'util'; export const f = () => g()", 'format', 'getCallSites'],
  ['a package', { 'm.ts': "import p from 'pkg'; export const f = () => §", ...PACKAGE }, '1', 'p()'],
  ['a package imported for its effect', { 'm.ts': "import § 'pkg'; export const f = 1", ...PACKAGE }, 'p from', ''],
  ['an import that is not found', "import § { T } from '@/gone'; export const f = () => 1", 'type', ''],
  ['eval', 'export const f = (x) => §(x)', 'String', 'eval'],
  ['Function', 'export const f = (x) => §', 'x instanceof Function', 'new Function(x)'],
  ['a constructor', 'export const f = (x) => x.constructor§', '.name', '(x)'],
  ['a constructor by its key', "export const f = (x) => §'constructor')", '(x === ', 'Reflect.get(x, '],
  ['a constructor in a pattern', 'export const f = ({ §: c }) => c()', 'make', 'constructor'],
  ['its own class', 'export class f { § m() { return new this.constructor() } }', '', 'static'],
  ['require', 'export const f = (x) => require(§).join(x)', "'path'", 'x'],
  ['a dynamic import', 'export const f = (x) => §(x)', 'Number', 'import'],
  ['import.meta', 'export const f = () => import.meta.§', 'url', 'glob()'],
  ['arguments', { 'm.cjs': 'exports.f = § { return arguments[1] }' }, 'function ()', '() =>'],
  ['a method', `${FS} export class f { a() {} b() { § } }`, 'this.a()', RM],
  ['a base', `${FS} class Ok {} class Rm { m() { ${RM} } } export class f extends § {}`, 'Ok', 'Rm'],
  ['a decorator', `${FS} const d = (c) => c; § class C { m() { ${RM} } } export const f = 1`, '', '@d'],
  ['a static member', `${FS} class C { § x = ${RM} } export const f = 1`, '', 'static'],
  ['a table', `${FS} const table = { a: () => § }; export const f = (k) => table[k]()`, '1', RM],
  ['a writer', `${FS} let g = Math.abs, h; export function set() { § = fs.rm } export const f = () => g()`, 'h', 'g'],
  ['an adder', `${FS} const g = [], h = []; export const add = () => §.push(fs.rm); export const f = g`, 'h', 'g'],
  ['a cycle', `${FS} const g = () => f() + §; export const f = () => g()`, '1', RM],
  ['a statement on loading', `${FS} const g = () => ${RM}; §; export const f = 1`, 'Object.freeze({})', 'g()'],
  ['a stored function', `${FS} export const g = { a: [fs.rmSync§] }; export const f = 1`, '', "('x')"],
  ['a getter on loading', `${FS} const o = { get a() { ${RM} } }; const v = o§; export const f = 1`, '', '.a'],
  ['a patched built-in', `${FS} Math.abs = §; export const f = Math.abs`, '() => 1', 'fs.rmSync'],
  ['promisify', `${FS} import util from 'util'; const g = util.§(fs.rm); export const f = 1`, 'promisify', 'format'],
  ['a connection', "import net from 'net'; const db = net.connect(1); export const f = () => §", '1', 'db.write()'],
  ['a write on loading', "import net from 'net'; const db = net.connect(1); §; export const f = 1", '', 'db.write()'],
  ['an import', { 'm.ts': "import { § as g } from './a.js'; export const f = () => g()", 'a.ts': LIBRARY }, 'ok', 'rm'],
  ['a namespace', { 'm.ts': "import * as a from './a'; export const f = (k) => a§", 'a.ts': LIBRARY }, '.ok', '[k]'],
  ['a re-export', { 'm.ts': "export { § as f } from './a'", 'a/index.ts': LIBRARY }, 'ok', 'rm'],
  [
    'a star',
    {
      'm.ts': "import { § as f } from './b'; export { f }",
      'b.ts': "export * from './a'; export * from './m'",
      'a.ts': LIBRARY,
    },
    'ok',
    'rm',
  ],
  [
    'a default export',
    { 'm.ts': "export { default as f } from './a'", 'a.ts': `${LIBRARY} export default §` },
    'ok',
    'rm',
  ],
  ['what an import loads', { 'm.ts': "import './a'; export const f = 1", 'a.ts': `${LIBRARY} §()` }, 'ok', 'rm'],
  [
    'each spelling of a file',
    { 'm.ts': "export { f } from './a'", 'a.ts': 'export let f', 'a.js': 'export let f = §' },
    '1',
    'fetch',
  ],
  ['JSON', { 'm.ts': "import f from './a.§'; export { f }", 'a.json': '1', 'a.wasm': '' }, 'json', 'wasm'],
  ['a file that does not parse', { 'm.ts': "import './a'; export const f = 1", 'a.ts': '(1§' }, ')', ''],
  [
    'an alias',
    {
      'm.ts': "export { § as f } from '@/a'",
      'src/a.ts': LIBRARY,
      'tsconfig.json': '{"compilerOptions":{"paths":{"@/*":["src/*"]}}}',
    },
    'ok',
    'rm',
  ],
  [
    'what a set-up file hands over',
    {
      'm.ts': 'let db, other; export const use = (x) => (db = x); export const f = () => §.write()',
      'vitest.setup.ts': `${FS} import { use } from './m'; beforeAll(() => use(fs))`,
    },
    'other',
    'db',
  ],
  ['module.exports', { 'm.cjs': `${COMMON} module.exports = { f: §, rm }` }, 'ok', 'rm'],
  ['exports', { 'm.cjs': `${COMMON} exports.ok = ok; exports.rm = rm; exports.f = () => exports.§()` }, 'ok', 'rm'],
  ['this in an export', { 'm.cjs': `${COMMON} module.exports = { rm, f() { § } }` }, 'ok()', 'this.rm()'],
  [
    'CommonJS through its default',
    {
      'm.ts': "import a from './a.cjs'; export const f = () => a.§()",
      'a.cjs': `${COMMON} module.exports = { ok, rm }`,
    },
    'ok',
    'rm',
  ],
];

test.for(CASES)('%s', async ([, files, pure, impure]) => {
  const from = typeof files === 'object' && 'm.cjs' in files ? './m.cjs' : './m';
  const call = { imports: [{ from, name: 'f', local: 'f' }] };
  const [silent, firing] = [filesOf(files, pure, 'm.ts'), filesOf(files, impure, 'm.ts')];
  expect([await proves(silent, [call]), await proves(firing, [call])]).toEqual([[true], [false]]);
});

test('the text of a call counts too', async () => {
  const imports = [{ from: './a', name: '*', local: 'a' }];
  const calls = [
    { setup: ['const x = new Map()'], expression: 'await a.ok(x)' },
    { expression: '{ x: a.ok(() => 1) }' },
    { setup: ['a.rm()'], expression: 'a.ok(1)' },
    { expression: 'a.ok(() => process.exit())' },
    { expression: 'a.missing()' },
    { expression: 'a.ok(' },
  ];
  const answers = await proves(
    folder({ 'a.ts': LIBRARY }),
    calls.map((call) => ({ ...call, imports })),
  );
  expect(answers).toEqual([true, true, false, false, false, false]);
});

test('the branch for running as a program counts only if a mutant could turn it on', async () => {
  const text = `${COMMON} exports.f = ok; if (require.main === module) rm();`;
  const call = { imports: [{ from: './m.cjs', name: 'f', local: 'f' }] };
  const withMutant = (code: string): Promise<boolean[]> =>
    proves(folder({ 'm.cjs': text }), [call], { mutants: [{ file: 'm.cjs', span: spanOf(text, code) }] });
  expect([await withMutant('return x'), await withMutant('require.main === module')]).toEqual([[true], [false]]);
});

test("a workspace's package is followed", async () => {
  const dir = folder({ 'lib/package.json': { main: 'a.js' }, 'lib/a.js': LIBRARY, 'node_modules/.keep': '' });
  symlinkSync('../lib', join(dir.path, 'node_modules/lib'));
  const calls = ['ok', 'rm'].map((name) => ({ imports: [{ from: 'lib', name, local: 'f' }] }));
  expect(await proves(dir, calls)).toEqual([true, false]);
});
