/** The life of an app, with real processes. */

import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isListening } from '../../src/apps/wire.ts';
import { need, needProgram } from '../e2e/project.ts';
import { type Folder, folder, isolate, repository } from '../project/folder.ts';
import { opened, problemOf, serving } from './running.ts';

isolate();

const SERVER = `const fs = require('node:fs');
const life = Math.random();
let worn = 0;
console.log('seeded with', process.env.TESTBITE_ALICE_PASSWORD);
require('node:http').createServer((request, response) => {
  if (request.url === '/crash') throw new Error('boom');
  if (request.url === '/wear' && ++worn === 2) process.exit(5);
  if (request.url === '/add') fs.appendFileSync('data.txt', '+');
  if (request.url === '/outside') try { fs.writeFileSync(process.env.OUTSIDE, ''); } catch { response.statusCode = 500; }
  response.end(JSON.stringify({ life, data: fs.readFileSync('data.txt', 'utf8') }));
}).listen(process.env.PORT, '127.0.0.1');
`;

function project(app: object = {}): Folder {
  const identities = { alice: { password: 'correct-horse' } };
  return folder({ 'server.cjs': SERVER, 'data.txt': 'first', 'testbite.config.json': { app: { identities, ...app } } });
}

const stateAt = async (address: string): Promise<{ life: number; data: string }> =>
  (await fetch(address)).json() as Promise<{ life: number; data: string }>;
const processesWith = (word: string): string[] =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(word));

test('restores the copy and restarts only after traffic, and tells of a crash', async () => {
  const dir = project();
  const { app, proxy } = await opened(dir, { start: `node "${dir.path}/server.cjs"` });
  const { life } = await stateAt(app.url);
  await app.reset();
  expect(await stateAt(`${proxy}/add`)).toEqual({ life, data: 'first+' });
  expect(await app.death()).toBeUndefined();
  await app.reset();
  expect((await stateAt(proxy)).data).toBe('first');

  await expect(fetch(`${proxy}/crash`)).rejects.toThrow('fetch failed');
  expect(await app.death()).toBe('ended with exit code 1');
  expect(app.log()).toContain('Error: boom');
  expect(await app.survives(2, 20)).toBe(true);

  await app.close();
  expect(await isListening(new URL(app.url))).toBe(false);
  expect(readFileSync(join(dir.path, 'data.txt'), 'utf8')).toBe('first');
  const log = readFileSync(join(dir.path, '.testbite/local/app.log'), 'utf8');
  expect(log.match(/seeded with .*/g)).toEqual(Array(3).fill('seeded with $TESTBITE_ALICE_PASSWORD'));
});

test('runs a reset command in the same copy, first and after traffic, with no restart', async () => {
  const dir = project({
    start: 'node server.cjs',
    reset: '! grep -q ++ data.txt && printf seeded >data.txt || { echo stuck; exit 4; }',
  });
  const { app, proxy } = await opened(dir, {});
  const { life, data } = await stateAt(`${proxy}/add`);
  expect(data).toBe('seeded+');
  await app.reset();
  expect(await stateAt(`${proxy}/add`)).toEqual({ life, data: 'seeded+' });
  await stateAt(`${proxy}/add`);
  const { cause, exitCode } = await problemOf(app.reset());
  expect(exitCode).toBe(3);
  expect(cause).toMatch(/^The reset failed: .* exit code 4\..*\n {2}stuck$/);
});

test.for(['on', 'off'])(
  'with the sandbox %s, an abort ends an app that went into the background',
  async (sandbox, context) => {
    need(context, process.platform === 'linux', 'This needs Linux.');
    needProgram(context, ['ps', '-A'], 'procps');
    vi.stubEnv('TESTBITE_SANDBOX', sandbox);
    const [word, stopper] = [randomUUID(), new AbortController()];
    const start = `setsid node server.cjs ${word} >/dev/null 2>&1 &`;
    const { app } = await opened(project(), { start }, stopper.signal);
    expect(await app.death()).toBeUndefined();
    expect(processesWith(word)).not.toEqual([]);
    stopper.abort();
    await expect.poll(() => processesWith(word), { timeout: 10_000 }).toEqual([]);
    await expect.poll(() => isListening(new URL(app.url)), { timeout: 10_000 }).toBe(false);
  },
);

test("restarts a Python server that does not reuse its address, in the project's environment", async (context) => {
  needProgram(context, ['python3', '-m', 'venv', '--help'], 'python3-venv');
  const dir = repository({
    '.gitignore': '.venv\n',
    'app.py': `import http.server, os, socketserver, only_here
socketserver.TCPServer(("127.0.0.1", int(os.environ["PORT"])), http.server.SimpleHTTPRequestHandler).serve_forever()\n`,
  });
  const python = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { cwd: dir.path, encoding: 'utf8' }).trim();
  python('python3', '-m', 'venv', '--without-pip', '.venv');
  const site = python('.venv/bin/python', '-c', 'import site; print(site.getsitepackages()[0], end="")');
  dir.write({ [join(site.slice(dir.path.length), 'only_here.py')]: '' });
  const { app, proxy } = await opened(dir, { start: 'python app.py' });
  expect(await (await fetch(`${proxy}/.gitignore`)).text()).toBe('.venv\n');
  await app.reset();
  expect((await app.get('/missing')).status).toBe(404);
  expect(app.log()).not.toContain('.gitignore');
});

describe('gives exit 3 for an app that', () => {
  test.for([
    [
      'echo "no $TESTBITE_ALICE_PASSWORD"; exit 7',
      /failed to start.* exit code 7 .*app\.log\):\n {2}no \$TESTBITE_ALICE_PASSWORD\n/,
    ],
    ['true', /failed to start.* exit code 0 .*It printed nothing.\nGive --start a command that keeps running/],
  ] as const)('is `%s`', async ([start, words]) => {
    const { cause, remedy, exitCode } = await problemOf(opened(project(), { start }));
    expect(exitCode).toBe(3);
    expect(`${cause}\n${remedy}`).toMatch(words);
  });

  test('never gets ready, and ends it', async (context) => {
    needProgram(context, ['ps', '-A'], 'procps');
    const word = randomUUID();
    const { cause, exitCode } = await problemOf(
      opened(project({ readyTimeout: 0.2 }), { start: `sleep 60; : ${word}` }),
    );
    expect([exitCode, cause]).toEqual([3, expect.stringContaining('not ready after 0.2 s')]);
    await expect.poll(() => processesWith(word), { timeout: 10_000 }).toEqual([]);
  });

  test('is not ready when the run is stopped', async () => {
    const stopper = new AbortController();
    const { server, url } = await serving(() => stopper.abort());
    const { cause, exitCode } = await problemOf(opened(project(), { url }, stopper.signal));
    server.closeAllConnections();
    expect([exitCode, cause]).toEqual([3, expect.stringContaining('stopped before the app was ready')]);
  });

  test('wears out on one route, and dies with no test running', async () => {
    const { app } = await opened(project(), { start: 'node server.cjs' });
    expect(await app.survives(2, 0, '/wear')).toBe(false);
    await app.reset();
    await expect(fetch(`${app.url}/crash`)).rejects.toThrow('fetch failed');
    await expect.poll(() => isListening(new URL(app.url))).toBe(false);
    const { cause, exitCode } = await problemOf(app.reset());
    expect([exitCode, cause]).toEqual([3, expect.stringMatching(/while no test was running[^]*Error: boom/)]);
  });

  test('finds its port taken, and sends that server nothing', async () => {
    const asked = vi.fn<() => void>();
    const { url } = await serving(asked);
    const { cause, exitCode } = await problemOf(opened(project(), { start: 'node server.cjs', url }));
    expect([exitCode, cause]).toEqual([3, expect.stringContaining('already in use')]);
    expect(asked).not.toHaveBeenCalled();
  });

  test('is not running', async () => {
    const { server, url } = await serving(() => {});
    server.close();
    expect(await problemOf(opened(project(), { url }))).toMatchObject({
      exitCode: 3,
      cause: `Nothing is running at ${url}.`,
    });
  });

  test('fails because it may not write outside the copy', async () => {
    const dir = project();
    vi.stubEnv('OUTSIDE', join(dir.path, 'outside.txt'));
    const { app, proxy } = await opened(dir, { start: 'node server.cjs' });
    expect((await fetch(`${proxy}/outside`)).status).toBe(500);
    const { cause, exitCode } = await problemOf(app.reset());
    expect([exitCode, cause]).toEqual([3, expect.stringContaining(`kept from writing ${dir.path}/outside.txt`)]);
  });
});

test('waits for a running app while it says 503, and leaves it running', async () => {
  const statuses = [503, 502, 404];
  const { url } = await serving((_request, response) => response.writeHead(statuses.shift() ?? 200).end());
  const { app } = await opened(project(), { url });
  expect(statuses).toEqual([]);
  expect(app).toMatchObject({ canReset: false, canRestart: false });
  await app.close();
  expect((await fetch(url)).status).toBe(200);
});

test('says when a reset has changed only the copy of a running app', async () => {
  const { url } = await serving((_request, response) => response.end());
  const { app } = await opened(project(), { url, reset: 'rm data.txt' });
  expect([...app.notes]).toEqual([expect.stringContaining('wrote data.txt in the private copy')]);
});

test('follows no redirect off the loopback', async () => {
  const leads: Record<string, string> = { '/old': '/new', '/login': '/sso', '/sso': '//sso.invalid/' };
  const { url } = await serving(({ url: path = '' }, response) =>
    response
      .writeHead(leads[path] ? 302 : path.startsWith('/api/') ? 404 : 200, { location: leads[path] ?? '' })
      .end(path),
  );
  const refused = { exitCode: 2, cause: expect.stringContaining('redirects to http://sso.invalid') as string };
  expect(await problemOf(opened(project(), { url: `${url}/login` }))).toMatchObject(refused);
  const { app } = await opened(project(), { url: `${url}/api` });
  expect(await app.get('/old')).toEqual({ status: 200, body: '/new' });
  expect(await problemOf(app.get('/login'))).toMatchObject(refused);
});
