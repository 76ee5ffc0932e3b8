/**
 * Remembers the state that outlives modules (globals, built-in objects and their prototypes, the environment, the
 * listeners of `process`), and puts it back after each run.
 */

import { EventEmitter } from 'node:events';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { inspect } from 'node:util';
import { changeFolder } from './originals.ts';

const require = createRequire(import.meta.url);
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { is } = Object;

type Key = string | symbol;
type Listener = (...args: unknown[]) => void;

interface Remembered {
  object: Record<Key, unknown>;
  keys: Key[];
  descriptors: PropertyDescriptor[];
  prototype: object | null;
  extensible: boolean;
}

const MODULES = [
  'assert',
  'child_process',
  'crypto',
  'dns',
  'events',
  'fs',
  'fs/promises',
  'http',
  'https',
  'module',
  'net',
  'os',
  'path',
  'readline',
  'stream',
  'timers',
  'timers/promises',
  'tls',
  'url',
  'util',
  'zlib',
];

/** Getters on the global object that hand out shared objects. The rest would load code that few tests use. */
const LAZY_GLOBALS = [
  'AbortController',
  'AbortSignal',
  'Buffer',
  'crypto',
  'performance',
  'TextDecoder',
  'TextEncoder',
];

/**
 * Node.js sets the first for good on a `fetch`, and the packages theirs as they load. They are no state of the tests',
 * unless they change again.
 */
const SET_ONCE = /^Symbol\((?:undici\.|graceful-fs\.queue|@reflect-metadata:registry)/;

const EMITTERS = new Set<NodeJS.EventEmitter>([process, process.stdin, process.stdout, process.stderr]);

/** Setters keep these values out of sight. */
const SETTINGS = [
  [EventEmitter, 'defaultMaxListeners'],
  [EventEmitter, 'captureRejections'],
  [require('node:http'), 'globalAgent'],
  [process, 'title'],
] as [Record<string, unknown>, string][];

export class Realm {
  readonly #remembered: Remembered[];
  readonly #process = process;
  readonly #env = process.env;
  readonly #variables = { ...process.env };
  readonly #cwd = process.cwd();
  readonly #listeners = new Map([...EMITTERS].map((emitter) => [emitter, listenersOf(emitter)]));
  readonly #settings = SETTINGS.map(([owner, key]) => owner[key]);
  readonly #clearTimings = [performance.clearMarks.bind(performance), performance.clearMeasures.bind(performance)];

  /** `more` are the runner's own shared objects. */
  constructor(more: object[]) {
    this.#remembered = [...new Set([...sharedObjects(), ...more])].map(remember);
  }

  /** Says what could not be put back, in which case the process must not be used again. */
  restore(): string | undefined {
    this.#restoreListeners();
    for (const clear of this.#clearTimings) clear();
    for (const [at, [owner, key]] of SETTINGS.entries())
      if (owner[key] !== this.#settings[at]) owner[key] = this.#settings[at];
    let stuck: string | undefined;
    let changed = false;
    // A plain loop, since a mutant may have broken the iterators of arrays.
    for (let at = 0; at < this.#remembered.length; at++) {
      const remembered = this.#remembered[at]!;
      if (isUnchanged(remembered)) continue;
      changed ||= remembered.object !== globalThis;
      stuck = putBack(remembered) ?? stuck;
    }
    if (changed) syncBuiltinESMExports();
    for (const name of Object.keys(this.#env)) if (!(name in this.#variables)) delete this.#env[name];
    // Not `for … in`, which would also list what a test has added to `Object.prototype` for good.
    for (const name of Object.keys(this.#variables))
      if (this.#env[name] !== this.#variables[name]) this.#env[name] = this.#variables[name];
    this.#process.exitCode = undefined;
    return stuck && `${stuck} cannot be put back`;
  }

  /** Apart from `restore`, since a run may have deleted the folder, which is only made again afterwards. */
  enterFolder(): void {
    changeFolder(this.#cwd);
  }

  #restoreListeners(): void {
    for (const [emitter, listeners] of this.#listeners) {
      for (const name of new Set([...emitter.eventNames(), ...listeners.keys()])) {
        const before = listeners.get(name) ?? [];
        const after = emitter.rawListeners(name) as Listener[];
        for (const listener of after) if (!before.includes(listener)) emitter.removeListener(name, listener);
        for (const listener of before) if (!after.includes(listener)) emitter.on(name, listener);
      }
    }
  }
}

function listenersOf(emitter: NodeJS.EventEmitter): Map<Key, Listener[]> {
  return new Map(emitter.eventNames().map((name) => [name, emitter.rawListeners(name) as Listener[]]));
}

function sharedObjects(): object[] {
  const exported = MODULES.map((name) => require(`node:${name}`) as object);
  const lazy = LAZY_GLOBALS.map((name) => (globalThis as Record<string, unknown>)[name]);
  const globals = ownKeys(globalThis)
    .filter((key) => typeof key === 'string' && !key.startsWith('__'))
    .map((key): unknown => getOwnPropertyDescriptor(globalThis, key)?.value);
  const hidden: unknown[] = [
    getPrototypeOf(Uint8Array),
    getPrototypeOf([][Symbol.iterator]()),
    getPrototypeOf(getPrototypeOf([][Symbol.iterator]())!),
    getPrototypeOf(performance),
    getPrototypeOf(crypto),
    Intl.DateTimeFormat,
    Intl.NumberFormat,
    require.extensions,
    process.argv,
    process.execArgv,
    process.versions,
    inspect.defaultOptions,
  ];
  const objects = [globalThis, ...globals, ...lazy, ...hidden, ...exported, ...EMITTERS].filter(isObject);
  const members = exported.flatMap((module) => Object.values(Object.getOwnPropertyDescriptors(module)));
  const classes = members
    .map(({ value }): unknown => value)
    .filter((value) => typeof value === 'function' && /^[A-Z]/.test(value.name));
  const prototypes = [...objects, ...(classes as object[])].map(
    (object): unknown => getOwnPropertyDescriptor(object, 'prototype')?.value,
  );
  return [...objects, ...prototypes.filter(isObject)];
}

function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

function remember(object: object): Remembered {
  const keys = ownKeys(object);
  return {
    object: object as Remembered['object'],
    keys,
    descriptors: keys.map((key) => getOwnPropertyDescriptor(object, key)!),
    prototype: getPrototypeOf(object),
    extensible: isExtensible(object),
  };
}

function isUnchanged({ object, keys, descriptors, prototype, extensible }: Remembered): boolean {
  if (ownKeys(object).length !== keys.length) return false;
  if (getPrototypeOf(object) !== prototype || isExtensible(object) !== extensible) return false;
  for (let at = 0; at < keys.length; at++) {
    const { value, configurable, writable } = descriptors[at]!;
    if (!configurable && !writable) continue;
    // Reading a property costs a fraction of asking for its descriptor.
    const isPlain = typeof value === 'function' || keys[at] === 'name' || keys[at] === 'length';
    const isSame = isPlain && object !== globalThis && value !== undefined && object[keys[at]!] === value;
    if (!isSame && !holds(object, keys[at]!, descriptors[at]!)) return false;
  }
  return true;
}

function holds(object: object, key: Key, before: PropertyDescriptor): boolean {
  const after = getOwnPropertyDescriptor(object, key);
  if (!after) return false;
  // oxlint-disable-next-line typescript/unbound-method
  return (
    (is(after.value, before.value) && after.get === before.get && after.writable === before.writable) ||
    isBookkeeping(object, key, before)
  );
}

function putBack(remembered: Remembered): string | undefined {
  const { object, keys, descriptors, prototype, extensible } = remembered;
  if (isExtensible(object) !== extensible || !Reflect.setPrototypeOf(object, prototype)) return 'a frozen object';
  const known = new Set(keys);
  for (const key of ownKeys(object)) {
    if (known.has(key)) continue;
    const descriptor = getOwnPropertyDescriptor(object, key)!;
    if (SET_ONCE.test(String(key)) || isBookkeeping(object, key, descriptor)) {
      keys.push(key);
      descriptors.push(descriptor);
    } else if (!deleteProperty(object, key)) return String(key);
  }
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at]!;
    if (!holds(object, key, descriptors[at]!) && !defineProperty(object, key, descriptors[at]!)) return String(key);
  }
  return undefined;
}

/** Node.js keeps its own counters and queues on these objects. */
function isBookkeeping(object: object, key: Key, { value }: PropertyDescriptor): boolean {
  return (
    EMITTERS.has(object as EventEmitter) &&
    typeof value !== 'function' &&
    (typeof key === 'symbol' || /^_[a-z]/.test(key))
  );
}
