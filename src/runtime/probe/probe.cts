/** The entry point of a probe, which stands in for a test file and makes the calls that a search for witnesses orders. */

import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Caller, compile, type Compiled, type Made, nextTurn } from './caller.cts';
import { Fence } from './fence.cts';
import {
  type Answer,
  ANSWERS_FILE,
  type Binding,
  type Loaded,
  type Order,
  ORDER_FILE,
  PROBE_GLOBAL,
  type Task,
} from './protocol.cts';

/** By specifier. They are written in the probe's own text, so that the project's runner resolves them. */
type Loaders = Record<string, { import(): Promise<unknown>; require?: () => unknown }>;
type Scope = Map<string, unknown>;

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
  readonly #originals = new Map<string, Made & { call: Compiled }>();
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
    const runaways = new Set<number | undefined>();
    for (const task of this.#order.tasks) {
      const scope = scopes[task.imports];
      const isGivenUp = task.site !== undefined && runaways.has(task.site);
      const answer = scope && !isGivenUp ? await this.#answer(task, scope).catch((): Answer => ({})) : {};
      if (answer.isRunaway) runaways.add(task.site);
      tell(answer);
    }
    await nextTurn();
    release();
    closeSync(answers);
    this.#fence.remove();
  }

  async #answer(task: Task, scope: Scope): Promise<Answer> {
    const { on } = this.#order;
    const key = `${task.imports} ${task.setup}\n${task.expression}`;
    let original = this.#originals.get(key);
    if (!original) {
      const call = compile(this.#realm, scope, task);
      this.#originals.set(key, (original = { call, ...(await this.#caller.make(call, on, task.awaits)) }));
    }
    const { call, seen, sites, isRunaway } = original;
    if (!seen) return { isRunaway };
    const facts = { path: pathOf(sites), throws: 'type' in seen };
    if (task.job === 'reach') return { ...facts, sites: [...sites] };
    const repeats = async (): Promise<boolean> =>
      JSON.stringify((await this.#caller.make(call, on, task.awaits)).seen) === JSON.stringify(seen);
    if (task.job === 'show') return (await this.#leavesNoStray(repeats)) ? { ...facts, seen } : {};

    if (!sites.has(task.site!)) return facts;
    const mutated = await this.#caller.make(call, task.site, seen.isAwaited);
    if (!mutated.seen) return { isRunaway: mutated.isRunaway };
    if (JSON.stringify(mutated.seen) === JSON.stringify(seen)) return { ...facts, isReached: true };
    return (await repeats()) ? { ...facts, isReached: true, seen, mutated: mutated.seen } : {};
  }

  /** A rejection that nothing handles would fail a test. */
  async #leavesNoStray(check: () => Promise<boolean>): Promise<boolean> {
    const before = this.#strays;
    const passes = await check();
    await nextTurn();
    return passes && this.#strays === before;
  }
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
