/** Notices when a run touches the clock, chance, the network, another process or native code. */

import childProcess, { type ChildProcess } from 'node:child_process';
import crypto from 'node:crypto';
import dgram from 'node:dgram';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import { isNativeClient, notePort } from '../guard/connections.cts';
import { watcher } from '../guard/guard.cts';
import { observe, wrap } from '../guard/wrap.cts';
import { directCallerOf } from './caller.ts';
import { isCompiling } from './compiling.ts';
import { beforeEffect } from './read-only.ts';

const LEVELS = ['none', 'variable', 'outside', 'shared'] as const;
export type Contact = (typeof LEVELS)[number];

export interface Contacts {
  level: Contact;
  /** Whether something ran that can write files, or wake the process, unseen. */
  unwatched: boolean;
  children: ChildProcess[];
  /** Ends each connection, server and channel that the run opened. */
  closers: (() => unknown)[];
}

/** Most of lodash reads the clock as it loads, only to decide whether to dress up a wrapper's `toString`. */
const READS_INNOCENTLY = /\/lodash(?:-es)?\/_shortOut\.js$/;

let contacts: Contacts = { level: 'none', unwatched: false, children: [], closers: [] };
let readings = 0;
const ownPorts = new Set<number>();

/** What it returns fills up as the run goes. */
export function startContacts(): Contacts {
  ownPorts.clear();
  return (contacts = { level: 'none', unwatched: false, children: [], closers: [] });
}

/** Stays the same for as long as nothing but the tests' own code can have changed a value. */
export function contactMark(): number {
  return contacts.unwatched ? NaN : readings;
}

export function touch(level: Contact): void {
  if (isCompiling()) return;
  if (level === 'shared') beforeEffect();
  if (LEVELS.indexOf(level) > LEVELS.indexOf(contacts.level)) contacts.level = level;
}

export function touchUnwatched(level: Contact): void {
  // Unseen, it may write where the config allows that, as to a SQLite file.
  touch(level === 'outside' && watcher.policy?.allowed.length ? 'shared' : level);
  contacts.unwatched ||= !isCompiling();
}

type Watched = Pick<typeof globalThis, 'Date' | 'Math'>;

/** Call it before the runner loads, which keeps `Date` to put back after fake timers. */
export function watchDate(isRunner: (file: string) => boolean, realm: Watched = globalThis): void {
  const watched = new Proxy(realm.Date, {
    construct: function construct(target, args, newTarget): object {
      if (args.length === 0) vary(construct, isRunner);
      return Reflect.construct(target, args, newTarget === watched ? target : newTarget) as object;
    },
  });
  realm.Date.prototype.constructor = watched;
  realm.Date = watched;
}

/** Call it after the runner has loaded, so that the references that it keeps for itself stay unwatched. */
export function watchClockAndChance(isRunner: (file: string) => boolean): void {
  watchSources(isRunner, [
    ...sourcesIn(globalThis),
    [Object.getPrototypeOf(performance) as object, ['now']],
    [process.hrtime, ['bigint']],
    [process, ['hrtime', 'uptime', 'memoryUsage', 'cpuUsage']],
    [crypto, ['randomBytes', 'randomFill', 'randomFillSync', 'randomInt', 'randomUUID']],
    [Object.getPrototypeOf(crypto.webcrypto) as object, ['getRandomValues', 'randomUUID']],
  ]);
  observe(AbortSignal, 'timeout', () => touchUnwatched('variable'));
  syncBuiltinESMExports();
}

/** A new context has a clock and a generator of its own. */
export function watchContext(isRunner: (file: string) => boolean, realm: Watched): void {
  watchSources(isRunner, sourcesIn(realm));
  watchDate(isRunner, realm);
}

function sourcesIn(realm: Watched): [object, string[]][] {
  return [
    [realm.Date, ['now']],
    [realm.Math, ['random']],
  ];
}

function watchSources(isRunner: (file: string) => boolean, sources: [object, string[]][]): void {
  function apply(source: () => unknown, self: unknown, args: unknown[]): unknown {
    vary(apply, isRunner);
    return Reflect.apply(source, self, args);
  }
  for (const [owner, names] of sources) {
    for (const name of names) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name) as () => unknown, { apply }));
  }
}

export function watchOutside(onSpawn: () => void, isRunner?: (file: string) => boolean): void {
  const started = (): void => {
    if (isCompiling()) return;
    beforeEffect();
    touchUnwatched('outside');
  };
  const spawned = (): void => {
    started();
    if (!isCompiling()) onSpawn();
  };
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) observe(childProcess, name, spawned);
  observeMethod(childProcess.ChildProcess.prototype, 'spawn', (child) => {
    if (!isCompiling()) contacts.children.push(child);
    spawned();
  });
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(target, args, newTarget): object {
      started();
      return Reflect.construct(target, args, newTarget) as object;
    },
  });

  wrap(net.Server.prototype, 'listen', ([address], call, self) => {
    const server = self as net.Server;
    contacts.closers.push(() => server.listening && server.close());
    const anyPort = typeof address === 'function' || (!portOf(address) && !isSocketPath(address));
    touch(anyPort || ownPorts.has(portOf(address)) ? 'variable' : 'shared');
    const result = call();
    notePort(server, ownPorts);
    return result;
  });
  observeMethod(net.Socket.prototype, 'connect', (socket, [address]) => {
    contacts.closers.push(() => socket.destroy());
    touch(ownPorts.has(portOf(Array.isArray(address) ? address[0] : address)) ? 'variable' : 'shared');
  });
  closeChannelsAfterRuns();
  // A signal wakes a process that looks idle.
  observe(process, 'kill', () => touchUnwatched('variable'));
  observe(dgram.Socket.prototype, 'bind', () => touch('shared'));

  // An addon cannot be loaded twice, so each run gets the first one's exports.
  const addons = new Map<unknown, unknown>();
  wrap(process, 'dlopen', ([module, file], call) => {
    if (!isRunner?.(file as string)) started();
    if (isNativeClient(file)) touch('shared');
    const loading = module as { exports: unknown };
    if (addons.has(file)) loading.exports = addons.get(file);
    else call();
    addons.set(file, loading.exports);
  });
  syncBuiltinESMExports();
}

/** Mock servers and stores open these as they load. One that stayed open would also hear, and answer, later runs. */
function closeChannelsAfterRuns(): void {
  const { prototype } = workerThreads.BroadcastChannel;
  const watched = new Proxy(workerThreads.BroadcastChannel, {
    construct(target, args, newTarget): object {
      const channel = Reflect.construct(target, args, newTarget) as object;
      if (!isCompiling()) contacts.closers.push(prototype.close.bind(channel));
      return channel;
    },
  });
  if (Object.is(globalThis.BroadcastChannel, workerThreads.BroadcastChannel))
    Object.assign(globalThis, { BroadcastChannel: watched });
  prototype.constructor = workerThreads.BroadcastChannel = watched;
}

function vary(trap: (...args: never[]) => unknown, isRunner: (file: string) => boolean): void {
  readings++;
  if (contacts.level !== 'none') return;
  const caller = directCallerOf(trap);
  if (!isRunner(caller) && !READS_INNOCENTLY.test(caller)) touch('variable');
}

function observeMethod<T extends object>(prototype: T, name: string, notice: (self: T, args: unknown[]) => void): void {
  wrap(prototype, name, (args, call, self) => {
    notice(self as T, args);
    return call();
  });
}

function portOf(address: unknown): number {
  return Number(typeof address === 'object' ? address && Reflect.get(address, 'port') : address) || 0;
}

function isSocketPath(address: unknown): boolean {
  if (typeof address === 'string') return Number.isNaN(Number(address));
  return typeof (address as { path?: unknown } | null | undefined)?.path === 'string';
}
