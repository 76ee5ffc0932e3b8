/** The entry point of a probe, which stands in for a test file and makes the calls that a search for witnesses orders. */

import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Allowance } from './allowance.cts';
import { Bystanders } from './bystanders.cts';
import { Caller, compile, type Compiled, type Made } from './caller.cts';
import { Fence } from './fence.cts';
import { type Job, nextTurn, runJobs } from './pacing.cts';
import {
  type Answer,
  ANSWERS_FILE,
  type Binding,
  type Loaded,
  type Order,
  ORDER_FILE,
  PROBE_GLOBAL,
  type Seen,
  type Task,
} from './protocol.cts';

/** Its wording is the engine's, and it says that the call is wrong, not what the code is meant to do. */
const ENGINE_ERROR =
  /^Cannot (?:read|set|destructure|convert|use 'in'|access|assign|create|mix|delete|add|define)|is not (?:a function|a constructor|defined|iterable|async iterable|an object)|^Maximum call stack|^Invalid (?:array|string|typed array) length|^Invalid count value|^Reduce of empty|called on (?:null|incompatible|non-object)|^Class constructor|^Right-hand side of|^The "\w+" argument must|^Assignment to constant/;

/** By specifier. They are written in the probe's own text, so that the project's runner resolves them. */
type Loaders = Record<string, { import(): Promise<unknown>; require?: () => unknown }>;
type Scope = Map<string, unknown>;
type Original = Made & { call: Compiled };

/** Whichever runs first calls it: a file with mutants, or the probe's text. It lasts until the realm is put back. */
export function install(realm: typeof globalThis, folder: string): Pick<Probe, 'handle' | 'serve'> {
  const path = join(folder, ORDER_FILE);
  // A runner's config may load the project's code, before there is any order.
  if (!existsSync(path)) return { handle: () => false, serve: () => Promise.resolve() };
  const probe = new Probe(realm, folder, JSON.parse(readFileSync(path, 'utf8')) as Order);
  Object.defineProperty(realm, PROBE_GLOBAL, { value: probe, configurable: true });
  return probe;
}

class Probe {
  readonly handle: Caller['handle'];
  readonly #realm: typeof globalThis;
  readonly #folder: string;
  readonly #order: Order;
  readonly #on: number[];
  readonly #bystanders: Bystanders;
  readonly #fence: Fence;
  readonly #caller: Caller;
  /** The mutants of one function are mostly put the same calls. */
  readonly #originals = new Map<string, Original | undefined>();
  #strays = 0;

  constructor(realm: typeof globalThis, folder: string, order: Order) {
    this.#realm = realm;
    this.#folder = folder;
    this.#order = order;
    this.#on = order.on === undefined ? [] : [order.on];
    this.#bystanders = new Bystanders(order.bystanders ?? []);
    this.#fence = new Fence(realm, order.isSkewed === true, order.withheld);
    this.#caller = new Caller(this.#fence, { ...order, realm }, this.#on);
    this.handle = this.#caller.handle;
  }

  async serve(host: string, loaders: Loaders): Promise<void> {
    if (host !== this.#order.host) return;
    this.#fence.renew();
    const answers = openSync(join(this.#folder, ANSWERS_FILE), 'w');
    const tell = (line: Loaded | Answer): unknown => writeSync(answers, `${JSON.stringify(line)}\n`);
    let fault: string | undefined;
    const scopes: Scope[] = [];
    for (const bindings of this.#order.imports) {
      const scope: Scope = new Map();
      scopes.push(scope);
      // A name that does not load spoils only the calls that use it.
      for (const binding of bindings) {
        await load(binding, loaders, scope).catch((error: unknown) => (fault ??= String(error)));
      }
    }
    this.#fence.isLoading = false;
    await nextTurn();
    tell({ sites: [...this.#caller.sites], fault });

    const release = catchStrays(() => this.#strays++);
    await this.#answerAll(scopes, tell);
    await nextTurn();
    release();
    closeSync(answers);
    this.#fence.remove();
  }

  #answerAll(scopes: Scope[], tell: (answer: Answer) => void): Promise<void> {
    const allowance = new Allowance();
    const jobs = this.#order.tasks.map(function* (this: Probe, task): Job<void> {
      tell(allowance.admits(task.site) ? yield* this.#answer(task, scopes[task.imports]!) : {});
    }, this);
    return runJobs(jobs.values(), () => {
      if (this.#bystanders.isBusy || !this.#caller.isMutated) allowance.pardon();
      if (this.#bystanders.isBusy) this.#bystanders.dismiss();
      this.#caller.rest();
      tell({});
    });
  }

  *#answer(task: Task, scope: Scope): Job<Answer> {
    const original = yield* this.#original(task, scope);
    const { seen } = original ?? {};
    if (!original || !seen || (this.#on.length === 0 && !this.#order.isEdited && isBroken(seen))) return {};
    const facts: Answer = { path: pathOf(original.sites), throws: 'type' in seen };
    if (task.job === 'reach') return { ...facts, sites: [...original.sites] };
    if (task.job === 'show') return (yield* this.#isSteady(original, task)) ? { ...facts, seen } : {};

    const caller = this.#caller;
    const under = function* (on: number[]): Job<Seen | undefined> {
      return (yield* caller.make(original.call, on, seen.isAwaited)).seen;
    };
    const others = yield* this.#bystanders.among(original.sites, task.site!, function* (on) {
      return !isSame(yield* under(on), seen);
    });
    if (others.length > 0) facts.others = others;
    if (!original.sites.has(task.site!)) return facts;
    const mutated = yield* under([task.site!]);
    if (isSame(mutated, seen)) return { ...facts, isReached: true };
    return mutated && (yield* this.#isSteady(original, task)) ? { ...facts, isReached: true, seen, mutated } : {};
  }

  /** Whether it gives the same again. To be confirmed, it also leaves no rejection unhandled, which would fail a test. */
  *#isSteady({ call, seen }: Original, { awaits }: Task): Job<boolean> {
    if (this.#order.isSkewed && this.#fence.missesVariable) return false;
    const strays = this.#strays;
    for (const move of this.#fence.moves) {
      move();
      if (!isSame((yield* this.#caller.make(call, this.#on, awaits)).seen, seen!)) return false;
    }
    const again = yield* this.#caller.make(call, this.#on, awaits);
    if (this.#order.isSkewed) yield nextTurn();
    return isSame(again.seen, seen!) && !(this.#order.isSkewed && this.#strays > strays);
  }

  *#original(task: Task, scope: Scope): Job<Original | undefined> {
    const key = `${task.imports} ${task.setup}\n${task.expression}`;
    if (this.#originals.has(key)) return this.#originals.get(key);
    this.#originals.set(key, undefined);
    const call = compile(this.#realm, scope, task);
    const original = call && { call, ...(yield* this.#caller.make(call, this.#on, task.awaits)) };
    this.#originals.set(key, original);
    return original;
  }
}

function isSame(a: Seen | undefined, b: Seen): boolean {
  return a && 'view' in a && 'view' in b ? a.view.text === b.view.text : JSON.stringify(a) === JSON.stringify(b);
}

async function load({ from, name, local, isRequired }: Binding, loaders: Loaders, scope: Scope): Promise<void> {
  const loader = loaders[from]!;
  const module = (loader.require ? loader.require() : await loader.import()) as Record<string, unknown>;
  // This is what a compiler makes of a default import.
  const isWhole = name === '*' || (name === 'default' && loader.require && !isRequired && !module.__esModule);
  if (!isWhole && !(name in module)) throw new Error(`${from} does not export ${name}`);
  scope.set(local, isWhole ? module : module[name]);
}

function isBroken(seen: Seen): boolean {
  if ('view' in seen) return false;
  return seen.isEarly || (/^(?:Type|Range|Reference)Error$/.test(seen.type) && ENGINE_ERROR.test(seen.message));
}

/** Keeps the errors that calls leave behind from the runner, which would end the run. Returns what undoes that. */
function catchStrays(notice: () => void): () => void {
  const emitter: NodeJS.EventEmitter = process;
  const undoings = ['unhandledRejection', 'uncaughtException'].map((name) => {
    const listeners = emitter.rawListeners(name) as (() => void)[];
    emitter.removeAllListeners(name).on(name, notice);
    return () => listeners.reduce((all, listener) => all.on(name, listener), emitter.off(name, notice));
  });
  return () => undoings.forEach((undo) => undo());
}

/** A number that stands for the set. */
function pathOf(sites: Set<number>): number {
  let hash = 0;
  for (const site of sites) hash = (hash + Math.imul(site + 1, site * 7919 + 0x9e3779b1)) | 0;
  return hash;
}
