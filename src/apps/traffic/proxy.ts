/** Stands between the tests and the app, and records. It connects to the app alone, and never answers for it. */

import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { connect, LENIENT, send } from '../wire.ts';
import { decoded } from './body.ts';
import { type Disguise, disguise, UNDISGUISED } from './disguise.ts';
import { paired, type Recorder } from './recorder.ts';

const OF_FRAMING = /^(?:content-(?:length|encoding)|transfer-encoding)$/i;
const SENDING_MS = 2000;

export interface Proxy {
  /** On 127.0.0.1. */
  port: number;
  close(): Promise<void>;
}

interface Route {
  app: URL;
  recorder: Recorder;
  guise: Disguise;
}

/** With `isUnseen`, the tests reach it by the app's own address, so nothing needs changing on the way. */
export async function openProxy(app: URL, recorder: Recorder, isUnseen: boolean): Promise<Proxy> {
  const server = http.createServer({ ...LENIENT, keepAliveTimeout: 0, requestTimeout: 0, requireHostHeader: false });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const route = { app, recorder, guise: isUnseen ? UNDISGUISED : disguise(app, new URL(`http://127.0.0.1:${port}`)) };
  const sockets = new Set<Socket>();
  const onRequest = (request: IncomingMessage, response: ServerResponse): void => {
    try {
      forward(route, request, response);
    } catch {
      request.socket.destroy();
    }
  };
  server
    .on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))))
    .on('request', onRequest)
    .on('checkExpectation', onRequest)
    .on('upgrade', (request, socket: Socket, rest) => {
      if (!isForApp(request)) return void socket.destroy();
      const headers = route.guise.toApp(request.rawHeaders);
      const lines = [`${request.method} ${request.url} HTTP/1.1`, ...paired(headers).map((pair) => pair.join(': '))];
      tunnel(route, socket, Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1'), rest]));
    })
    // Node.js knows only so many methods. What the app makes of another, or of a malformed request, is the app's to say.
    .on('clientError', ({ rawPacket }: Error & { rawPacket?: Buffer }, socket: Socket) => {
      if (!rawPacket || !/^\S+ [/*]/.test(rawPacket.toString('latin1'))) return void socket.destroy();
      tunnel(route, socket.removeAllListeners('data').removeAllListeners('end'), rawPacket);
    });
  return {
    port,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}

/** A whole address in the place of a path asks to be passed on to some other server. */
function isForApp({ url = '' }: IncomingMessage): boolean {
  return url.startsWith('/') || url === '*';
}

function forward({ app, recorder, guise }: Route, request: IncomingMessage, response: ServerResponse): void {
  if (!isForApp(request)) return void request.socket.destroy();
  const { method = '', url: path = '', socket } = request;
  const headers = guise.toApp(request.rawHeaders);
  const onward = send(app, method, path, headers);
  const answered = recorder.open({ method, path }, headers, request);
  // What the app did send goes out first.
  const hangUp = (): void => void setImmediate(() => socket.destroySoon());
  let hasAnswer = false;
  response.sendDate = false;
  response.once('close', () => response.writableFinished || onward.destroy());
  // An app may answer before it has read the whole request.
  onward.on('error', () => {}).once('close', () => (hasAnswer ? request.unpipe().resume() : hangUp()));
  onward.once('response', (message) => {
    hasAnswer = true;
    if (message.statusCode! >= 400) request.unpipe().resume();
    answered({ status: message.statusCode!, headers: message.rawHeaders, message });
    pass(message, response, guise).catch(hangUp);
  });
  request.pipe(onward);
}

async function pass(message: IncomingMessage, response: ServerResponse, guise: Disguise): Promise<void> {
  const { statusCode = 0, statusMessage, rawHeaders } = message;
  const headers = guise.toTest(rawHeaders);
  const rewrite = guise.rewriterOf(message);
  if (rewrite) {
    const body = await buffer(message);
    const plain = decoded(body, message.headers['content-encoding']);
    const rewritten = rewrite(plain);
    const kept = paired(headers).filter(([name]) => !OF_FRAMING.test(name));
    if (rewritten.equals(plain)) response.writeHead(statusCode, statusMessage, headers).write(body);
    else
      response
        .writeHead(statusCode, statusMessage, [...kept.flat(), 'Content-Length', `${rewritten.length}`])
        .write(rewritten);
  } else {
    message.pipe(response.writeHead(statusCode, statusMessage, headers), { end: false }).flushHeaders();
    await once(message, 'end');
  }
  // To close on a test that is still sending would cost it the answer.
  if (!response.req.complete)
    await once(response.req, 'end', { signal: AbortSignal.timeout(SENDING_MS) }).catch(() => {});
  response.end();
}

/** Passes bytes both ways, and records only the two heads. */
function tunnel({ app, recorder }: Route, near: Socket, first: Buffer): void {
  const asked = headOf(first);
  const answered = recorder.open({ method: asked.words[0] ?? '', path: asked.words[1] ?? '' }, asked.headers);
  const far = connect(app);
  far.write(first);
  far.once('data', (bytes: Buffer) => {
    const { words, headers } = headOf(bytes);
    if (words[0]?.startsWith('HTTP/')) answered({ status: Number(words[1]), headers });
  });
  near
    .on('error', () => {})
    .once('close', () => far.destroy())
    .pipe(far);
  far
    .on('error', () => {})
    .once('close', () => near.destroySoon())
    .pipe(near);
}

function headOf(bytes: Buffer): { words: string[]; headers: string[] } {
  const [first = '', ...lines] = bytes.toString('latin1').split('\r\n\r\n')[0]!.split('\r\n');
  return { words: first.split(' '), headers: lines.flatMap((line) => /^([^:]+):\s*(.*)$/.exec(line)?.slice(1) ?? []) };
}
