/**
 * Notices a call that reads the clock, chance or its surroundings, and stops one that would change anything outside
 * itself. The sandbox keeps the machine safe. This keeps such a call from becoming a test, which has no sandbox.
 */

import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import workerThreads from 'node:worker_threads';

/** Into another year, month, day of the week and half of the day. */
const SKEW_MS = ((411 * 24 + 11) * 60 + 37) * 60_000;
/** Around the clock, with odd offsets, and summer time in both halves of the year. */
const OTHER_ZONES = ['Pacific/Marquesas', 'Pacific/Chatham', 'Asia/Kathmandu', 'America/St_Johns', 'Asia/Tokyo'];
/** Every test has the first, and Node.js itself looks at the second in each `require`. */
const USUAL_VARIABLE = /^(?:NODE_ENV|WATCH_REPORT_DEPENDENCIES)$/;
const FUNCTIONS = /^[a-z]/;
const LOADER = /node:internal\/modules\/|\/jest-runtime\//;

type Realm = typeof globalThis;
type Callable = (...args: unknown[]) => unknown;

export class Fence {
  /** Whether a call is under way. */
  isUp = false;
  isTouched = false;
  /** While modules load, chance keeps to one end of its range, and a skewed clock is ahead. */
  isLoading = true;
  /** Whether a module has looked for a variable that the plain tests have, and the strict policy withholds. */
  missesVariable = false;
  /** Each moves the process to another time zone. */
  readonly moves: (() => void)[] = [];
  readonly #isSkewed: boolean;
  readonly #realm: Realm;
  #date: DateConstructor | undefined;
  readonly #undo: (() => void)[] = [];

  constructor(realm: Realm, isSkewed: boolean, withheld: string[]) {
    this.#isSkewed = isSkewed;
    // A project that names its zone may count on it.
    if (isSkewed && process.env.TZ === undefined) {
      const { env } = process;
      env.TZ = OTHER_ZONES[0];
      this.moves = OTHER_ZONES.toReversed().map((zone) => () => void (env.TZ = zone));
      this.#undo.push(() => delete env.TZ);
    }
    this.#realm = realm;
    this.#watchClockAndChance(realm);
    const refused: [object, RegExp][] = [
      [realm, /^(?:setTimeout|setInterval|fetch)$/],
      [timers, /^set(?:Timeout|Interval)$/],
      [timerPromises, /^set(?:Timeout|Interval)$/],
      [realm.process, /^(?:exit|reallyExit|abort|kill|chdir|umask|dlopen|on|once)$/],
      [fs, FUNCTIONS],
      [fs.promises, FUNCTIONS],
      [childProcess, FUNCTIONS],
      [dns, /^(?:lookup|resolve|reverse)/],
      [dns.promises, /^(?:lookup|resolve|reverse)/],
      [net.Socket.prototype, /^(?:connect|write|_write|_writev|end)$/],
      [net.Server.prototype, /^listen$/],
      [dgram.Socket.prototype, /^(?:bind|send)$/],
      [workerThreads, /^Worker$/],
    ];
    for (const [owner, names] of refused) this.#intercept(owner, names, (call) => this.#refuse(call, owner === fs));
    this.#intercept(realm.console, FUNCTIONS, () => undefined);
    for (const stream of [process.stdout, process.stderr]) this.#replace(stream, 'write', this.#muted(stream.write));
    const notice = <T,>(key: string | symbol, value: T): T => {
      this.isTouched ||= this.isUp && !USUAL_VARIABLE.test(String(key));
      this.missesVariable ||= this.isLoading && !value && withheld.includes(key as string);
      return value;
    };
    const env = new Proxy(realm.process.env, {
      get: (target, key): unknown => notice(key, Reflect.get(target, key)),
      has: (target, key) => notice(key, Reflect.has(target, key)),
      ownKeys: (target) => notice('', Reflect.ownKeys(target)),
      set: (target, key, value) => notice('', this.isUp || Reflect.set(target, key, value)),
    });
    this.#replace(realm.process, 'env', env);
    syncBuiltinESMExports();
  }

  /** A set-up file may have put a fake clock in since. */
  renew(): void {
    if (this.#realm.Date !== this.#date) this.#watchClockAndChance(this.#realm);
  }

  remove(): void {
    for (const undo of this.#undo.splice(0).toReversed()) undo();
    syncBuiltinESMExports();
  }

  #watchClockAndChance(realm: Realm): void {
    const noticed: [object, RegExp][] = [
      [Object.getPrototypeOf(realm.performance) as object, /^now$/],
      [realm.process.hrtime, /^bigint$/],
      [realm.process, /^(?:hrtime|uptime|memoryUsage|cpuUsage|cwd)$/],
      [os, FUNCTIONS],
      [crypto, /^(?:random|generate)/],
      [Object.getPrototypeOf(crypto.webcrypto) as object, /^(?:getRandomValues|randomUUID)$/],
    ];
    const touch = (): boolean => (this.isTouched ||= this.isUp);
    for (const [owner, names] of noticed) this.#intercept(owner, names, (call) => (touch(), call()));
    const { Date: RealDate, Math: math } = realm;
    const [realNow, realRandom] = [RealDate.now, math.random];
    const now = (): number => {
      touch();
      return realNow() + (this.isLoading && this.#isSkewed ? SKEW_MS : 0);
    };
    const random = (): number => {
      touch();
      return this.isLoading ? realRandom() / 100 + (this.#isSkewed ? 0.99 : 0) : realRandom();
    };
    const date: DateConstructor = new Proxy(RealDate, {
      apply: () => new RealDate(now()).toString(),
      construct: (target, args, newTarget): object =>
        Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === date ? target : newTarget) as object,
    });
    this.#replace(RealDate, 'now', now);
    this.#replace(RealDate.prototype, 'constructor', date);
    this.#replace(realm, 'Date', (this.#date = date));
    this.#replace(math, 'random', random);
  }

  /** A module that is required late reads its own file. */
  #refuse(call: () => unknown, mayLoad: boolean): unknown {
    const error = new Error('testbite stopped a call that reaches outside itself');
    if (mayLoad && LOADER.test(error.stack?.split('\n')[5] ?? '')) {
      this.isUp = false;
      try {
        return call();
      } finally {
        this.isUp = true;
      }
    }
    this.isTouched = true;
    throw error;
  }

  #muted(write: (...args: never[]) => unknown): unknown {
    return new Proxy(write, { apply: (target, self, args): unknown => this.isUp || Reflect.apply(target, self, args) });
  }

  /** `instead` runs only while the fence is up. */
  #intercept(owner: object, names: RegExp, instead: (call: () => unknown) => unknown): void {
    const around = (call: () => unknown): unknown => (this.isUp ? instead(call) : call());
    // A socket inherits its `write`, and one that the sandbox has cut off never gets further.
    for (const name of new Set([...Object.getOwnPropertyNames(owner), 'write'])) {
      const original: unknown = names.test(name) && name !== 'promises' && Reflect.get(owner, name);
      if (typeof original !== 'function') continue;
      const proxy = new Proxy(original as Callable, {
        apply: (target, self, args) => around(() => Reflect.apply(target, self, args)),
        construct: (target, args, newTarget) => around(() => Reflect.construct(target, args, newTarget)) as object,
      });
      this.#replace(owner, name, proxy);
    }
  }

  #replace(owner: object, name: string, value: unknown): void {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    const enumerable = before?.enumerable ?? false;
    if (!Reflect.defineProperty(owner, name, { value, enumerable, writable: true, configurable: true })) return;
    this.#undo.push(() => (before ? Reflect.defineProperty(owner, name, before) : Reflect.deleteProperty(owner, name)));
  }
}
