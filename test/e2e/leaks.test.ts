/** State that would outlive a run in a warm process, and so hide the next mutant or kill it falsely. */

import { expect, test } from 'vitest';
import { project, undetected, verdictOn } from './project.ts';

/** State may also pass from one worker to another. */
const leaky: typeof project = (...given) => project(...given).withDefaultWorkers();

const IMPORTS = "import { beforeAll, beforeEach, describe, expect, inject, test, vi } from 'vitest';\n";

test("Node's own state hides no mutant", async () => {
  const mutants = await leaky({
    'src/setup.js': `import { subscribe } from 'node:diagnostics_channel';
      import { EventEmitter } from 'node:events';
      export function start(name, listener) {
        performance.mark(name);
        process.stdout.on(name, listener);
        process.stdin.on(name, listener);
      }
      export function widen(most) { EventEmitter.defaultMaxListeners = most; }
      export function listen(name, listener) { subscribe(name, listener); }`,
    'test/start.test.js': `${IMPORTS}import { EventEmitter } from 'node:events';
      import { start, widen } from '../src/setup.js';
      test('starts', () => {
        start('boot', () => {});
        widen(77);
        performance.measure('took', 'boot');
        process.emit('beforeExit', 0);
        expect([process.stdout, process.stdin].map((stream) => stream.listenerCount('boot') > 0)).toEqual([true, true]);
        expect(EventEmitter.defaultMaxListeners).toBe(77);
      });`,
    'test/listen.test.js': `${IMPORTS}import { hasSubscribers } from 'node:diagnostics_channel';
      import { listen } from '../src/setup.js';
      test('listens', () => { listen('news', () => {}); expect(hasSubscribers('news')).toBe(true); });`,
  }).check('src');
  expect(undetected(mutants)).toEqual([]);
  expect(new Set(mutants.map(({ judgedBy }) => judgedBy))).toEqual(new Set(['vitest']));
});

test('a broadcast channel of an earlier run answers no later one', async () => {
  const mutants = await leaky({
    'src/sync.js': `export function serve(name) {
        const channel = new BroadcastChannel(name);
        channel.unref();
        channel.onmessage = () => channel.postMessage(name);
      }`,
    'test/sync.test.js': `${IMPORTS}import { serve } from '../src/sync.js';
      test('answers', async () => {
        serve('sync');
        const channel = new BroadcastChannel('sync');
        const answer = new Promise((resolve) => (channel.onmessage = resolve));
        channel.postMessage('hello');
        await answer;
        channel.close();
      }, 500);`,
  }).check('src/sync.js:4', '--workers', '1');
  expect(mutants.length).toBeGreaterThan(0);
  expect(undetected(mutants)).toEqual([]);
});

test('what a server of the global set-up remembers hides no mutant', async () => {
  const mutants = await leaky({
    'vitest.config.js': "export default { test: { globalSetup: 'test/server.js' } };",
    'test/server.js': `import { createServer } from 'node:http';
      export default async ({ provide }) => {
        let saved = 'no';
        const server = createServer((request, response) => response.end((saved = request.method === 'PUT' ? 'yes' : saved)));
        await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
        provide('url', 'http://127.0.0.1:' + server.address().port);
        return () => { server.closeAllConnections(); server.close(); };
      };`,
    'src/save.js': 'export async function save(url, options) {\n  await fetch(url, options);\n}',
    'test/save.test.js': `${IMPORTS}import { save } from '../src/save.js';
      test('saves', async () => {
        await save(inject('url'), { method: 'PUT' });
        expect(await (await fetch(inject('url'))).text()).toBe('yes');
      });`,
  })
    .only('CallExpression')
    .check('src/save.js:2');
  expect(verdictOn(mutants, ';')).toBe('Killed by reference');
});

test('a time zone that a thread would not see is not seen', async () => {
  const made = leaky({
    'vitest.config.js': "export default { test: { pool: 'threads', env: { TZ: 'America/New_York' } } };",
    'src/hour.js': 'export const hour = (date, offset) => date.getHours() + offset;',
    'test/hour.test.js': `${IMPORTS}import { hour } from '../src/hour.js';
      const noon = new Date('2020-01-01T12:00:00Z');
      test('is noon', () => expect(hour(noon, noon.getTimezoneOffset() / 60)).toBe(12));`,
  });
  made.env.TZ = 'UTC';
  expect(verdictOn(await made.check('src'), 'date.getHours() - offset')).toBe('Survived by vitest');
});

test('a generated module that hangs is forgotten with its run', async () => {
  const mutants = await leaky({
    'src/generate.js': 'export const generate = (step) => `export let i = 0; while (i < 3) i += ${1 + step};`;',
    'test/generate.test.js': `${IMPORTS}import { writeFileSync } from 'node:fs';
      import { generate } from '../src/generate.js';
      test('runs', async () => {
        const file = process.cwd() + '/out.js';
        writeFileSync(file, generate(2));
        expect((await import(file)).i).toBe(3);
      }, 1000);`,
  }).check('src');
  expect([verdictOn(mutants, '1 - step'), verdictOn(mutants, '2')]).toEqual(['Timeout by vitest', 'Killed by vitest']);
});

test('a file that one test file writes for another is seen by it', async () => {
  const mutants = await leaky({
    'vitest.config.js': 'export default { test: { fileParallelism: false } };',
    'total.txt': '5',
    'src/total.js': 'export const total = (a, b) => a + b;',
    'test/write.test.js': `${IMPORTS}import { writeFileSync } from 'node:fs';
      import { total } from '../src/total.js';
      // Vitest runs the larger file first.
      test('writes', () => writeFileSync('total.txt', String(total(2, 3))));`,
    'test/read.test.js': `${IMPORTS}import fs from 'node:fs';\ntest('reads', () => expect(fs.readFileSync('total.txt', 'utf8')).toBe('5'));`,
  })
    .onlyArithmetic()
    .check('src');
  expect(verdictOn(mutants, 'a - b')).toBe('Killed by reference');
});

test('one test file that fails when warm slows down only what the others miss', async () => {
  const mutants = await leaky({
    'src/math.js': 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;',
    'test/add.test.js': `${IMPORTS}import { add } from '../src/math.js';\ntest('adds', () => expect(add(2, 3)).toBe(5));`,
    'test/picky.test.js': `${IMPORTS}import { scale } from '../src/math.js';
      test('scales', () => { expect(process.argv[1]).toContain('node_modules'); expect(scale(2, 3)).toBe(6); });`,
  })
    .onlyArithmetic()
    .check('src');
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual([
    'Killed by vitest',
    'Killed by reference',
  ]);
});

test('an error that only looks like a refused write is a kill', async () => {
  const mutants = await leaky({
    'src/save.js':
      "export function save(write) { try { write(); } catch (error) { if (error.code !== 'EROFS') throw error; } }",
    'test/save.test.js': `${IMPORTS}import { save } from '../src/save.js';
      test('tolerates', () => save(() => { throw Object.assign(new Error('EROFS: read-only file system'), { code: 'EROFS' }); }));`,
  }).check('src');
  expect(verdictOn(mutants, 'true')).toBe('Killed by vitest');
});
