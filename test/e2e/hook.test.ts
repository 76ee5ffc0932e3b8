/** `testbite hook` as an agent runs it. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { type Ended, ONLY_ARITHMETIC, type Project, project } from './project.ts';

const USERS = 'export const double = (n) => n * 2;\n';
const AGENTS = 'export const isAdult = (age) => age >= 18;\n';
const TESTS =
  "import { expect, test } from 'vitest';\nimport * as a from './a.js';\ntest('old', () => { a.double(1); });\n";

function send(app: Project, fields: object, ...flags: string[]): ReturnType<Project['start']> {
  const started = app.start('hook', ...flags);
  started.child.stdin!.on('error', () => {}).write(JSON.stringify({ session_id: 's', cwd: app.path, ...fields }));
  return started;
}

async function replyTo({ ended }: { ended: Promise<Ended> }): Promise<Record<string, string>> {
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  return JSON.parse(stdout || '{}') as Record<string, string>;
}

test("hands back the agent's survivor and placebo, then the suite that it breaks", async () => {
  const app = project({
    'a.js': USERS,
    'a.test.js': TESTS,
    '.gitignore': 'node_modules',
    'testbite.config.json': ONLY_ARITHMETIC,
  });
  app.folder.git('init');
  expect(await replyTo(send(app, { hook_event_name: 'UserPromptSubmit' }))).toEqual({});

  const tests = `${TESTS}test('adult', () => expect(a.isAdult(30)).toBe(true));\ntest('idle', () => { a.isAdult(3); });\n`;
  app.folder.commit({ 'a.js': USERS + AGENTS, 'a.test.js': tests });
  const first = await replyTo(send(app, { hook_event_name: 'Stop' }));
  expect(Object.keys(first)).toEqual(['decision', 'reason']);
  expect(first.reason).toMatch(
    /a\.test\.js:5 {2}idle[^]*age > 18[^]*witness: .*isAdult\(18\) gives true[^]*Confirm its value/,
  );
  expect(first.reason).not.toMatch(/double|a\.test\.js:3/);

  app.folder.write({ 'a.js': USERS, 'a.test.js': tests.replace("test('idle'", "test.skip('idle'") });
  expect(await replyTo(send(app, { hook_event_name: 'Stop', stop_hook_active: true }))).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/a\.test\.js > adult: .*not a function/),
    systemMessage: expect.stringContaining('skipped test  a.test.js:5'),
  });
});

test('hands back a suite that is broken by a line with nothing to mutate, in a file with none', async () => {
  const app = project({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'lib/a.js': USERS,
    'index.js': "export { double } from './lib/a.js';\n",
    'a.test.js':
      "import { test } from 'node:test';\nimport { double } from './index.js';\ntest('a', () => double(1));\n",
  });
  await replyTo(send(app, { hook_event_name: 'UserPromptSubmit' }));
  app.folder.write({ 'index.js': "export { double as twice } from './lib/a.js';\n" });
  expect((await replyTo(send(app, {}))).reason).toContain('the tests do not pass');

  const other = { session_id: 'other' };
  await replyTo(send(app, { ...other, hook_event_name: 'UserPromptSubmit' }));
  app.folder.write({ 'vitest.config.js': 'export default {};\n' });
  expect((await replyTo(send(app, other))).reason).toContain('the tests do not pass');
});

test('tells the user of a bad flag and of a signal, and exits 0', async () => {
  const app = project({ 'a.js': USERS, 'testbite.config.json': { testCommand: 'sleep 30' } });
  expect(await replyTo(send(app, {}, '--max-time', 'soon'))).toEqual({
    systemMessage: expect.stringContaining('"soon"'),
  });

  app.folder.write({ '.gitignore': 'node_modules' }).git('init');
  const running = send(app, {});
  const state = join(app.path, '.testbite/local/hook');
  await vi.waitUntil(() => existsSync(state) && readdirSync(state).length > 0, { timeout: 30_000 });
  running.child.kill('SIGTERM');
  expect(await replyTo(running)).toEqual({ systemMessage: expect.stringContaining('SIGTERM') });
});
