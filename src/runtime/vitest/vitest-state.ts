/** The state that Vitest keeps between test files, which a real worker loses by ending. */

import { wrap } from '../guard/wrap.cts';
import type { VitestWorker } from './workers.ts';

interface ModuleNode {
  id: string;
  meta?: object;
  promise?: unknown;
  exports?: unknown;
  evaluated: boolean;
  importers: Set<string>;
  imports: Set<string>;
}

interface Globals {
  __vitest_worker__: {
    current?: object;
    /** Vitest 2.0 only, whose mocker has no `reset`. */
    mockMap?: { clear(): void };
    evaluatedModules?: { idToModuleMap: Map<string, ModuleNode>; clear(): void };
    /** Vitest 2 and 3 only. */
    moduleCache?: { clear(): void; get(id: string): Pick<ModuleNode, 'exports'> };
  };
  __vitest_mocker__: { reset?(): void; constructor: { pendingIds: unknown[] } };
  __vitest_index__: {
    vi: Record<'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs' | 'restoreAllMocks', () => void>;
    expect: { not?: object };
    chai: { Assertion: { prototype: object }; assert: object; config: object };
  };
}

interface Serializer {
  test(value: unknown): boolean;
}

const globals = globalThis as unknown as Globals;
const MATCHERS = Symbol.for('$$jest-matchers-object');
const ASYMMETRIC_MATCHERS = Symbol.for('asymmetric-matchers-object');
const serializerModules: ({ default?: Serializer } | undefined)[] = [];
let generation = 0;

export function currentTask(): object | undefined {
  return globals.__vitest_worker__.current;
}

/** Call it once Vitest has run. Returns the objects that `expect.extend` and its like add to. */
export function adoptVitestState(): object[] {
  const { expect, chai, vi } = globals.__vitest_index__;
  // A serializer cannot be taken out again, so it is made to match nothing once its run is over.
  wrap(expect, 'addSnapshotSerializer', (args, call) => {
    const serializer = args[0] as Serializer;
    const born = generation;
    const test = (value: unknown): boolean => born === generation && serializer.test(value);
    args[0] = Object.create(serializer, { test: { value: test } });
    return call();
  });
  const bySymbol = globalThis as Record<symbol, Record<string, object> | undefined>;
  const { matchers, customEqualityTesters } = bySymbol[MATCHERS] ?? {};
  const shared = [matchers, customEqualityTesters, bySymbol[ASYMMETRIC_MATCHERS], expect, expect.not, vi];
  return [...shared, chai.Assertion.prototype, chai.assert, chai.config].filter((object) => object !== undefined);
}

/** Call it as one of the config's `snapshotSerializers` starts to load, since Vitest soon forgets its module. */
export function noteSerializer(id: string): void {
  const { evaluatedModules, moduleCache } = globals.__vitest_worker__;
  serializerModules.push(
    (evaluatedModules?.idToModuleMap ?? moduleCache)?.get(id)?.exports as { default?: Serializer },
  );
}

export function resetVitestState({ spies }: VitestWorker): void {
  generation++;
  for (const module of serializerModules.splice(0)) if (module?.default) module.default.test = () => false;
  const { vi } = globals.__vitest_index__;
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  spies?.clear();
  globals.__vitest_mocker__.reset?.();
  globals.__vitest_worker__.mockMap?.clear();
  globals.__vitest_mocker__.constructor.pendingIds.length = 0;
  const nodes = moduleNodes();
  const wasMocked = nodes.some(({ id, meta }) => id.startsWith('mock:') || (meta && 'mockedModule' in meta));
  if (wasMocked || nodes.length === 0) return forgetModuleTexts();
  // Each keeps its text and its source map, and is evaluated again.
  for (const node of nodes) {
    Object.assign(node, { promise: undefined, exports: undefined, evaluated: false });
    // Asking for it again is the only sign that a run loaded it.
    if (node.meta && 'externalize' in node.meta) node.meta = undefined;
    node.importers.clear();
    node.imports.clear();
  }
}

export function forgetModuleTexts(): void {
  const { evaluatedModules, moduleCache } = globals.__vitest_worker__;
  (evaluatedModules ?? moduleCache)!.clear();
}

/** Has the rest of this run ask for each new module, as a real worker would have to. */
export function forgetUnloadedTexts(): void {
  for (const node of moduleNodes()) if (!node.promise) node.meta = undefined;
}

function moduleNodes(): ModuleNode[] {
  return [...(globals.__vitest_worker__.evaluatedModules?.idToModuleMap.values() ?? [])];
}
