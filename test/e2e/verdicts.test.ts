/** Further ways in which a warm runner could give a wrong verdict, beside those of the traps. */

import { expect, test } from 'vitest';
import { ONLY_ARITHMETIC, project, verdictOn } from './project.ts';

const IMPORTS = "import { expect, test, vi } from 'vitest';\n";

test('an edit that leaves an import unused is judged without what that import did', async () => {
  const mutants = await project({
    'src/locale.ts': "globalThis.greeting = 'hello';\nexport const name = 'en';\n",
    'src/greet.ts': `import { name } from './locale.ts';
      export const greet = () => globalThis.greeting;
      export function describe() {
        return name;
      }`,
    'test/greet.test.ts': `${IMPORTS}import { greet } from '../src/greet.ts';\ntest('greets', () => expect(greet()).toBe('hello'));`,
  }).check('src/greet.ts');
  expect(verdictOn(mutants, 'undefined')).toBe('Killed by vitest');
});

test('a long loop that does end is no timeout, and one that cannot is', async () => {
  const mutants = await project({
    'src/loops.js': `export function settle(size, share) {
        let state = 0;
        let turns = 0;
        const limit = size / share;
        while (state < 1) if (++turns >= limit) state = 1;
        return state;
      }
      export function root(node) {
        while (node.parent) {
          node = node.parent;
        }
        return node;
      }`,
    'test/loops.test.js': `${IMPORTS}import { root, settle } from '../src/loops.js';
      test('settles', () => expect(settle(20_000, 20_000)).toBe(1), 60_000);
      test('climbs', () => expect(root({ parent: { top: true } }).top).toBe(true));`,
  }).check('src/loops.js:4', 'src/loops.js:9');
  expect([verdictOn(mutants, 'size * share'), verdictOn(mutants, '{}')]).toEqual([
    'Survived by vitest',
    'Timeout by vitest',
  ]);
});

test('a mutant that eats memory is stopped', async () => {
  const mutants = await project({
    'src/fill.js': `export function fill(size, step) {
        const blocks = [];
        for (let left = size; ; left -= step) {
          if (left === 0) return blocks.length;
          blocks.push(Buffer.alloc(1 << 24, 1));
        }
      }`,
    'test/fill.test.js': `${IMPORTS}import { fill } from '../src/fill.js';\ntest('fills', () => expect(fill(2, 1)).toBe(2));`,
  })
    .only('AssignmentOperator')
    .check('src/fill.js:3');
  expect(verdictOn(mutants, 'left += step')).toBe('Timeout by vitest');
});

test('a test that reads the source as text sees the edit', async () => {
  const mutants = await project({
    'src/math.js': 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n',
    'test/text.test.js': `${IMPORTS}import { readFileSync } from 'node:fs';
      test('has a sum', () => expect(readFileSync('src/math.js', 'utf8')).toContain('=> a + b;'));`,
  }).check('src');
  expect(verdictOn(mutants, 'a - b')).toBe('Killed by vitest');
  expect(verdictOn(mutants, 'a / b')).toBe('NoCoverage by vitest');
});

test('files that one run writes or deletes are unseen by the runs beside and after it', async () => {
  const sums = Array.from({ length: 20 }, (_, n) => `export const sum${n} = (a, b) => a + b;`).join('\n');
  const mutants = await project({
    'data/seed.txt': 'seed',
    'src/sums.js': sums,
    'src/store.js': `import { appendFileSync, rmSync } from 'node:fs';
      export const log = (a, b) => appendFileSync('log.txt', String(a * b));
      export function tidy(isDue) {
        if (isDue) rmSync('data/seed.txt');
      }`,
    'test/log.test.js': `${IMPORTS}import { readFileSync } from 'node:fs';
      import { log } from '../src/store.js';
      test('logs', () => { log(2, 1); expect(readFileSync('log.txt', 'utf8')).toBe('2'); });`,
    'test/sums.test.js': `${IMPORTS}import { readFileSync } from 'node:fs';
      import { tidy } from '../src/store.js';
      import * as sums from '../src/sums.js';
      test('sums', () => {
        tidy(false);
        for (const sum of Object.values(sums)) sum(1, 2);
        expect(readFileSync('data/seed.txt', 'utf8')).toBe('seed');
      });`,
  }).check('src', '--workers', '2');
  expect([verdictOn(mutants, 'true'), verdictOn(mutants, 'a / b')]).toEqual(['Killed by vitest', 'Survived by vitest']);
  const statuses = mutants.filter(({ file }) => file === 'src/sums.js').map(({ status }) => status);
  expect(statuses).toEqual(Array(40).fill('Survived'));
});

test('a test that fails by chance kills nothing', async () => {
  const made = project({
    'src/math.js': 'export const scale = (a, b) => a * b;\n',
    'test/math.test.js': `${IMPORTS}import { appendFileSync, readFileSync } from 'node:fs';
      import { scale } from '../src/math.js';
      test('fails on its second run', () => {
        scale(2, 3);
        appendFileSync(process.env.TALLY, '.');
        expect(readFileSync(process.env.TALLY, 'utf8')).not.toBe('..');
      });`,
  });
  made.env.TALLY = `${made.home.path}/tally`;
  made.folder.write({ 'testbite.config.json': { ...ONLY_ARITHMETIC, sandbox: { allow: [made.home.path] } } });
  expect(verdictOn(await made.check('src'), 'a / b')).toMatch(/^Survived/);
});

test('a removed await is noticed when a module is loaded late', async () => {
  const mutants = await project({
    'src/heavy.js': 'export const value = 1;\n',
    'src/lazy.js': `export const state = {};
      const load = async () => void (state.heavy = await import('./heavy.js'));
      export async function start() {
        await load();
      }`,
    'test/eager.test.js': `${IMPORTS}import '../src/heavy.js';\nimport '../src/lazy.js';\ntest('loads', () => {});`,
    'test/lazy.test.js': `${IMPORTS}import { start, state } from '../src/lazy.js';
      test('starts', async () => {
        await start();
        for (let turn = 0; turn < 500; turn++) await null;
        expect(state.heavy).toBeDefined();
      });`,
  }).check('src/lazy.js:4');
  expect(verdictOn(mutants, 'load()')).toBe('Killed by vitest');
});
