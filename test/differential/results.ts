/** Plays a suite on the models of its functions, so that it can be written green without being run. */

import { type Call, importsOf, type Plan, type TestFile, type Unit, unitsOf } from './plan.ts';
import type { Model } from './shapes.ts';

/** What every mock returns. */
export const MOCKED = 7;

export interface Habits {
  isPython: boolean;
  /** Whether all test files share a process, and load before the first test runs. */
  sharesProcess: boolean;
}

/** The modules of one process. */
class Loaded {
  readonly #plan: Plan;
  readonly #isPython: boolean;
  readonly #models = new Map<Unit, Model>();
  mocked?: Unit;

  constructor(plan: Plan, isPython: boolean, mocksModule: boolean) {
    this.#plan = plan;
    this.#isPython = isPython;
    for (const unit of plan.units) if (mocksModule && unit.module === 0) this.#models.set(unit, () => MOCKED);
  }

  load(wanted: Unit): void {
    if (this.#models.has(wanted)) return;
    for (const unit of importsOf(this.#plan, wanted.module)) this.load(unit);
    for (const unit of this.#plan.units.filter(({ module }) => module === wanted.module))
      this.#models.set(unit, unit.shape.model(this.#formulaOf(unit), this.#isPython));
  }

  call(unit: Unit, x: number): number {
    return unit === this.mocked ? MOCKED : this.#models.get(unit)!(x);
  }

  #formulaOf({ formula: { callee, operation, constant } }: Unit): Model {
    return (x) => {
      if (operation === 'cap' && x > constant) return constant;
      const value = callee ? this.call(callee, x) : x;
      return { '+': value + constant, '-': value - constant, '*': value * constant, cap: value }[operation];
    };
  }
}

export function resultsOf(plan: Plan, { isPython, sharesProcess }: Habits): Map<Call, number> {
  const results = new Map<Call, number>();
  const play = (files: TestFile[]): void => {
    const loaded = new Loaded(plan, isPython, files[0]!.mocksModule);
    const make = (call?: Call): unknown => call && results.set(call, loaded.call(call.unit, call.input));
    for (const file of files) {
      for (const unit of unitsOf(file)) loaded.load(unit);
      make(file.atImport);
    }
    for (const { beforeEach, tests } of files) {
      for (const { calls, mocked } of tests) {
        make(beforeEach);
        loaded.mocked = mocked;
        calls.forEach(make);
        loaded.mocked = undefined;
      }
    }
  };
  for (const files of sharesProcess ? [plan.files] : plan.files.map((file) => [file])) play(files);
  return results;
}

/** What the calls of a file leave in its list. */
export function deferredIn({ tests }: TestFile, results: Map<Call, number>): string {
  const values = tests.flatMap(({ calls }) => calls.filter(({ check }) => check === 'deferred'));
  return JSON.stringify(values.map((call) => results.get(call)).filter((value) => !Number.isNaN(value)));
}
