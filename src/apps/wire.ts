/** The one door for connections to an app. */

import { randomInt } from 'node:crypto';
import http from 'node:http';
import net from 'node:net';
import { Duplex } from 'node:stream';
import tls from 'node:tls';
import { isLocal, isLocalName, portOf } from './address.ts';

/** What is too much, or malformed, is for the app and the test to judge. */
export const LENIENT = { insecureHTTPParser: true, maxHeaderSize: 1024 * 1024 };
const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];
/** Below the ports that the system hands out, one of which it could give away while the app restarts. */
const OWN_PORTS = [20_000, 32_000] as const;
const CONNECT_MS = 5000;
const LINGER_MS = 200;

const toLoopback: net.LookupFunction = (_host, _options, found) => process.nextTick(found, null, LOOPBACK);

function placeOf(url: URL): net.TcpNetConnectOpts & { host: string } {
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  return { host, port: portOf(url), autoSelectFamily: true, ...(isLocalName(host) && { lookup: toLoopback }) };
}

export function connect(url: URL): net.Socket {
  const place = placeOf(url);
  if (url.protocol === 'http:') return net.connect(place).setNoDelay();
  // A server on this machine usually signs its own certificate.
  const servername = net.isIP(place.host) ? undefined : place.host;
  return tls.connect({ ...place, servername, rejectUnauthorized: !isLocal(url) });
}

/** On a connection of its own, so that none is ever found closed. `headers` are names and values in turn. */
export function send(url: URL, method: string, path: string, headers: string[]): http.ClientRequest {
  const createConnection = (): Duplex => (url.protocol === 'http:' ? closingLast(connect(url)) : connect(url));
  const request = http.request({ ...LENIENT, method, path, headers, createConnection });
  return request.once('response', (response) => response.once('end', () => request.socket?.destroy()));
}

/**
 * A server of HTTP/1.0 closes first, which keeps its port from it for a minute unless it asks to reuse it. Python's plain
 * `TCPServer` does not, and could not be restarted. A reset in answer frees the port at once, so this waits to give one.
 */
function closingLast(socket: net.Socket): Duplex {
  // A write that fails would end the socket before an early answer, such as a 413, has been read.
  const write = socket._write.bind(socket);
  socket._write = (chunk, encoding, done) => write(chunk, encoding, () => done());
  let isOld = false;
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => void socket.resume(),
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, () => done()),
    destroy(error, done) {
      if (isOld) setTimeout(() => socket.destroy(), LINGER_MS).unref();
      else socket.destroy();
      socket.resume();
      done(error);
    },
  });
  socket
    .once('data', (chunk: Buffer) => (isOld = chunk.toString('latin1', 0, 8) === 'HTTP/1.0'))
    .on('data', (chunk: Buffer) => stream.destroyed || stream.push(chunk) || socket.pause())
    .on('error', (error) => stream.destroy(error))
    .once('end', () => {
      stream.push(null);
      if (isOld) socket.resetAndDestroy();
    });
  return stream;
}

/** Whether anything takes a connection there. */
export function isListening(url: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect({ ...placeOf(url), timeout: CONNECT_MS });
    const tell = (answer: boolean) => (): void => {
      socket.destroy();
      resolve(answer);
    };
    // On the loopback, only a server whose queue is full keeps a caller waiting.
    socket
      .on('connect', tell(true))
      .on('error', tell(false))
      .on('timeout', tell(isLocal(url)));
  });
}

/** One on which nothing listens. It is found by listening, so no other server is called. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(...OWN_PORTS);
    const taken = await Promise.all(LOOPBACK.map(({ address }) => isTaken(address, port)));
    if (!taken.includes(true)) return port;
  }
}

function isTaken(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = net.createServer().listen(port, host, () => server.close(() => resolve(false)));
    server.on('error', ({ code }: NodeJS.ErrnoException) => resolve(code === 'EADDRINUSE'));
  });
}
