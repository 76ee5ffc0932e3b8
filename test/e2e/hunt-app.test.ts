import { randomUUID } from 'node:crypto';
import { describe, expect, test, type TestContext } from 'vitest';
import { folder } from '../project/folder.ts';
import { freePort, isListening, processesWith } from './leftovers.ts';
import { Project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const SERVER = `
import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
const [mark, fault] = process.argv.slice(2);
if (fault === 'start') throw new Error('no database');
spawn('sh', ['-c', 'sleep 600; : ' + mark], { stdio: 'ignore' });
let requests = 0;
let count = 0;
createServer((request, response) => {
  if (fault === 'decay' && ++requests > 1) throw new Error('worn out');
  if (request.url === '/counter/boom') throw new Error('cannot count that');
  if (request.url === '/counter/wait') return console.log('waiting');
  if (request.method === 'POST') count += 1;
  response.end(String(request.url === '/counter/double' ? count * 3 : count));
}).listen(process.env.PORT, '127.0.0.1');
`;

const SPEC = `# Counter

R1. \`POST /counter\` adds one to the counter, which starts at 0, and answers with it.

R2. \`GET /counter/double\` answers with twice the counter.

R3. Every request gets an answer.
`;

const HEAD = `import assert from 'node:assert/strict';
import { get } from 'node:http';
import test from 'node:test';
const ask = async (path, method) => (await fetch(process.env.TESTBITE_URL + path, { method })).text();
`;

const testOf = (name: string, requirement: string, body: string) => `
// testbite: requirement ${requirement}, layer L1, direction D1
test('${name}', async () => {
  ${body}
});
`;

const COUNTS = testOf('counts', 'R1', "assert.equal(await ask('/counter', 'POST'), '1');");

function app(context: TestContext, answer: string, fault = '') {
  const made = new Project(folder({ 'server.mjs': SERVER, 'SPEC.md': SPEC }), 'mocha-11');
  useSandbox(context, made, 'with bubblewrap');
  const mark = randomUUID();
  const model = scriptedModel([['Find bugs', HEAD + answer]]);
  const words = ['hunt', '--start', `node server.mjs ${mark} ${fault}`, '--spec', 'SPEC.md', '--runner', 'node'];
  return { made, model, words: [...words, ...model.flags, '--format', 'json'], left: () => processesWith(mark) };
}

describe('hunting in an app', () => {
  test('judges each test on the first state, and takes a crash that always comes for a finding', async (context) => {
    const { made, words, left } = app(
      context,
      COUNTS +
        testOf(
          'starts at 0',
          'R1',
          "const answer = await new Promise((done) => get(process.env.TESTBITE_URL + '/counter', done));\n  assert.equal(String(await answer.toArray()), '0');",
        ) +
        testOf('doubles', 'R2', "await ask('/counter', 'POST');\n  assert.equal(await ask('/counter/double'), '2');") +
        testOf('answers', 'R3', "assert.ok(await ask('/counter/boom'));") +
        testOf('asks nothing', 'R1', 'assert.equal(1 + 1, 2);'),
    );
    const port = await freePort();
    const { code, stdout, stderr } = await made.run(
      ...words,
      '--url',
      `http://localhost:${port}`,
      '--gate-confidence',
      '0.8',
    );
    expect(code, stderr).toBe(1);
    const { candidates, findings } = JSON.parse(stdout);
    expect(Object.fromEntries(candidates.map(({ name, outcome }: Record<string, string>) => [name, outcome]))).toEqual({
      counts: 'unproven',
      'starts at 0': 'unproven',
      doubles: 'finding',
      answers: 'finding',
      'asks nothing': 'trivial',
    });
    expect(findings).toMatchObject([
      {
        name: 'doubles',
        confidence: 1,
        expected: "'2'",
        actual: "'3'",
        scene: { curl: expect.stringContaining('/counter/double') },
      },
      { name: 'answers', confidence: 1, scene: { log: expect.stringContaining('cannot count that') } },
    ]);
    expect([left(), await isListening(port)]).toEqual([[], false]);
  });

  test.for([
    ['start', 'no database'],
    ['decay', 'worn out'],
  ])('an app with the fault "%s" gives exit 3, its log and no finding', async ([fault, log], context) => {
    const { made, words, left } = app(context, COUNTS, fault);
    const { code, stdout, stderr } = await made.run(...words);
    expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
    expect(stderr).toContain(log);
    expect(left()).toEqual([]);
  });

  test('Ctrl-C in the middle of a test leaves no process and no port', async (context) => {
    const { made, words, left } = app(context, testOf('waits', 'R3', "assert.ok(await ask('/counter/wait'));"));
    const port = await freePort();
    const { child, ended } = made.start(...words, '--url', `http://localhost:${port}`);
    const tests = () => processesWith('app-tests/').filter((line) => line.includes(made.tmp.path));
    await expect.poll(tests, { timeout: 60_000, interval: 100 }).not.toEqual([]);
    expect(await isListening(port)).toBe(true);
    child.kill('SIGINT');
    expect((await ended).code).toBe(130);
    expect([left(), tests(), await isListening(port)]).toEqual([[], [], false]);
  });
});
