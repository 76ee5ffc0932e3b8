/** `claims` with real runners: each level where it fires, beside a twin where it does not. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Claim } from '../../src/core/claims.ts';
import { type Ended, project, pythonProject, ROOT } from './project.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;

/** The names at each level. */
function levelsIn({ stdout, stderr }: Ended): Record<string, string> {
  if (stdout === '') throw new Error(stderr);
  const levels: Record<string, string> = {};
  for (const { name, level, named } of (JSON.parse(stdout) as { claims: Claim[] }).claims) {
    levels[String(level)] = `${levels[String(level)] ?? ''} ${name}${named ? '' : '?'}`.trim();
  }
  return levels;
}

test('TypeScript', async () => {
  const shop = project({
    'package.json': { name: 'shop', type: 'module', exports: './dist/index.js', scripts: { test: 'vitest run' } },
    'testbite.config.json': { ignore: { operators: ['BlockStatement'] } },
    'README.md': 'Call `imported()`.',
    'src/index.ts': lines(
      '// testbite disable all',
      'export function checked(n: number) { return n + 1; }',
      'export function called(n: number) { return n + 1; }',
      'export function imported(n: number) { return n + 1; }',
      'export function indirect(n: number) { return n + 1; }',
      'export const checkedArrow = (n: number) => ({ n: indirect(n) });',
      'export const calledArrow = async (n: number) => n + 1;',
      'export const idleArrow = (n: number) => n + 1;',
      'export function* checkedSteps() { yield 1; }',
      'export function* calledSteps() { yield 1; }',
      'export function logs() { console.info(""); }',
      'export function action() {',
      "  'use server';",
      '  return 1;',
      '}',
      'export function atImport() { return 1; }',
      'export const ONE = atImport();',
      'class Base { items: number[] = []; }',
      'export class Checked extends Base { n = 0; constructor(n: number) { super(); this.n = n; } }',
      'export class Called extends Base { n = 0; constructor(n: number) { super(); this.n = n; } }',
      'export class Idle extends Base { n = 0; constructor(n: number) { super(); this.n = n; } }',
    ),
    'test/shop.test.ts': lines(
      "import { expect, test } from 'vitest';",
      "import { imported } from '../src/index.ts';",
      "import * as shop from '../src/index.ts';",
      "test('checks', () => {",
      '  expect([shop.checked(1), shop.checkedArrow(1).n, new shop.Checked(2).n]).toEqual([2, 2, 2]);',
      '  expect([...shop.checkedSteps()]).toEqual([1]);',
      '  expect(imported).toBeDefined();',
      '});',
      "test('calls', async () => {",
      '  shop.called(1); shop.logs(); [...shop.calledSteps()];',
      '  await shop.calledArrow(1).then(() => new shop.Called(2).items.length);',
      '});',
    ),
  });
  const ended = await shop.run('claims', '--all', '--format', 'json', '--fail-on-claims', '--workers', '1');
  expect(levelsIn(ended)).toEqual({
    proven: 'checked indirect? checkedArrow checkedSteps Checked.constructor',
    unnoticed: 'called calledArrow calledSteps logs atImport? Called.constructor',
    untested: 'imported idleArrow? action? Idle.constructor?',
  });
  expect(ended.code).toBe(1);
  expect(existsSync(join(shop.path, '.testbite/local/last-report.json'))).toBe(false);

  const named = await shop.run('claims', 'src/index.ts:4', '--static', '--format', 'json', '--test-command', 'false');
  expect(JSON.parse(named.stdout)).toMatchObject({
    claims: [{ file: 'src/index.ts', line: 4, name: 'imported', level: null, named: true, advertised: true }],
    testbite: { formatVersion: 1, static: true },
  });
});

test('a strict TypeScript build accepts what is emptied', async () => {
  const strict = { strict: true, noUnusedLocals: true, noUnusedParameters: true, allowUnreachableCode: false };
  const built = project({
    'package.json': { type: 'module', main: 'out/a.js' },
    'tsconfig.json': { compilerOptions: { ...strict, outDir: 'out', rootDir: 'src', types: [], lib: ['es5'] } },
    'src/a.ts': lines(
      '',
      'const one = (): number => 1;',
      'export function checked(n: number): number { return n + one(); }',
      'export const called = (n: number): number => n + 1;',
      'export class Called { n: number; constructor(n: number) { this.n = n; } }',
    ),
    'run.js': "import * as a from './out/a.js'; a.called(1); new a.Called(1); if (a.checked(1) !== 2) process.exit(1);",
  });
  const command = `node ${JSON.stringify(join(ROOT, 'node_modules/typescript/bin/tsc'))} && node run.js`;
  expect(levelsIn(await built.run('claims', '--all', '--format', 'json', '--test-command', command))).toEqual({
    proven: 'checked?',
    unnoticed: 'called? Called.constructor?',
  });
});

test('Python', async (context) => {
  const shop = pythonProject(context, {
    'shop.py': lines(
      'import contextlib',
      'def checked(n):  # pragma: no mutate',
      '    return indirect(n)',
      'def indirect(n): return n + 1',
      'def called(n): return n + 1',
      'def imported(n): return n + 1',
      'def checked_steps():',
      '    """Counts, 😀."""',
      '    try:',
      '        yield 1',
      '    finally:',
      '        pass',
      'def called_steps():',
      '    yield 1',
      '    yield 2',
      'def idle_steps(): yield 1',
      '@contextlib.contextmanager',
      'def entered():',
      '    yield 1',
      'checked_lambda = lambda n: n + 1',
      'idle_lambda = lambda n: n + 1',
      'class Cart:',
      '    def __init__(self): self.n = 1',
      '    @property',
      '    def total(self): return self.n',
      '    async def save(self): return 1',
    ),
    'test_shop.py': lines(
      'import asyncio, shop',
      'from shop import imported',
      'def test_checks():',
      '    assert [shop.checked(1), shop.checked_lambda(1), *shop.checked_steps(), shop.Cart().total] == [2, 2, 1, 1]',
      'def test_calls():',
      '    with shop.entered():',
      '        shop.called(1), list(shop.called_steps()), asyncio.run(shop.Cart().save())',
    ),
  });
  expect(levelsIn(await shop.run('claims', '--all', '--format', 'json', '--workers', '1'))).toEqual({
    proven: 'checked indirect? checked_steps checked_lambda Cart.__init__ Cart.total',
    unnoticed: 'called called_steps entered Cart.save',
    untested: 'imported idle_steps? idle_lambda?',
  });
  const gated = await shop.run('claims', 'shop.py:2-4', '--fail-on-claims', '--workers', '1');
  expect([gated.code, gated.stdout]).toEqual([0, expect.stringContaining('Gate passed')]);
});
