/** `testbite mcp`, driven by the official client. */

import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Session, STORIES, tell } from '../mcp/story.ts';
import { type Project, project, pythonProject, ROOT, useSandbox } from './project.ts';

function serve({ node, path, env }: Project, options?: Parameters<typeof Session.open>[1]): Promise<Session> {
  const args = [join(ROOT, 'dist/cli/main.js'), 'mcp'];
  return Session.open({ command: node, args, cwd: path, env: { ...env, NODE_DEBUG: 'testbite' } }, options);
}

test('leads from a weak test to no survivor, stays warm, and is never stale', async () => {
  const story = STORIES.javascript;
  const app = project({ ...story.files, 'testbite.config.json': { workers: 1 } });
  const session = await serve(app);
  const scope = { paths: [story.source] };
  const survivors = async (): Promise<number> => (await session.call('check_tests', scope)).survivors.length;
  const starts = (): number => session.log.split('the workers start anew').length - 1;

  expect(await session.once('check_tests', { ...scope, max_time: 0.001 })).toMatchObject({ partial: true });
  const progress: number[] = [];
  const [first, second] = await Promise.all([
    session.call('check_tests', scope, (note) => progress.push(note.progress)),
    session.call('check_tests', scope),
  ]);
  expect(second).toEqual(first);
  expect(progress.length).toBeGreaterThan(0);
  expect(progress).toEqual([...new Set(progress)].toSorted((a, b) => a - b));
  await tell(session, app.path, story);
  app.folder.write(story.files);
  expect(await survivors()).toBe(first.survivors.length);
  expect(starts()).toBe(1);

  app.folder.write({ 'limit.test.js': story.better.text });
  expect(await survivors()).toBe(0);
  expect(starts()).toBe(2);

  await session.client.close();
  await expect
    .poll(() => readdirSync(app.tmp.path).filter((name) => /^bite-\w{6}$/.test(name)), { timeout: 20_000 })
    .toEqual([]);
});

test('pins a witness only once it is confirmed, and shares a hunt with the command line', async (context) => {
  const source = 'def is_adult(age: int) -> bool:\n    """True from the age of 18 on."""\n    return age > 18\n';
  const only = ['ConditionalExpression', 'BlockStatement', 'ReturnValue', 'NumberLiteral'];
  const app = pythonProject(context, {
    ...STORIES.python.files,
    'age.py': source,
    'testbite.config.json': JSON.stringify({ workers: 1, ignore: { operators: only } }),
  });
  useSandbox(context, app, 'with bubblewrap');
  const session = await serve(app, { versionNegotiation: { mode: { pin: '2026-07-28' } } });

  const before = app.fingerprint();
  const { tests, next } = await session.call('harden', { paths: ['age.py'] });
  expect(tests.map(({ asserts }) => asserts)).toEqual(['`is_adult(18)` gives `False`.']);
  expect(next).toContain('may be the bug');
  await expect(session.call('accept_tests', { confirmed: ['all'] })).rejects.toThrow('Name each test by its id');
  expect(app.fingerprint()).toEqual(before);

  const { requests } = await session.call('hunt', { paths: [join(app.path, 'age.py')], modes: ['spec'] });
  expect(requests).toMatchObject([{ blackBox: true }]);
  const { id, promptFile, answerFile } = requests[0]!;
  expect(await app.run('resume')).toMatchObject({ code: 4, stdout: expect.stringContaining(id) });
  const fetched = await session.call('get_requests', { id });
  expect(fetched.prompt).toBe(readFileSync(promptFile, 'utf8'));
  expect(fetched.next).toContain('fresh context');

  const text = 'from age import is_adult\n\n\n# testbite: requirement R1\ndef test_limit():\n    assert is_adult(18)\n';
  const stray = { id: '0'.repeat(16), text };
  await expect(session.call('answer_requests', { answers: [{ id, text }, stray] })).rejects.toThrow('No open request');
  expect(existsSync(answerFile)).toBe(false);
  const file = join(app.path, '.testbite/local/answer.txt');
  writeFileSync(file, text);
  const hunted = await session.call('answer_requests', { answers: [{ id, file }] });
  expect(hunted).toMatchObject({ requests: [], findings: [{ name: 'test_limit', source: 'age.py:2' }] });

  const accepted = await session.call('accept_tests', { confirmed: [tests[0]!.id] });
  expect(accepted.tests).toMatchObject([{ outcome: 'written' }]);
  expect(readFileSync(join(app.path, tests[0]!.file), 'utf8')).toContain('is_adult(18)');
});

test('prints only JSON-RPC, sets every annotation, and ends on a signal', async () => {
  const { child, ended } = project({}).start('mcp');
  const clientInfo = { name: 'old', version: '1' };
  const send = async (id: number, method: string, params?: object): Promise<void> => {
    child.stdin!.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    await once(child.stdout!, 'data');
  };
  await send(1, 'initialize', { protocolVersion: '2024-11-05', capabilities: {}, clientInfo });
  await send(2, 'tools/list');
  child.kill('SIGTERM');
  const { code, stdout } = await ended;
  const [greeting, list, ...rest] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).result);
  expect([code, greeting.protocolVersion, rest]).toEqual([143, '2024-11-05', []]);
  expect(list.tools).toHaveLength(8);
  for (const { annotations, description, inputSchema, outputSchema } of list.tools) {
    expect(Object.keys(annotations).toSorted()).toEqual([
      'destructiveHint',
      'idempotentHint',
      'openWorldHint',
      'readOnlyHint',
    ]);
    expect(description.length).toBeLessThan(2000);
    expect(outputSchema.required).toContain('next');
    expect(inputSchema.additionalProperties).toBe(false);
    expect(Object.keys(inputSchema.properties).join()).not.toMatch(/command|start|bin|model|url|sandbox|remote|write/);
  }
});
