/** Reads an app's address, and keeps testbite on the loopback. It goes by the spelling, and looks no name up. */

import { hostOf, isLoopback } from '../core/allowance.ts';
import { usageError, type UserError } from '../core/errors.ts';

const EXAMPLE = 'http://localhost:3000';

/** `source` is the flag or key that gave it. */
export function readAddress(given: string, source: string, allowRemote: boolean): URL {
  const url = resolveAddress(given);
  if (!url || url.port === '0') {
    const hint = /^[\w.-]+:[1-9]\d{1,4}(?:\/|$)/.test(given) ? `http://${given}` : EXAMPLE;
    const shown = given.replace(/[^/]*@/, '');
    throw usageError(`${source} must be an http or https address, but found "${shown}".`, `For example: ${hint}`);
  }
  if (!allowRemote && !isLocal(url)) throw offLoopback(`${source} names`, url);
  if (url.username || url.password) {
    throw usageError(
      `${source} holds a user name or a password.`,
      `Give it as ${baseOf(url)}, and put those under "app.identities" in the config.`,
    );
  }
  // Servers print these as their address, and browsers refuse them.
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = 'localhost';
  return url;
}

/** The parser brings each spelling of an address, such as `2130706433`, to the usual one. */
export function resolveAddress(given: string, base?: URL): URL | undefined {
  const url = URL.canParse(given, base?.href) ? new URL(given, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

export function isLocal({ hostname }: URL): boolean {
  return isLoopback(hostOf(hostname)) || isLocalName(hostname) || /^\[::ffff:7f[\da-f]{2}:[\da-f]+\]$/.test(hostname);
}

/** testbite never asks a resolver about these, so they can lead nowhere else. */
export function isLocalName(hostname: string): boolean {
  return /(?:^|\.)localhost\.?$/.test(hostname);
}

/** `subject` ends in its verb, as "--url names" does. */
export function offLoopback(subject: string, url: URL): UserError {
  return usageError(
    `${subject} ${url.origin}, which is not on this machine's loopback. Tests send bad input, and change data.`,
    `Run the app on an address such as ${EXAMPLE}. If that server is yours and you can lose its data, pass --allow-remote.`,
  );
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

/** With no slash at its end, so that a path can follow. */
export function baseOf({ pathname, origin }: URL, at = origin): string {
  return at + pathname.replace(/\/+$/, '');
}
