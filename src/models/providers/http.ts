/**
 * One POST. `fetch` will not do: it gives up after five minutes, which a slow model may need, and it follows a
 * redirect with the key in its headers.
 */

import { request as plain } from 'node:http';
import { request as secure } from 'node:https';
import { attempt } from '../../core/look.ts';

const CONNECT_MS = 15_000;
/** Thinking and JSON's escapes come on top of the answer. */
const MOST_BYTES = 8 * 1024 * 1024;

export interface Received {
  status: number;
  headers: Partial<Record<string, string | string[]>>;
  /** Empty when it is too long. */
  text: string;
  isTooLong: boolean;
  /** Absent when the text is no JSON. */
  body?: unknown;
}

export class Broken extends Error {
  /** If so, the server may have begun its work. */
  readonly wasSent: boolean;

  constructor({ code, message }: NodeJS.ErrnoException, wasSent: boolean) {
    super(code ?? message);
    this.wasSent = wasSent;
  }
}

export function post(url: URL, headers: Record<string, string>, body: string, signal: AbortSignal): Promise<Received> {
  return new Promise((resolve, reject) => {
    const isSecure = url.protocol === 'https:';
    // A connection kept between waves would be closed by the server just as it is used.
    const call = (isSecure ? secure : plain)(url, {
      method: 'POST',
      headers: { ...headers, connection: 'close' },
      signal,
    });
    let wasSent = false;
    const timer = setTimeout(() => call.destroy(new Error('no connection was made')), CONNECT_MS);
    const onConnect = (): void => {
      wasSent = true;
      clearTimeout(timer);
    };
    const onError = (error: Error): void => reject(new Broken(error, wasSent));
    call.on('socket', (socket) => {
      if (socket.connecting) socket.once(isSecure ? 'secureConnect' : 'connect', onConnect);
      else onConnect();
    });
    call.on('error', onError).on('close', () => clearTimeout(timer));
    call.on('response', (response) => {
      const head = { status: response.statusCode!, headers: response.headers };
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on('error', onError).on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        if ((bytes += chunk.length) <= MOST_BYTES) return;
        resolve({ ...head, text: '', isTooLong: true });
        call.destroy();
      });
      response.on('end', () => {
        const text = new TextDecoder().decode(Buffer.concat(chunks));
        resolve({ ...head, text, isTooLong: false, body: attempt(() => JSON.parse(text) as unknown) });
      });
    });
    call.end(body);
  });
}
