/**
 * Tells which of the things that a strict run asked for the policy kept from it, and words each with its remedy.
 * What the machine itself lacks, such as a port on which nothing listens, is a failure like any other.
 */

import { existsSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { hostOf, isLoopback } from '../../core/allowance.ts';
import { realOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import { hasAbstractSocket, mayListen } from '../../process/listeners.ts';
import type { Caller } from '../../runtime/guard/caller.cts';
import type { WantKind } from '../../runtime/guard/wants.cts';
import type { Grants } from './grants.ts';

export interface Want {
  kind: WantKind;
  what: string;
  caller: Caller;
}

export interface Surroundings {
  /** The user's root, the copy's root and home, and the folder of all the copies. */
  original: string;
  root: string;
  home: string;
  scratch: string;
  /** Where the paths of `sandbox.allow` start. */
  configDir: string;
  grants: Grants;
  /** From the project's root. */
  leftOut: string[];
  cutsNetwork: boolean;
}

/** These never resolve. */
const NO_HOST = /\.(?:invalid|example)\.?$/;
/** The sandbox has its own. */
const OF_THE_KERNEL = /^\/(?:proc|dev)\//;
const ONLY_THE_APP = 'and a test of an app may reach only the app';
const ADDRESS = /^[\d.]+$|:/;

export function needing(what: string, entry: string): string {
  return `${what}, which needs ${JSON.stringify(entry)} in "sandbox.allow"`;
}

function never(what: string): string {
  return `${what}, which "sandbox.allow" cannot open`;
}

export function blockedNetwork({ kind, what }: Want, around: Surroundings): string | undefined {
  const { ports, isAlone } = around.grants;
  if (!around.cutsNetwork && (!isAlone || kind !== 'tcp')) return undefined;
  if (kind === 'socket') return blockedSocket(what, around);
  const at = kind === 'lookup' ? what.length : what.lastIndexOf(':');
  const [host, port] = [hostOf(what.slice(0, at)), Number(what.slice(at + 1))];
  const isLocal = isLoopback(host) || host.endsWith('.localhost') || host === hostname().toLowerCase();
  if (isAlone && !isLocal && kind === 'tcp') return `a connection to ${what}, ${ONLY_THE_APP}`;
  if (NO_HOST.test(host) || !around.cutsNetwork) return undefined;
  if (kind === 'lookup') {
    const isKnown = isLocal || ADDRESS.test(host) || ports.some((open) => open.host === host);
    if (isAlone && !isKnown) return `a lookup of ${host}, ${ONLY_THE_APP}`;
    return isKnown ? undefined : needing(`a lookup of ${host}`, `${host}:PORT`);
  }
  if (isLocal && !mayListen(kind === 'udp' ? 'udp' : 'tcp', port)) return undefined;
  const endpoint = `${host.includes(':') ? `[${host}]` : host}:${port}`;
  if (kind === 'udp') return never(`a UDP packet to ${endpoint}`);
  // Inside, the name of an allowed host stands for an address of the loopback.
  if (ports.some((open) => open.port === port && (open.host === host || host.startsWith('127.77.')))) return undefined;
  const connection = `a connection to ${endpoint}`;
  if (isAlone) return `${connection}, ${ONLY_THE_APP}`;
  return needing(connection, ADDRESS.test(host) && !isLocal ? `HOSTNAME:${port}` : endpoint);
}

function blockedSocket(given: string, around: Surroundings): string | undefined {
  if (given.startsWith('\0')) {
    const name = given.slice(1).replace(/\0+$/, '');
    return hasAbstractSocket(name) ? never(`a connection to the abstract socket @${name}`) : undefined;
  }
  const path = outsideOf(given, around);
  if (path === undefined || !existsSync(path) || isOpened(given, around)) return undefined;
  return needing(`a connection to the socket ${nameOf(path, around)}`, entryOf(path, around));
}

export function blockedRead({ what, caller }: Want, around: Surroundings): string | undefined {
  const given = isAbsolute(what) ? what : join(around.root, what);
  const path = outsideOf(given, around);
  if (path === undefined || !existsSync(path) || isOpened(given, around)) return undefined;
  const name = nameOf(path, around);
  if (isWithin(given, around.root) && !around.leftOut.some((secret) => isWithin(name, secret))) return undefined;
  if (caller === 'tool' || (caller === 'library' && isCustomary(path, around))) return undefined;
  if (isWithin(given, around.home)) return `a read of ${name}, and the tests get an empty home folder`;
  return holdsPrivate(path, around) ? undefined : needing(`a read of ${name}`, entryOf(path, around));
}

/** Libraries look for dotfiles, and for their settings in each folder above, and do well without. */
function isCustomary(path: string, around: Surroundings): boolean {
  const isAbove = [around.original, around.root].some((root) => isWithin(root, dirname(path)));
  const isSetting = isAbove && !around.leftOut.includes(nameOf(path, around));
  return isSetting || basename(path).startsWith('.') || /^(?:~\/)?\./.test(nameOf(path, around));
}

export function blockedWrite(given: string, around: Surroundings): string {
  if (isWithin(given, around.scratch)) return never('a write beside its private copy');
  const write = `a write to ${nameOf(given, around)}`;
  let dir = dirname(given);
  while (!existsSync(dir)) dir = dirname(dir);
  const wanted = holdsPrivate(dir, around) ? given : dir;
  return isOpened(given, around) ? never(write) : needing(write, entryOf(wanted, around));
}

/** For a write that came to nothing in the sandbox, or to a throwaway folder: whether it would meet the user's files. */
export function weightOfWrite(path: string, around: Surroundings): 'none' | 'possible' | 'certain' {
  if (isWithin(path, around.scratch) || around.grants.writable.some((dir) => isWithin(path, realOf(dir) ?? dir)))
    return 'none';
  const isThere = existsSync(path);
  if (!isThere && (!existsSync(dirname(path)) || dirname(path) === '/tmp')) return 'none';
  const isUsers = [around.original, homedir()].some((dir) => isWithin(path, dir));
  return isUsers || (isThere && !isWithin(path, '/tmp')) ? 'certain' : 'possible';
}

/** The path that the plain tests would mean by it. */
function outsideOf(path: string, { original, root, home, scratch }: Surroundings): string | undefined {
  if (isWithin(path, root)) return join(original, relative(root, path));
  if (isWithin(path, home)) return join(homedir(), relative(home, path));
  return isWithin(path, scratch) || !isAbsolute(path) || OF_THE_KERNEL.test(path) ? undefined : path;
}

function isOpened(path: string, { grants }: Surroundings): boolean {
  return grants.opened.some((dir) => isWithin(realOf(path) ?? path, realOf(dir) ?? dir));
}

function holdsPrivate(dir: string, { original }: Surroundings): boolean {
  return [original, homedir(), tmpdir(), '/tmp'].some((place) => isWithin(place, dir));
}

function nameOf(path: string, { original }: Surroundings): string {
  if (isWithin(path, original)) return relative(original, path) || '.';
  return isWithin(path, homedir()) ? join('~', relative(homedir(), path)) : path;
}

export function entryOf(path: string, around: Surroundings): string {
  if (!isWithin(path, around.original)) return nameOf(path, around);
  const name = relative(around.configDir, path);
  return name.startsWith('.') ? name : `./${name}`;
}
