/** The tests of a simulated project. Each is a function that says what it runs, and how it ends. */

import type { Suspicion } from '../../../src/core/placebo.ts';
import type { Contact, Coverage, Failure, Plan, Run, Unsure } from '../../../src/core/run.ts';

export interface Scene {
  plan: Plan;
  isFast: boolean;
  isInstrumented: boolean;
  /** What earlier tests and runs have left in this process. With `retire` in it, the process ends after this run. */
  state: Set<string>;
  /** What the runner will report. */
  run: Run;
  coverage: Coverage;
  /** Runs a line, by default where a switch works, and says whether it is mutated. */
  runs(name: string, where?: 'onDisk' | 'inSetup'): boolean;
  /** Loads the file of this line, and says whether the line is edited on disk. */
  loads(name: string, where?: 'onDisk'): boolean;
}

/** `true` is a failed assertion. A pass is `false` or nothing. */
export type Outcome = boolean | undefined | Partial<Failure> | Unsure | Exclude<Run['end'], 'passed' | 'failed'>;
export type Test = ((scene: Scene) => Outcome) & { suspicion?: Suspicion };
/** By file, and then by name. */
export type TestFiles = Record<string, Record<string, Test>>;

export const passes: Test = () => false;
export const fails: Test = () => true;

export function checks(...names: string[]): Test {
  return (t) => names.some((name) => t.runs(name));
}

/** It notices nothing. */
export function runs(...names: string[]): Test {
  return (t) => void names.map((name) => t.runs(name));
}

/** It passes, and has this effect when the condition holds. */
export function upon(condition: Test, effect: (scene: Scene) => unknown): Test {
  return (t) => {
    if (condition(t)) effect(t);
    return false;
  };
}

export function reporting(facts: Partial<Run>, test: Test = passes): Test {
  return (t) => {
    Object.assign(t.run, facts);
    return test(t);
  };
}

export function touching(contact: Contact, test?: Test): Test {
  return reporting({ contact }, test);
}

/** It fails by chance, at these of its runs, from 1. */
export function unluckyAt(times: number[], test: Test = passes): Test {
  let count = 0;
  return touching('variable', (t) => {
    const isUnlucky = times.includes(++count);
    return test(t) || isUnlucky;
  });
}

/** Reading finds nothing in it that could fail on purpose. */
export function suspected(test: Test, suspicion: Partial<Suspicion> = {}): Test {
  return Object.assign((t: Scene) => test(t), {
    suspicion: { flaw: 'none', mayRelyOnThrow: false, ...suspicion } as const,
  });
}
