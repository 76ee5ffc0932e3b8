/** The mode `http`, against a real server with two users and one hole. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import { folder } from '../project/folder.ts';
import { freePort } from './leftovers.ts';
import { Project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const SECRETS = { alice: 'wonder-4-land', bob: 'builder-77-x', session: 'handed0ut' };

const SERVER = `
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
const users = { 'wonder-4-land': 'alice', 'builder-77-x': 'bob' };
const notes = [];
createServer((request, response) => {
  const { method, url, headers } = request;
  const send = (status, body, more) => response.writeHead(status, more).end(JSON.stringify(body));
  const token = headers.authorization?.slice(7);
  const user = users[token] ?? headers.cookie?.split('-')[1];
  if (url === '/doc') return response.end(readFileSync('api.yaml'));
  if (url === '/api/busy') return send(429, {});
  if (!user) return send(401, {});
  if (url === '/api/login') return send(200, {}, { 'set-cookie': 'sid=handed0ut-' + user });
  if (method === 'POST') return send(201, { id: notes.push({ user, token }) });
  const note = notes[url.split('/')[3] - 1];
  send(note && (method === 'GET' || note.user === user) ? 200 : 404, note);
}).listen(process.argv[2], '127.0.0.1');
`;

const DOCUMENT = `openapi: 3.0.3
info: { description: 'To try it, use the token wonder-4-land.' }
servers: [{ url: /api }]
paths:
  /login: { post: {} }
  /notes: { post: {} }
  /notes/{id}:
    get:
      description: Only its owner may read a note.
`;

const ANSWER = `
import assert from 'node:assert/strict';
import { test } from 'node:test';

const as = (name) => ({ authorization: 'Bearer ' + process.env['TESTBITE_' + name + '_TOKEN'] });
const send = (method, path, headers) => fetch(process.env.TESTBITE_URL + path, { method, headers, redirect: 'manual' });

// testbite: requirement R2, layer L9, direction D8
// Another user cannot read a note.
test('a note is private', async () => {
  const { id } = await (await send('POST', '/api/notes', as('ALICE'))).json();
  const cookie = (await send('POST', '/api/login', as('BOB'))).headers.get('set-cookie');
  try {
    const answer = await send('GET', '/api/notes/' + id, { cookie });
    assert.equal(answer.status, 404, cookie + (await answer.text()));
  } finally {
    await send('DELETE', '/api/notes/' + id, as('ALICE'));
  }
});

// testbite: requirement R2, layer L9, direction D8
// Nobody is refused.
test('nobody reads no note', async () => {
  assert.equal((await send('GET', '/api/notes/1')).status, 401);
});

// testbite: requirement R2, layer L1, direction D1
// It answers.
test('meets a rate limit', async () => {
  assert.equal((await send('GET', '/api/busy')).status, 200);
});

// testbite: requirement R2, layer L1, direction D1
// It has a slip of its own.
test('slips', async () => {
  await send('GET', '/api/notes/9', as('BOB'));
  assert.ok(JSON.parse(process.env.TESTBITE_BOB_TOKEN + ' is long enough to be cut in the message'));
});
`;

test("finds that one user reads another's note, and lets no credential out", async (context) => {
  const identities = { alice: { token: SECRETS.alice }, bob: { token: { env: 'BOB' } } };
  const files = {
    'server.mjs': SERVER,
    'api.yaml': DOCUMENT,
    'testbite.config.json': { app: { identities, openapi: '/doc' } },
  };
  const app = new Project(folder({ 'package.json': { name: 'notes' }, ...files }));
  useSandbox(context, app, 'with bubblewrap');
  app.env.BOB = SECRETS.bob;
  const port = await freePort();
  const model = scriptedModel([['Find bugs in', ANSWER]]);
  const flags = ['--start', `node server.mjs ${port}`, '--url', `http://127.0.0.1:${port}`, '--repairs', '1'];
  const run = await app.run(
    'hunt',
    '--mode',
    'http',
    ...flags,
    ...model.flags,
    '--gate-confidence',
    '0.9',
    '--format',
    'json',
  );

  expect(run.code, run.stderr).toBe(1);
  const report = JSON.parse(run.stdout) as { findings: Finding[]; candidates: { name: string; outcome: string }[] };
  expect(Object.fromEntries(report.candidates.map(({ name, outcome }) => [name, outcome]))).toEqual({
    'a note is private': 'finding',
    'nobody reads no note': 'unproven',
    'meets a rate limit': 'broken',
    slips: 'broken',
  });
  expect(report.findings).toMatchObject([
    {
      requirement: { text: 'Only its owner may read a note.' },
      scene: {
        before: ['POST /api/notes as alice → 201', 'POST /api/login as bob → 200'],
        request: 'GET /api/notes/1\ncookie: sid=<session>',
        response: '200 OK\n\n{"user":"alice","token":"$TESTBITE_ALICE_TOKEN"}',
        curl: 'curl -i "$TESTBITE_URL/api/notes/1" -H "cookie: sid=$BOB_SESSION"',
      },
    },
  ]);

  const review = await app.run('review', '--format', 'json');
  expect(review.stdout, review.stderr).toContain('nobody reads no note');

  const asked = model.asked();
  expect(asked.map(({ kind }) => kind)).toEqual(['test', 'repair']);
  expect(asked[0]!.prompt).toContain('TESTBITE_BOB_TOKEN');
  expect(JSON.stringify(asked)).not.toContain(`:${port}`);
  const stored = readdirSync(join(app.path, '.testbite'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  expect(stored.join()).toContain('a note is private');
  for (const text of [run.stdout, run.stderr, review.stdout, JSON.stringify(asked), ...stored])
    expect(Object.values(SECRETS).filter((secret) => text.includes(secret.slice(0, 9)))).toEqual([]);
});
