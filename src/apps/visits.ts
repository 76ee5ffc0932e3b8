/** testbite's own requests to an app: whether it is ready, and for a document. */

import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotJudge, usageError } from '../core/errors.ts';
import { baseOf, isLocal, offLoopback, resolveAddress } from './address.ts';
import { decoded } from './traffic/body.ts';
import { send } from './wire.ts';

/** A gateway in front of the app says these while it waits for it. */
const NOT_YET = new Set([502, 503, 504]);
const MOST_REDIRECTS = 10;
const ANSWER_MS = 30_000;
const DRAIN_MS = 1000;
const POLL_MS = { least: 5, most: 100 };

async function ask(url: URL, signal: AbortSignal, method = 'GET'): Promise<IncomingMessage> {
  signal.throwIfAborted();
  const headers = ['Host', url.host, 'Accept', '*/*', 'User-Agent', 'testbite'];
  const request = send(url, method, url.pathname + url.search, headers).on('error', () => {});
  const stop = (error: Error): unknown => request.destroy(error);
  const onAbort = (): unknown => stop(new Error('no answer'));
  const timer = setTimeout(onAbort, ANSWER_MS);
  signal.addEventListener('abort', onAbort);
  request.once('close', () => {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
  });
  const [response] = (await once(request.end(), 'response')) as [IncomingMessage];
  return response;
}

/** The body may never end. */
function discard(response: IncomingMessage): IncomingMessage {
  const timer = setTimeout(() => response.destroy(), DRAIN_MS).unref();
  return response.once('close', () => clearTimeout(timer)).resume();
}

export interface Knock {
  isReady: boolean;
  /** What came of it, as a phrase. */
  said: string;
  leadsTo?: URL;
}

/** One harmless request. */
export async function knock(url: URL, signal: AbortSignal, method?: string): Promise<Knock> {
  try {
    const response = discard(await ask(url, signal, method));
    const status = response.statusCode!;
    return { isReady: !NOT_YET.has(status), said: `status ${status}`, leadsTo: redirectOf(response, url) };
  } catch (error) {
    return { isReady: false, said: reasonOf(error) };
  }
}

/** The last knock: when the app is ready, the time is up, or `isLost` holds. */
export async function awaitReady(
  url: URL,
  { ms, signal, isLost }: { ms: number; signal: AbortSignal; isLost: () => Promise<boolean> },
): Promise<Knock> {
  const began = performance.now();
  const limit = new AbortController();
  const stop = (): void => limit.abort();
  const timer = setTimeout(stop, ms);
  signal.addEventListener('abort', stop);
  try {
    for (let last: Knock | undefined; ;) {
      signal.throwIfAborted();
      const asked = performance.now();
      const now = await knock(url, limit.signal);
      signal.throwIfAborted();
      // A knock that was cut short at once tells nothing.
      if (limit.signal.aborted && !now.isReady) return performance.now() - asked > POLL_MS.most ? now : (last ?? now);
      if (now.isReady || (await isLost())) return now;
      last = now;
      await sleep(Math.min(POLL_MS.most, Math.max(POLL_MS.least, (performance.now() - began) / 50)));
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

/** Throws if the app's own redirects, from `first` on, lead off the loopback. */
export async function refuseLeaving(url: URL, first: URL, signal: AbortSignal): Promise<void> {
  let next: URL | undefined = first;
  for (let hops = 0; next && hops < MOST_REDIRECTS; hops++) {
    if (!isLocal(next)) throw offLoopback(`${baseOf(url)} redirects to`, next);
    next = next.port === url.port ? (await knock(next, signal)).leadsTo : undefined;
  }
}

/** A path is sought below the app's address, and then from its root. */
export async function fetchFrom(
  url: URL,
  path: string,
  rules: { allowRemote: boolean; signal: AbortSignal },
): Promise<{ status: number; body: string }> {
  const rooted = path.startsWith('/') ? path : `/${path}`;
  const places = /^https?:\/\//i.test(path) ? [path] : [...new Set([baseOf(url) + rooted, url.origin + rooted])];
  const first = await follow(places[0]!, rules);
  return first.status === 404 && places[1] ? follow(places[1], rules) : first;
}

async function follow(
  address: string,
  { allowRemote, signal }: Parameters<typeof fetchFrom>[2],
): ReturnType<typeof fetchFrom> {
  const first = resolveAddress(address);
  if (!first) throw usageError(`"${address}" is not an address.`, 'Give a path such as /openapi.json.');
  const name = baseOf(first);
  for (let url = first, hops = 0; ; hops++) {
    if (!allowRemote && !isLocal(url)) throw offLoopback(`${name} ${hops > 0 ? 'redirects to' : 'is at'}`, url);
    try {
      const response = await ask(url, signal);
      const next = hops < MOST_REDIRECTS ? redirectOf(response, url) : undefined;
      if (!next) {
        const body = decoded(await buffer(response), response.headers['content-encoding']);
        return { status: response.statusCode!, body: body.toString() };
      }
      discard(response);
      url = next;
    } catch (error) {
      signal.throwIfAborted();
      throw cannotJudge(`Cannot get ${name}: ${reasonOf(error)}.`, 'Check that the app serves it.');
    }
  }
}

function redirectOf({ statusCode = 0, headers: { location } }: IncomingMessage, from: URL): URL | undefined {
  return location && statusCode >= 300 && statusCode < 400 ? resolveAddress(location, from) : undefined;
}

function reasonOf(error: unknown): string {
  const { message, code: given = '' } = error as Error & { code?: string | number };
  const code = String(given);
  if (code === 'ECONNREFUSED') return 'connection refused';
  if (code === 'ECONNRESET') return 'the connection was closed with no answer';
  if (code === 'EPROTO' || code.startsWith('ERR_SSL_')) return 'an answer that is not https';
  return code.startsWith('HPE_') ? 'an answer that is not HTTP' : message || code;
}
