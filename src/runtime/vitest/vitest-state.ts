/** The state that Vitest keeps between test files, which a real worker loses by ending. */

import { wrap } from '../guard/wrap.cts';

interface Globals {
  __vitest_worker__: { current?: object; evaluatedModules?: { clear(): void }; moduleCache?: { clear(): void } };
  __vitest_mocker__: { reset(): void };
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

export function resetVitestState(): void {
  generation++;
  const { vi } = globals.__vitest_index__;
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  globals.__vitest_mocker__.reset();
  const { evaluatedModules, moduleCache } = globals.__vitest_worker__;
  (evaluatedModules ?? moduleCache)!.clear();
}
