/** The entry point of a probe, which stands in for a test file and makes the calls that a search for witnesses orders. */

import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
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
  readonly #fence: Fence;
  readonly #caller: Caller;
  /** The mutants of one function are mostly put the same calls. */
  readonly #originals = new Map<string, Original | undefined>();
  #strays = 0;

  constructor(realm: typeof globalThis, folder: string, order: Order) {
    this.#realm = realm;
    this.#folder = folder;
    this.#order = order;
    this.#fence = new Fence(realm);
    this.#fence.loading = order.isSkewed ? 'skewed' : 'plain';
    this.#caller = new Caller(this.#fence, { realm, runsGetters: order.runsGetters }, order.on);
    this.handle = this.#caller.handle;
  }

  async serve(host: string, loaders: Loaders): Promise<void> {
    if (host !== this.#order.host) return;
    const answers = openSync(join(this.#folder, ANSWERS_FILE), 'w');
    const tell = (line: Loaded | Answer): unknown => writeSync(answers, `${JSON.stringify(line)}\n`);
    let fault: string | undefined;
    const scopes: (Scope | undefined)[] = [];
    for (const bindings of this.#order.imports) {
      scopes.push(await load(bindings, loaders).catch((error: unknown) => void (fault ??= String(error))));
    }
    this.#fence.loading = undefined;
    await nextTurn();
    tell({ sites: [...this.#caller.sites], fault });

    const release = catchStrays(() => this.#strays++);
    await this.#answerAll(scopes, tell);
    await nextTurn();
    release();
    closeSync(answers);
    this.#fence.remove();
  }

  /** A mutant that has run away once would mostly do so again, and each time costs seconds. */
  #answerAll(scopes: (Scope | undefined)[], tell: (answer: Answer) => void): Promise<void> {
    const runaways = new Set<number | undefined>();
    let site: number | undefined;
    const jobs = this.#order.tasks.map(function* (this: Probe, task): Job<void> {
      const scope = scopes[task.imports];
      site = task.site;
      tell(scope && (site === undefined || !runaways.has(site)) ? yield* this.#answer(task, scope) : {});
    }, this);
    return runJobs(jobs.values(), () => {
      this.#caller.rest();
      runaways.add(site);
      tell({ isRunaway: true });
    });
  }

  *#answer(task: Task, scope: Scope): Job<Answer> {
    const original = yield* this.#original(task, scope);
    if (!original?.seen) return {};
    const { call, seen, sites } = original;
    const facts = { path: pathOf(sites), throws: 'type' in seen };
    if (task.job === 'reach') return { ...facts, sites: [...sites] };
    if (task.job === 'compare' && !sites.has(task.site!)) return facts;

    const strays = this.#strays;
    const mutated = task.job === 'show' ? undefined : (yield* this.#caller.make(call, task.site, seen.isAwaited)).seen;
    if (task.job === 'compare' && !mutated) return {};
    if (mutated && isSame(mutated, seen)) return { ...facts, isReached: true };
    const again = yield* this.#caller.make(call, this.#order.on, task.awaits);
    // A rejection that nothing handles would fail a test.
    if (this.#order.isSkewed) yield nextTurn();
    const isSteady = again.seen && isSame(again.seen, seen) && !(this.#order.isSkewed && this.#strays > strays);
    return isSteady ? { ...facts, isReached: true, seen, mutated } : {};
  }

  *#original(task: Task, scope: Scope): Job<Original | undefined> {
    const key = `${task.imports} ${task.setup}\n${task.expression}`;
    if (this.#originals.has(key)) return this.#originals.get(key);
    this.#originals.set(key, undefined);
    const call = compile(this.#realm, scope, task);
    const original = call && { call, ...(yield* this.#caller.make(call, this.#order.on, task.awaits)) };
    this.#originals.set(key, original);
    return original;
  }
}

function isSame(a: Seen, b: Seen): boolean {
  return 'view' in a && 'view' in b ? a.view.text === b.view.text : JSON.stringify(a) === JSON.stringify(b);
}

async function load(bindings: Binding[], loaders: Loaders): Promise<Scope> {
  const scope: Scope = new Map();
  for (const { from, name, local, isRequired } of bindings) {
    const loader = loaders[from]!;
    const module = (loader.require ? loader.require() : await loader.import()) as Record<string, unknown>;
    // This is what a compiler makes of a default import.
    const isWhole = name === '*' || (name === 'default' && loader.require && !isRequired && !module.__esModule);
    if (!isWhole && !(name in module)) throw new Error(`${from} does not export ${name}`);
    scope.set(local, isWhole ? module : module[name]);
  }
  return scope;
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
