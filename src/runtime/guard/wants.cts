/**
 * Under the strict policy, notes what a process asks for and may have been kept from. It cannot see the machine:
 * src/copy/strict/wants.ts works out which of these the policy is to blame for. All that it stops is a test of an app
 * that would leave the loopback, where no sandbox does so.
 */

import dgram from 'node:dgram';
import dns from 'node:dns';
import { errorMonitor, type EventEmitter } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { dirname, resolve } from 'node:path';
import { type Caller, callerIn } from './caller.cts';
import { watchClients } from './connections.cts';
import { observeCalls, pathOf } from './file-calls.cts';
import { isWithin, type Policy } from './policy.cts';
import { observe, wrap } from './wrap.cts';

/** `tcp` and `udp` name `host:port`. `said` is what a native client said as it failed, and `ran` its command line. */
export type WantKind = 'tcp' | 'udp' | 'socket' | 'lookup' | 'read' | 'write' | 'variable' | 'said' | 'ran';

type Note = (kind: WantKind, what: string, caller?: Caller) => void;

const READS = 'open readFile readdir opendir stat lstat access exists realpath copyFile cp'.split(' ');
const LOOPBACK = /^(?:|localhost|::1|127(?:\.\d+){3})$/i;
const { existsSync, readFileSync } = fs;

export function watchWants(policy: Policy, withheld: string, note: Note): void {
  const listed = readFileSync(withheld, 'utf8').split('\0').filter(Boolean);
  const work = `${policy.copy}/work/`;
  const leftOut = listed.filter((entry) => entry.startsWith('/'));
  const mayBeHidden = (path: string): boolean =>
    path.startsWith(work)
      ? leftOut.some((secret) => isWithin(path, secret))
      : isWithin(path, `${policy.copy}/home`) ||
        !(isWithin(path, dirname(policy.cache)) || /\/node_modules\b/.test(path));
  const read = (file: unknown): void => {
    try {
      const path = resolve(pathOf(file) ?? '/');
      if (mayBeHidden(path) && !existsSync(path)) note('read', path, callerIn(work));
    } catch {
      // The call itself will say what is wrong with its argument, or that the current folder is gone.
    }
  };
  observeCalls(READS, ([file]) => read(file));
  observe(process, 'loadEnvFile', ([file]) => read(file ?? '.env'));
  watchVariables(new Set(listed), (name) => note('variable', name, callerIn(work)));
  watchNetwork(note);
}

/** Only a name that is not set gets as far as the prototype, which Jest's copy of the variables has too. */
function watchVariables(withheld: Set<unknown>, onMissed: (name: string) => void): void {
  const notice = (name: string | symbol): unknown => withheld.has(name) && onMissed(name as string);
  const behind = new Proxy(
    {},
    {
      get: (target, name): unknown => (notice(name), Reflect.get(target, name)),
      has: (target, name) => (notice(name), Reflect.has(target, name)),
    },
  );
  const own = Object.getPrototypeOf(process.env) as object;
  Object.setPrototypeOf(own === Object.prototype ? process.env : own, behind);
}

function watchNetwork(note: Note): void {
  const isFenced = process.env.TESTBITE_LOOPBACK_ONLY === '1';
  wrap(net.Socket.prototype, 'connect', (given, call, socket) => {
    const [first, second] = (Array.isArray(given[0]) ? given[0] : given) as unknown[];
    const plain = typeof first !== 'object' && Number(first) >= 0 ? { port: first, host: second } : { path: first };
    const { port, host, path } = (typeof first === 'object' && first ? first : plain) as Record<string, unknown>;
    const isPath = typeof path === 'string' && path !== '';
    const where = isPath && !path.startsWith('\0') ? resolve(path) : path;
    const failed = (): void => (isPath ? note('socket', where as string) : note('tcp', addressOf(host, port)));
    (socket as EventEmitter)
      .once(errorMonitor, failed)
      .once('connect', () => (socket as EventEmitter).off(errorMonitor, failed));
    if (!isFenced || isPath || typeof host !== 'string' || LOOPBACK.test(host)) return call();
    const refusal = Object.assign(new Error(`testbite allows no connection to ${host}`), { code: 'ENETUNREACH' });
    process.nextTick(() => (socket as net.Socket).destroy(refusal));
    // Writes wait for a socket that is connecting.
    return Object.assign(socket as net.Socket, { connecting: true });
  });
  const ownPorts = new Set<unknown>();
  observe(dgram.Socket.prototype, 'bind', ([port]) =>
    ownPorts.add((port as { port?: number } | undefined)?.port ?? port),
  );
  const sent = (port: unknown, host: unknown): unknown =>
    Number(port) > 0 && !ownPorts.has(port) && note('udp', addressOf(host, port));
  observe(dgram.Socket.prototype, 'connect', ([port, host]) => sent(port, host));
  observe(dgram.Socket.prototype, 'send', (args) =>
    typeof args[2] === 'number' ? sent(args[3], args[4]) : sent(args[1], args[2]),
  );
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.keys(owner).filter((key) => /^(?:lookup$|resolve)/.test(key)))
      observe(owner, name, ([host]) => typeof host === 'string' && note('lookup', host));
  }
  watchClients((command) => note('ran', command));
}

function addressOf(host: unknown, port: unknown): string {
  return `${typeof host === 'string' ? host : ''}:${Number(port)}`;
}
