/** `resume` through the real command: after the agent's answers, a model's failure and a kill. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { OpenRequest } from '../../src/models/model.ts';
import { chat, error, serve } from '../models/wire.ts';
import { type Project, project } from './project.ts';

const HEAD = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as shop from '../src/shop.js';\n`;
const HARDEN = ['harden', 'src', '--mode', 'example', '--rounds', '1', '--no-sandbox', '--format', 'json'];
const ANSWER = `${HEAD}test('answers in words', () => assert.equal(shop.yes(), 'yes'));\n`;

function shop(): Project {
  return project({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'src/shop.js': `export function yes() {\n  return 'yes';\n}\nexport function no() {\n  return 'no';\n}\n`,
    'test/shop.test.js': `${HEAD}test('loads', () => assert.ok(shop));\n`,
  });
}

test("lists what is open, then finishes the job with the agent's answers", async () => {
  const subject = shop();
  const first = await subject.run(...HARDEN, '--write');
  const { requests } = JSON.parse(first.stdout) as { requests: OpenRequest[] };
  expect([first.code, requests.length]).toEqual([4, 2]);
  const [yes, no] = ['yes', 'no'].map((name) => requests.find(({ testFile }) => testFile!.includes(name))!);

  subject.folder.write({ [yes!.answerFile]: ANSWER });
  expect((await subject.run('harden', '--model', 'mistyped')).code).toBe(2);
  const listed = await subject.run('resume');
  expect([listed.code, JSON.parse(listed.stdout), listed.stderr]).toEqual([4, { requests: [no] }, '']);

  subject.folder.write({ [no!.answerFile]: '' });
  const done = await subject.run('resume', '--format', 'text', '--output', 'report.json');
  expect([done.code, done.stdout]).toEqual([0, expect.stringContaining('agent: 2 stored answers')]);
  expect(readFileSync(join(subject.path, 'report.json'), 'utf8')).toContain('"outcome": "delivered"');
  expect(existsSync(join(subject.path, yes!.testFile!))).toBe(true);
  expect(await subject.run('resume')).toMatchObject({ code: 2, stderr: expect.stringContaining('no job') });
});

test('asks only for what is missing after a kill, and after the model failed', async () => {
  const subject = shop();
  const { url, heard } = await serve(chat('Nothing to test.'), 'silence', error(401), chat('Nothing to test.'));
  const { child, ended } = subject.start(...HARDEN, '--repairs', '0', '--model-url', url);
  await vi.waitFor(() => expect([heard.length, answersOf(subject).length]).toEqual([2, 1]), 120_000);
  child.kill('SIGKILL');
  await ended;

  const failed = await subject.run('resume');
  expect([failed.code, JSON.parse(failed.stdout).model.failure.cause]).toEqual([3, expect.stringContaining('401')]);
  const done = await subject.run('resume');
  expect([done.code, JSON.parse(done.stdout).model]).toMatchObject([0, { asked: 1, recalled: 1 }]);
  expect(heard).toHaveLength(4);
});

function answersOf({ path }: Project): string[] {
  const names = readdirSync(join(path, '.testbite/local/answers'), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.txt'));
}
