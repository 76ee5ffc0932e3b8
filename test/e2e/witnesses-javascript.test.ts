import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { expect, test } from 'vitest';
import { LineIndex, type Position } from '../../src/core/source.ts';
import type { ShownWitness } from '../../src/core/witness.ts';
import { type Project, project, type Toolchain, useSandbox } from './project.ts';

interface Survivor {
  /** As `file: original → replacement`. */
  name: string;
  file: string;
  edited: string;
  witness?: ShownWitness;
}

interface Reported {
  status: string;
  replacement: string;
  location: Record<'start' | 'end', Position>;
  witness?: ShownWitness;
}

async function survivorsOf(subject: Project, ...args: string[]): Promise<{ survivors: Survivor[]; notes?: string[] }> {
  const { code, stdout, stderr } = await subject.run('check', '--format', 'json', '--workers', '1', ...args);
  expect(code, stderr).toBe(0);
  const { files, testbite } = JSON.parse(stdout);
  const entries = Object.entries<{ source: string; mutants: Reported[] }>(files);
  const survivors = entries.flatMap(([file, { source, mutants }]) =>
    mutants
      .filter(({ status }) => status === 'Survived')
      .map(({ location, replacement, witness }) => {
        const [start, end] = [location.start, location.end].map((point) => new LineIndex(source).offset(point));
        const edited = source.slice(0, start) + replacement + source.slice(end);
        return { name: `${source.slice(start, end)} → ${replacement}`, file, edited, witness };
      }),
  );
  return { survivors, notes: testbite.notes };
}

function told(survivors: Survivor[], name: string): string | undefined {
  const { witness } = survivors.find((survivor) => survivor.name === name)!;
  return witness && `${witness.call} is ${witness.original}, not ${witness.mutated}`;
}

/** A test that makes the call with the edit on disk and without, and holds each result to what the report says. */
function replayOf({ file, witness }: Survivor, at: number): string {
  const { call, original, mutated } = witness!;
  const last = parseSync('call.ts', call, { sourceType: 'module' }).program.body.at(-1)!.start;
  const check = (path: string, said: string): string => {
    const made = `made(await import('${path}'))`;
    if (said.startsWith('throws '))
      return `expect(await ${made}.then(() => '', thrown)).toBe(${JSON.stringify(said)});`;
    return `expect(await ${made}).toStrictEqual(${said});`;
  };
  return `test(${JSON.stringify(call)}, async () => {
    const made = async ({ ${EXPORTS} }: any) => { ${call.slice(0, last)} return ${call.slice(last)}; };
    ${check(`../${file}`, original)}
    ${check(`./edit-${at}.ts`, mutated)}
    expect(${JSON.stringify(original)}).not.toBe(${JSON.stringify(mutated)});
  });`;
}

const EXPORTS = 'shipping, Cart, Tier, rate, lookUp, evens, clamp, label';

const SHOP = `const FREE_FROM = 100;
export function shipping(total: number): number {
  if (total < 0) throw new RangeError('negative');
  return total >= FREE_FROM ? 0 : 5;
}

export class Cart {
  private prices: number[] = [];
  add(price: number): void {
    if (this.prices.length < 3) this.prices.push(price);
  }
  get total(): number {
    return this.prices.reduce((sum, price) => sum + price, 0);
  }
}

export enum Tier { Basic = 1, Gold = 2 }
export const rate = (tier: Tier, unit: 'day' | 'week'): number => (unit === 'week' ? tier * 7 : tier);

export async function lookUp(id: number): Promise<Map<string, number>> {
  return new Map([['id', id + 1]]);
}

export function* evens(below: number): Generator<number> {
  for (let n = 0; n < below; n += 2) yield n;
}

export const clamp = (n: number, most: number): number => (n > most + 1 ? most : n);
export const label = (n: number): string => String(clamp(n, 9));
`;

const UNSTEADY = `import { writeFileSync } from 'node:fs';
const YEAR = new Date().getFullYear();
const LUCK = Math.random() < 0.5;
let count = 0;
export const age = (born: number) => YEAR - born;
export const toss = (n: number) => LUCK && n;
export const stamp = (n: number) => Math.floor(Date.now() / 1e12) + n;
export const roll = (n: number) => Math.floor(Math.random()) + n;
export const home = (n: number) => (process.env.NOT_SET, n * n);
export const next = (n: number) => count++ + n;
export const save = (n: number) => (writeFileSync('saved', String(n)), n / n);
export const hour = (n: number) => new Date(0).getHours() + n;
export const where = (n: number) => import.meta.url + n;
`;

test('under Vitest, each witness is a plain call that reproduces with the edit on disk', async (context) => {
  const subject = project({
    'vitest.config.ts': `export default { resolve: { alias: { '@': new URL('src', import.meta.url).pathname } } };`,
    'src/shop.ts': SHOP,
    'src/unsteady.ts': UNSTEADY,
    'test/shop.test.ts': `import { beforeEach, expect, test } from 'vitest';
      import { shipping, Cart, Tier, rate, lookUp, evens, label } from '@/shop';
      import * as unsteady from '@/unsteady';
      let cart: Cart;
      beforeEach(() => { cart = new Cart(); });
      test.each([[20, 5], [500, 0]])('ships', (total, fee) => expect(shipping(total)).toBe(fee));
      test('refuses', () => expect(() => shipping(-3)).toThrow());
      test('adds', () => { cart.add(4); cart.add(6); expect(cart.total).toBe(10); });
      test('rates', () => { expect(rate(Tier.Gold, 'day')).toBeGreaterThan(0); rate(Tier.Basic, 'week'); });
      test('looks up', async () => expect(await lookUp(4)).toBeInstanceOf(Map));
      test('counts', () => expect([...evens(3)]).toEqual([0, 2]));
      test('labels', () => expect(label(3)).toBe('3'));
      test('runs', () => {
        unsteady.age(1990); unsteady.toss(3); unsteady.stamp(3); unsteady.roll(3);
        unsteady.home(3); unsteady.next(3); unsteady.save(3); unsteady.where(3); unsteady.hour(3);
      });`,
  });
  useSandbox(context, subject, 'with bubblewrap');
  const { survivors } = await survivorsOf(subject, 'src');

  expect(told(survivors, 'total >= FREE_FROM → total > FREE_FROM')).toBe('shipping(100) is 0, not 5');
  expect(told(survivors, '100 → 101')).toBe('shipping(100) is 0, not 5');
  expect(told(survivors, "'negative' → ''")).toBe('shipping(-1) is throws RangeError: negative, not throws RangeError');
  expect(told(survivors, 'tier * 7 → tier / 7')).toMatch(/^rate\(Tier\.\w+, 'week'\) is \d+, not 0\.\d+$/);
  expect(told(survivors, 'id + 1 → id - 1')).toBe("[...await lookUp(1)] is [['id', 2]], not [['id', 0]]");
  expect(told(survivors, 'n < below → n <= below')).toMatch(/^\[\.\.\.evens\(\d\)\] is /);
  expect(told(survivors, 'this.prices.length < 3 → this.prices.length <= 3')).toMatch(
    /^const cart = new Cart\(\); (cart\.add\(\d\); ){4}cart\.total is \d, not \d$/,
  );
  const inShop = survivors.filter(({ file }) => file === 'src/shop.ts');
  expect(inShop.filter(({ witness }) => !witness).map(({ name }) => name)).toEqual([]);
  const unsteady = survivors.filter(({ file }) => file === 'src/unsteady.ts');
  expect(unsteady.length).toBeGreaterThan(15);
  expect(unsteady.flatMap(({ witness }) => witness ?? [])).toEqual([]);

  subject.folder.write({
    ...Object.fromEntries(inShop.map(({ edited }, at) => [`replay/edit-${at}.ts`, edited])),
    'replay/all.test.ts': `import { expect, test } from 'vitest';
      const thrown = ({ name, message }: Error) => 'throws ' + name + (message && ': ' + message);
      ${inShop.map(replayOf).join('\n')}`,
  });
  const vitest = [join(subject.path, 'node_modules/vitest/vitest.mjs'), 'run', 'replay', '--reporter=json'];
  const replayed = execFileSync(subject.node, vitest, { cwd: subject.path, env: subject.env, encoding: 'utf8' });
  expect(JSON.parse(replayed)).toMatchObject({ numPassedTests: inShop.length, numFailedTests: 0 });
});

const FEE = 'const FROM = 100;\nconst fee = (total) => (total >= FROM ? { cents: 0 } : { cents: 5 });\n';
const CHECKS = 'assert.equal(fee(20).cents, 5); assert.equal(fee(500).cents, 0);';
const COMMON_JS = { 'src/fee.js': `${FEE}module.exports = { fee };` };
const REQUIRES = "const assert = require('node:assert');\nconst { fee } = require('../src/fee');\n";
const IMPORTS = "import assert from 'node:assert';\nimport { fee } from '../src/fee.js';\n";

test.for<[string, Toolchain, object, Record<string, string>]>([
  [
    'Jest',
    'jest-30',
    { scripts: { test: 'jest' } },
    { ...COMMON_JS, 'test/fee.test.js': `${REQUIRES}test('fee', () => { ${CHECKS} });` },
  ],
  [
    'Mocha',
    'mocha-11',
    { scripts: { test: 'mocha' } },
    {
      ...COMMON_JS,
      'test/fee.js': `${REQUIRES}it('fee', () => { ${CHECKS} });`,
      'test/other.js': "it('other', () => {});",
    },
  ],
  [
    'node:test',
    4,
    { type: 'module', scripts: { test: 'node --test' } },
    {
      'src/fee.js': `${FEE}export { fee };`,
      'test/fee.test.js': `${IMPORTS}import test from 'node:test';\ntest('fee', () => { ${CHECKS} });`,
    },
  ],
  ['a plain command', 4, { scripts: { test: 'node test/fee.js' } }, { ...COMMON_JS, 'test/fee.js': REQUIRES + CHECKS }],
])('finds witnesses under %s', async ([, toolchain, manifest, files], context) => {
  const subject = project({ 'package.json': manifest, ...files }, toolchain);
  useSandbox(context, subject, 'with bubblewrap');
  const { survivors } = await survivorsOf(subject, 'src');
  expect(survivors.map(({ name }) => [name, told(survivors, name)])).toEqual([
    ['100 → 101', 'fee(100) is { cents: 0 }, not { cents: 5 }'],
    ['total >= FROM → total > FROM', 'fee(100) is { cents: 0 }, not { cents: 5 }'],
  ]);
});

test('a call that hangs, exits or dies costs no other its witness', async (context) => {
  const subject = project({
    'package.json': { scripts: { test: 'node --test' } },
    'src/fee.js': `const { wait } = require('./wait');\nmodule.exports = (total) => (wait(total), total >= 100);`,
    'src/wait.js': `exports.wait = (total) => {
        if (total === 101) for (;;);
        if (total === 99) process.exit(1);
        if (total === 0) process._kill(process.pid, 9);
        if (total === 1) Promise.reject(new Error('stray'));
      };`,
    'test/fee.test.js': `const assert = require('node:assert'); const fee = require('../src/fee');
      require('node:test')('fee', () => assert(!fee(20) && fee(500)));`,
  });
  useSandbox(context, subject, 'with bubblewrap');
  const { survivors } = await survivorsOf(subject, 'src/fee.js');
  expect(survivors.map(({ name }) => [name, told(survivors, name)])).toEqual([
    ['total >= 100 → total > 100', 'fee(100) is true, not false'],
    ['100 → 101', 'fee(100) is true, not false'],
  ]);
});

test('no witness quotes an ignored file, or rests on a withheld variable or the time zone; the rest are cached', async (context) => {
  const bodies = {
    plain: "require('../rate.js') * Number(n >= 7)",
    secret: "n >= 8 && 'Bearer ' + require('../local.js').token",
    inherited: 'n >= 9 && INHERITED',
    loaded: 'n >= 10 && LOADED',
    zoned: 'n >= 11 && new Date(-1).getHours() >= 12',
  };
  const tops: Record<string, string> = {
    inherited: 'const INHERITED = process.env.INHERITED ?? 5;',
    loaded: 'const LOADED = process.env.LOADED ?? 5;',
  };
  const names = Object.keys(bodies);
  const subject = project({
    'package.json': { scripts: { test: 'node --env-file=.env --test' } },
    '.gitignore': 'local.js\n.env\nnode_modules\n',
    '.env': 'LOADED=1\n',
    'local.js': "exports.token = 'made-up-token';",
    'rate.js': 'module.exports = 5;',
    ...Object.fromEntries(
      Object.entries(bodies).map(([name, body]) => [
        `src/${name}.js`,
        `${tops[name] ?? ''}\nexports.${name} = (n) => ${body};`,
      ]),
    ),
    'a.test.js': `${names.map((name) => `const { ${name} } = require('./src/${name}.js');`).join('\n')}
      require('node:test')('small', () => { ${names.map((name) => `require('assert')(!${name}(1));`).join(' ')} });`,
  });
  execFileSync('git', ['init', '--quiet'], { cwd: subject.path });
  useSandbox(context, subject, 'with bubblewrap');
  subject.env.INHERITED = '1';
  const lines = names.map((name) => `src/${name}.js:2`);
  const boundaries = async (): Promise<(string | undefined)[]> => {
    const { survivors } = await survivorsOf(subject, ...lines);
    return names.map((_, at) => told(survivors, `n >= ${at + 7} → n > ${at + 7}`));
  };
  expect(await boundaries()).toEqual(['plain(7) is 5, not 0', undefined, undefined, undefined, undefined]);

  const again = await subject.run('check', ...lines);
  expect([again.stdout.includes('plain(7) gives 5'), again.stderr.includes('Searching')]).toEqual([true, false]);
  subject.folder.write({ 'rate.js': 'module.exports = 6;' });
  expect((await boundaries())[0]).toBe('plain(7) is 6, not 0');
});
