/** Where tests know the app by the proxy's address, puts each side's address in the place of the other's. */

import type { IncomingMessage } from 'node:http';
import { literally } from '../../core/pattern.ts';
import { paired } from './recorder.ts';

const WITH_LINKS = /^(?:text\/html|application\/(?:[\w.-]+\+)?json)\b/i;

export interface Disguise {
  /** Each takes and gives names and values in turn. */
  toApp(headers: string[]): string[];
  toTest(headers: string[]): string[];
  /** For an answer that has to be read whole, since it may hold links. */
  rewriterOf(response: IncomingMessage): ((body: Buffer) => Buffer) | undefined;
}

export const UNDISGUISED: Disguise = { toApp: (same) => same, toTest: (same) => same, rewriterOf: () => undefined };

export function disguise(real: URL, seen: URL): Disguise {
  const [inward, outward] = [swap(seen, real), swap(real, seen)];
  const map = (headers: string[], change: (name: string, value: string) => string): string[] =>
    paired(headers).flatMap(([name, value]) => [name, change(name.toLowerCase(), value)]);
  return {
    toApp: (headers) =>
      map(headers, (name, value) => (name === 'host' && value === seen.host ? real.host : inward(value))),
    // A client keeps no cookie of another domain, and the flags stay for the test to check.
    toTest: (headers) =>
      map(headers, (name, value) => (name === 'set-cookie' ? value.replace(/;\s*domain=[^;]*/i, '') : outward(value))),
    rewriterOf: ({ headers, statusCode }) =>
      WITH_LINKS.test(headers['content-type'] ?? '') && statusCode !== 206
        ? (body) => Buffer.from(outward(body.toString('latin1')), 'latin1')
        : undefined,
  };
}

function swap(from: URL, to: URL): (text: string) => string {
  const origin = new RegExp(String.raw`${literally(from.origin)}(?![\w:@-]|\.\w)`, 'g');
  return (text) => text.replaceAll(origin, to.origin);
}
