/** Which request a test failed on, and how it is shown. */

import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { Traffic } from '../../../../src/apps/app.ts';
import { credentialsOf } from '../../../../src/apps/credentials.ts';
import type { Project } from '../../../../src/core/project.ts';
import type { Compared } from '../../../../src/core/run.ts';
import { Reading } from '../../../../src/hunt/outside/http/reading.ts';
import type { Evidence } from '../../../../src/trial/evidence.ts';
import { needProgram } from '../../../e2e/project.ts';

const PASSWORD = `p"a's $(w) &ö`;
const identities = Object.entries({
  ann: { token: 'ann-token-1', password: PASSWORD },
  bob: { token: 'bob-token-2' },
}).map(([name, fields]) => ({
  name,
  fields: Object.entries(fields).map(([field, from]) => ({
    name: field,
    from,
    variable: `TESTBITE_${name}_${field}`.toUpperCase(),
  })),
}));
const credentials = () => credentialsOf({ config: { app: { identities } } } as Project);
const ROUTES = [{ method: 'GET', path: '/notes/{id}' }];
const URL = 'http://127.0.0.1:4000';

/** From `GET /notes/1 200 ann BODY`. A request for /login has the password of ann. */
function sent(line: string): Traffic {
  const [method = '', path = '', status, who, ...body] = line.split(' ');
  return {
    method,
    path,
    headers: who && who !== '-' ? [['authorization', `Bearer ${who}-token-${who === 'ann' ? 1 : 2}`]] : [],
    body: path === '/login' ? JSON.stringify({ password: PASSWORD }) : '',
    response: status ? { status: Number(status), headers: [], body: body.join(' ') } : undefined,
  };
}

/** The test fails on its line with `assert`. */
function read(lines: string[], said: string | Compared, traffic: string[]) {
  const subject = { name: 'case', file: 'a.mjs', text: ["test('case', async () => {", ...lines].join('\n  ') };
  const message = typeof said === 'string' ? said : `${said.actual} !== ${said.expected}`;
  const frames = [{ file: 'a.mjs', line: lines.findIndex((line) => line.includes('assert')) + 2 }];
  const thrown = {
    error: 'AssertionError',
    text: message,
    frames,
    compared: typeof said === 'string' ? undefined : said,
  };
  const evidence: Evidence = { kind: 'failed', message, isCrash: false, failure: { kind: 'throw', message, thrown } };
  return new Reading(ROUTES, credentials(), URL).of(subject, evidence, traffic.map(sent));
}

test.for<[string, string[], string | Compared, string[], string]>([
  [
    'the last, for want of a clue',
    ['assert.ok(fine)'],
    'no',
    ['POST /notes 201', 'PUT /notes/1 200'],
    'PUT /notes/{id} 200',
  ],
  [
    'the one with the status, before a clean-up with the same',
    ['assert.equal(answer.status, 403)', '} finally {'],
    { actual: '204', expected: '403' },
    ['POST /notes 201', 'PUT /notes/1 204', 'DELETE /notes/1 204'],
    'PUT /notes/{id} 204',
  ],
  [
    'the one whose status is in the message, and was not hoped for',
    ['assert.ok([403, 404].includes(answer.status), say(answer))'],
    'wanted 403 or 404, got 200',
    ['GET /notes/1 200', 'GET /tags 404'],
    'GET /notes/{id} 200',
  ],
  [
    'the first of two with one status, by the line that sent it',
    ["const one = await send('PATCH', path);", "const two = await send('PUT', path);", 'assert.equal(one.status, 403)'],
    { actual: '200', expected: '403' },
    ['PATCH /notes/1 200', 'PUT /notes/1 200'],
    'PATCH /notes/{id} 200',
  ],
  [
    'the one that holds the value, with the write that led to it',
    ['assert.equal(a.title, b.title)'],
    { actual: "'spoilt'", expected: "'kept'" },
    ['PUT /notes/1 403', 'GET /notes/1 200 - {"title":"spoilt"}', 'GET /tags 200 - {"title":"kept"}'],
    'GET /notes/{id} 200 after PUT /notes/{id} 403',
  ],
  ['the first that got no answer', ['assert.ok(fine)'], 'no', ['POST /notes', 'GET /tags'], 'POST /notes unanswered'],
])('blames %s', ([, lines, said, traffic, cause]) => {
  expect(read(lines, said, traffic).cause).toBe(cause);
});

test('tells two users apart, and shows what came before', async () => {
  const lines = [
    "const his = await send('GET', path, bob);",
    "await send('GET', path, ann);",
    'assert.equal(his.status, 404)',
  ];
  const traffic = ['POST /notes 201 ann', 'GET /notes/1 200 bob {"id":1}', 'GET /notes/1 200 ann'];
  expect(await read(lines, { actual: '200', expected: '404' }, traffic).scene('id')).toEqual({
    before: ['POST /notes as ann → 201'],
    request: 'GET /notes/1\nauthorization: Bearer $TESTBITE_BOB_TOKEN',
    response: '200 OK\n\n{"id":1}',
    curl: 'curl -i "$TESTBITE_URL/notes/1" -H "authorization: Bearer $TESTBITE_BOB_TOKEN"',
  });
});

test('shows the headers of an answer that tell something, or that the test names', async () => {
  const headers = ['Vary', 'Location', 'ETag'].map((name): [string, string] => [name, 'x']);
  const traffic = [{ ...sent('GET /a'), response: { status: 302, headers, body: '' } }];
  const subject = { name: 'case', file: 'a.mjs', text: "answer.headers.get('etag')" };
  const scene = await new Reading([], credentials(), URL).of(subject, { kind: 'passed' }, traffic).scene('id');
  expect(scene.response).toBe('302 Found\nLocation: x\nETag: x');
});

test.for<[string, number, number, string[], string]>([
  ['a rate limit', 429, 201, ['POST /notes 429'], 'void'],
  ['what follows from a gateway', 404, 200, ['POST /notes 502', 'GET /notes/1 404'], 'void'],
  ['a rate limit that was asked about', 200, 429, ['GET /a 429', 'GET /a 200'], 'failed'],
  ['a 503 after the fault', 200, 403, ['GET /a 200', 'DELETE /a 503'], 'failed'],
  ['an app that knows no path', 404, 201, ['POST /notes 404'], 'void'],
  ['one unknown path', 404, 200, ['POST /notes 201', 'GET /notes/1 404'], 'failed'],
  ['a 500', 500, 400, ['POST /notes 500'], 'failed'],
  ['credentials that never work', 401, 201, ['POST /notes 401 ann'], 'void'],
  ['credentials that never work, where another refusal is due', 401, 403, ['GET /notes/1 401 bob'], 'void'],
  ['a log-in that gets a 400', 400, 200, ['POST /login 400'], 'void'],
  ['a log-in that gets a 403', 403, 200, ['POST /login 403'], 'void'],
  ['what follows from a refused log-in', 401, 201, ['POST /login 403', 'POST /notes 401'], 'void'],
  ['a log-in that was to be refused', 400, 401, ['POST /login 400'], 'failed'],
  ['a log-in that has worked before', 400, 200, ['POST /login 200', 'POST /login 400'], 'failed'],
  ['a 403 that is no log-in', 403, 200, ['GET /notes/1 403 ann'], 'failed'],
  ['credentials that work elsewhere', 401, 201, ['GET /a 200 ann', 'POST /notes 401 ann'], 'failed'],
])('weighs %s', ([, actual, expected, traffic, kind]) => {
  const compared = { actual: String(actual), expected: String(expected) };
  expect(read([`assert.equal(answer.status, ${expected})`], compared, traffic).evidence.kind).toBe(kind);
});

test('the curl line sends the same request, whatever it holds, and shows no secret', async (context) => {
  needProgram(context, ['curl', '--version'], 'curl');
  const got: Omit<Traffic, 'response'>[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      const headers = Object.entries(request.headers).filter(
        ([name]) => !/^(?:host|user-agent|accept|content-length|expect)$/.test(name),
      );
      got.push({
        method: request.method!,
        path: request.url!,
        headers: headers as [string, string][],
        body: body.toString(),
      });
      response.end();
    });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const session = 'Sess10n-0f-Ann';
  const login = {
    ...sent('POST /session 200'),
    response: { status: 200, headers: [['set-cookie', `sid=${session}; Path=/`]], body: '' },
  };
  const post = (body: string, ...headers: [string, string][]) => ({ method: 'POST', path: '/a', headers, body });
  const signs = fc.constantFrom(
    ...Array.from('\'"`$\\!%@-&;(){}* \n\t\0é😀\u202Ea'),
    '$HOME',
    '$TESTBITE_BOB_TOKEN',
    'ann-token-1',
  );
  const requests = [
    { method: 'GET', path: "/a/../b?x[0]={1}&y='$(id)'&key=ann-token-1_", headers: [], body: '' },
    {
      method: 'HEAD',
      path: '/',
      headers: [
        ['x-empty', ''],
        ['cookie', `sid=${session}`],
        ['origin', url],
      ],
      body: '',
    },
    post(JSON.stringify({ password: PASSWORD }), ['content-type', 'application/json']),
    post(String(new URLSearchParams({ password: PASSWORD }))),
    post(
      '@file',
      ['authorization', `Basic ${Buffer.from(`ann:${PASSWORD}`).toString('base64')}`],
      ['x-a', '`id`!\t"$x"'],
    ),
    post(`{"a":"${'x'.repeat(200_000)}"}\n`),
    ...fc.sample(fc.string({ unit: signs, minLength: 1 }), { seed: 9, numRuns: 30 }).map((body) => post(body)),
  ] as Traffic[];

  const lines: string[] = [];
  const subject = { name: 'case', file: 'a.mjs', text: '' };
  for (const request of requests) {
    const attempt = new Reading([], credentials(), url).of(subject, { kind: 'passed' }, [login as Traffic, request]);
    const scene = await attempt.scene('id');
    expect(JSON.stringify(scene)).not.toMatch(/ann-token|\(w\)|%28w|Sess10n|127\.0|YW5u/);
    expect(scene.curl).toMatch(/^[^\p{C}]{1,400}$/u);
    lines.push(scene.curl!);
  }
  const env = { PATH: process.env.PATH, ...credentials().env, TESTBITE_URL: url, SESSION: session };
  await promisify(execFile)('/bin/sh', ['-c', lines.join('\n')], { env });
  expect(got).toEqual(requests);
});
