/** From a seed to a program and its suite, in no language yet. */

import { createHash } from 'node:crypto';
import { type Shape, SHAPES } from './shapes.ts';

/** `callee(x)`, or else `x`, put through one operation with a constant. */
export interface Formula {
  callee?: Unit;
  operation: '+' | '-' | '*' | 'cap';
  constant: number;
}

/** A function. It calls only earlier ones, of its own module or the one before. */
export interface Unit {
  name: string;
  module: number;
  shape: Shape;
  formula: Formula;
}

export interface Call {
  unit: Unit;
  input: number;
  /** `deferred` leaves the result in a list, which the last test or hook of the file checks. */
  check: 'exact' | 'bound' | 'none' | 'deferred';
}

export interface TestFile {
  /** Made while the file loads. */
  atImport?: Call;
  beforeEach?: Call;
  tests: { calls: Call[]; mocked?: Unit }[];
  checksInHook: boolean;
  /** Whether it replaces the first module, where the runner can. */
  mocksModule: boolean;
}

export interface Plan {
  units: Unit[];
  files: TestFile[];
}

/** A whole number below `bound`, the next of the seed's sequence. */
export type Dice = (bound: number) => number;

export function diceOf(seed: number): Dice {
  let rolls = 0;
  return (bound) => createHash('sha256').update(`${seed} ${rolls++}`).digest().readUInt32BE() % bound;
}

export function pick<Item>(dice: Dice, items: readonly Item[]): Item {
  return items[dice(items.length)]!;
}

export function planOf(dice: Dice): Plan {
  const units: Unit[] = [];
  for (let left = 3 + dice(2); left > 0; left--) {
    const module = units.length === 0 ? 0 : units.at(-1)!.module + dice(2);
    const callable = units.filter((unit) => !unit.shape.ending && unit.module >= module - 1);
    const formula: Formula = {
      callee: dice(3) > 0 ? callable[dice(callable.length || 1)] : undefined,
      operation: pick(dice, ['+', '-', '*', 'cap']),
      constant: 1 + dice(6),
    };
    units.push({ name: `f${units.length}`, module, shape: pick<Shape>(dice, Object.values(SHAPES)), formula });
  }
  return { units, files: Array.from({ length: 1 + dice(3) }, (_, nth) => testFile(dice, units, nth > 0)) };
}

function testFile(dice: Dice, units: Unit[], mayMockModule: boolean): TestFile {
  const callTo = (unit: Unit): Call => ({
    unit,
    input: dice(9),
    check: pick(dice, ['exact', 'exact', 'bound', 'none', 'none', 'deferred']),
  });
  const plain = units.filter(({ shape }) => !shape.ending);
  const aside = (): Call | undefined =>
    plain.length > 0 && dice(3) === 0 ? { ...callTo(pick(dice, plain)), check: 'none' } : undefined;
  const service = units.find(({ shape }) => shape === SHAPES.service);
  return {
    atImport: aside(),
    beforeEach: aside(),
    tests: Array.from({ length: 2 + dice(4) }, () => ({
      calls: Array.from({ length: 1 + dice(2) }, () => callTo(pick(dice, units))),
      mocked: dice(3) === 0 ? service : undefined,
    })),
    checksInHook: dice(2) === 0,
    mocksModule: mayMockModule && dice(3) === 0 && units.every(({ module, shape }) => module > 0 || !shape.ending),
  };
}

/** What a test file names, in the order of its imports. */
export function unitsOf({ atImport, beforeEach, tests }: TestFile): Unit[] {
  const named = [atImport?.unit, beforeEach?.unit];
  for (const { calls, mocked } of tests) named.push(mocked, ...calls.map(({ unit }) => unit));
  return [...new Set(named)].filter((unit) => unit !== undefined).toSorted((a, b) => a.name.localeCompare(b.name));
}

/** What a module names of the one before it. */
export function importsOf({ units }: Plan, module: number): Unit[] {
  const callees = units.flatMap((unit) => (unit.module === module ? (unit.formula.callee ?? []) : []));
  return [...new Set(callees)].filter((callee) => callee.module !== module);
}
