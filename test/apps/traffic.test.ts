/** The proxy between tests and an app. */

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import https from 'node:https';
import net, { type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { make, run } from '../copy/running.ts';
import { serve } from '../copy/world.ts';
import { need, needProgram } from '../e2e/project.ts';
import { folder, isolate } from '../project/folder.ts';
import { opened, serving } from './running.ts';

isolate();

const AWAY = 'http://away.invalid/login';

const handle: RequestListener = (request, response) => {
  const { host, origin } = request.headers;
  const self = `${'encrypted' in request.socket ? 'https' : 'http'}://${host}`;
  const routes: Record<string, () => unknown> = {
    echo: () => request.pipe(response),
    packed: () => response.setHeader('content-encoding', 'gzip').end(gzipSync('a'.repeat(100_000))),
    login: () => response.setHeader('set-cookie', ['sid=4f9a1c77e2; HttpOnly', 'theme=dark']).end(),
    drop: () => request.socket.destroy(),
    half: () => response.setHeader('content-length', 9).write('half', () => request.socket.destroy()),
    events: () => response.setHeader('content-type', 'text/event-stream').write('data: 1\n\n'),
    away: () => response.writeHead(302, { location: AWAY }).end(),
    early: () => response.writeHead(413, { connection: 'close' }).end(),
    self: () =>
      response
        .writeHead(201, { 'content-type': 'application/json', location: `${self}/1` })
        .end(JSON.stringify({ self, isOwn: origin === self })),
  };
  (routes[request.url!.split(/[/?]/).at(2) ?? ''] ?? (() => response.end()))();
};

function connectTo(proxy: string, sent: string): net.Socket {
  const socket = net.connect(Number(new URL(proxy).port), '127.0.0.1').setEncoding('utf8');
  socket.write(sent);
  return socket;
}

test('records each exchange, decoded and capped, and learns sessions', async () => {
  const { url } = await serving(handle);
  const { app, proxy, credentials } = await opened(folder(), { url: `${url}/api/` });
  expect(app.grant.env!.TESTBITE_URL).toMatch(/:\d+\/api$/);
  const chunked = { method: 'PUT', body: new Blob(['é', 'b']).stream(), duplex: 'half' } as const;
  expect(await (await fetch(`${proxy}/api/echo?x=1`, chunked)).text()).toBe('éb');
  expect(await (await fetch(`${proxy}/api/packed`)).text()).toHaveLength(100_000);
  expect((await fetch(`${proxy}/api/login`)).headers.getSetCookie()).toHaveLength(2);
  expect(app.takeTraffic()).toMatchObject([
    { method: 'PUT', path: '/api/echo?x=1', body: 'éb', response: { status: 200, body: 'éb' } },
    { response: { body: `${'a'.repeat(65_536)}…` } },
    { path: '/api/login' },
  ]);
  expect(app.takeTraffic()).toEqual([]);
  expect(credentials.mask('sid=4f9a1c77e2; theme=dark')).toBe('sid=<session>; theme=dark');
});

test('shows a test what the app did, and answers nothing itself', async () => {
  const { server, url } = await serving(handle);
  server.on('upgrade', (_request, socket) => socket.pipe(socket).write('HTTP/1.1 101 Switching\r\n\r\n'));
  server.on('clientError', (_error, socket) => socket.end('HTTP/1.1 501 Unknown\r\nConnection: close\r\n\r\n'));
  const { app, proxy } = await opened(folder(), { url });

  await expect(fetch(`${proxy}/api/drop`)).rejects.toThrow('fetch failed');
  await expect((await fetch(`${proxy}/api/half`)).text()).rejects.toThrow('terminated');
  expect((await fetch(`${proxy}/api/away`, { redirect: 'manual' })).headers.get('location')).toBe(AWAY);
  expect((await fetch(`${proxy}/api/early`, { method: 'POST', body: 'a'.repeat(3e6) })).status).toBe(413);
  expect((await fetch(proxy, { method: 'FROB' })).status).toBe(501);
  const events = (await fetch(`${proxy}/api/events`)).body!.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toBe('data: 1\n\n');
  const socket = connectTo(proxy, 'GET /ws HTTP/1.1\r\nHost: app\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
  await once(socket, 'data');
  socket.write('ping');
  expect(await once(socket, 'data')).toEqual(['ping']);
  socket.destroy();
  await events.cancel();

  expect(app.takeTraffic().map(({ response }) => response?.status)).toEqual([undefined, 200, 302, 413, 501, 200, 101]);
});

test('leads to no other server', async () => {
  const asked = vi.fn<() => void>();
  const [own, other] = [await serving(handle), await serving(asked)];
  const { app, proxy } = await opened(folder(), { url: own.url });
  const { host } = new URL(other.url);
  for (const line of [`GET ${other.url}/`, `CONNECT ${host}`])
    expect(await text(connectTo(proxy, `${line} HTTP/1.1\r\nHost: ${host}\r\n\r\n`))).toBe('');
  expect(await text(connectTo(proxy, `GET / HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`))).toContain(
    '200 OK',
  );
  expect(asked).not.toHaveBeenCalled();
  expect(app.takeTraffic()).toHaveLength(1);
});

test("an https app's links and Origin checks work through the proxy", async (context) => {
  needProgram(context, ['openssl', 'version'], 'openssl');
  const dir = folder();
  const words = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -';
  const pem = execFileSync('openssl', words.split(' '), { stdio: 'pipe' });
  const server = https.createServer({ key: pem, cert: pem }, handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { app, proxy } = await opened(dir, { url: `https://localhost:${(server.address() as AddressInfo).port}` });
  expect(app.grant.env!.TESTBITE_URL).toBe(proxy);
  const response = await fetch(`${proxy}/api/self`, { headers: { origin: proxy } });
  expect([response.headers.get('location'), await response.json()]).toEqual([
    `${proxy}/1`,
    { self: proxy, isOwn: true },
  ]);
});

test("a sandboxed test reaches the app by the app's address, and no port of sandbox.allow", async (context) => {
  const [{ url }, allowed] = [await serving(handle), await serve()];
  const { app, copies } = await opened(folder({ 'testbite.config.json': { sandbox: { allow: [allowed] } } }), { url });
  need(context, copies.strict.isConfined, 'This needs bubblewrap: apt-get install bubblewrap');
  const script = `fetch(process.env.TESTBITE_URL + '/api/self').then(async (response) => {
    console.log((await response.json()).self);
    net.connect(${allowed}, '127.0.0.1', () => console.log('open')).on('error', ({ code }) => console.log(code)).resume();
  })`;
  const copy = make(copies.granting(app.grant));
  expect(await run(copy, ['node', '-e', script])).toBe(`${url}\nECONNREFUSED`);
  expect(app.takeTraffic()).toMatchObject([{ path: '/api/self' }]);
  expect(copy.readJournal().withheld!('failed')).toEqual([expect.stringContaining('may reach only the app')]);
});

test('with no sandbox, the guard refuses a redirect off the loopback before any lookup', async () => {
  vi.stubEnv('TESTBITE_SANDBOX', 'off');
  const { app, copies } = await opened(folder(), { url: (await serving(handle)).url });
  // Were the guard to fail, no resolver would be asked all the same.
  const script = `dns.lookup = () => { throw new Error('looked up'); };
    fetch(process.env.TESTBITE_URL + '/api/away').catch(({ cause }) => console.log(cause.message))`;
  const copy = make(copies.granting(app.grant));
  expect(await run(copy, ['node', '-e', script])).toBe('testbite allows no connection to away.invalid');
  expect(copy.readJournal().withheld!('failed')).toEqual([expect.stringContaining('a connection to away.invalid:80')]);
});
