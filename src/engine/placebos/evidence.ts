/** Which mutants a suspect has to face, and which failures clear it. */

import type { Mutant, Verdict } from '../../core/mutant.ts';
import type { Failure } from '../../core/run.ts';
import { evenSample } from '../../core/sample.ts';
import type { Targets } from '../target.ts';
import type { Suspect } from './suspects.ts';

const MOST_MUTANTS = 16;

/** Python's messages start with the exception's name, and Jest's with the assertion that failed. */
const BY_ASSERTION = /^(?:AssertionError\b|Failed\b|(?:assert|expect)[.(])/;
const BY_ACCIDENT =
  /^(?:Type|Reference|Syntax|Attribute|Name|UnboundLocal|Index|Key|ZeroDivision|Recursion|Import|Timeout)Error\b|timed? ?out|Maximum call stack/i;

/**
 * For each suspect, an even sample of what it reaches. One run serves them all, so those chosen already come first.
 * The choice owes nothing to verdicts, so that every shard makes the same.
 */
export function chooseMutants(suspects: Suspect[]): Map<Mutant, Suspect[]> {
  const chosen = new Map<Mutant, Suspect[]>();
  for (const suspect of suspects) {
    const shared = suspect.reached.filter((mutant) => chosen.has(mutant));
    const others = suspect.reached.filter((mutant) => !chosen.has(mutant));
    // What no earlier suspect runs is what this one is about.
    const fresh = evenSample(others, Math.max(MOST_MUTANTS / 4, MOST_MUTANTS - shared.length));
    for (const mutant of [...shared, ...fresh]) chosen.set(mutant, [...(chosen.get(mutant) ?? []), suspect]);
  }
  return chosen;
}

/** Running it would only hang, or fail before any test. */
export function showsNothing(verdict: Verdict | undefined): boolean {
  return verdict?.status === 'Timeout' || verdict?.status === 'CompileError' || verdict?.status === 'RuntimeError';
}

/** Whether the suspect has noticed a mutant, rather than crashed with it. `isAlone` when no other test has run. */
export function clears(failure: Failure, suspect: Suspect, targets: Targets, isAlone: boolean): boolean {
  const { kind, test, message, error = '', origin = '' } = failure;
  const isOwn = test?.file === suspect.file && suspect.cases.includes(test.name);
  if (isOwn && suspect.ownLines?.includes(failure.line ?? -1) === false) return false;
  // Some runners fail the command for an assertion that comes after its test, and cannot say whose it was.
  if (!isOwn && suspect.flaw === 'unawaited' && isAlone) return kind !== 'load' && kind !== 'hook';
  const isOfItsHook =
    kind === 'hook' && suspect.cases.some((name) => test?.name.endsWith(` for "${name.split(' > ').at(-1)}"`));
  if (!isOwn && !isOfItsHook) return false;
  const isAssertion = kind === 'assertion' || error === 'AssertionError' || BY_ASSERTION.test(message);
  // An `assert` in the code under test is that code's own way to crash.
  if (isAssertion && !targets.has(origin)) return true;
  if (BY_ACCIDENT.test(error) || BY_ACCIDENT.test(message)) return false;
  if (suspect.mayRelyOnThrow || (suspect.isUncertain && !targets.has(origin))) return true;
  return targets.values().next().value?.language.role(origin) === 'test';
}
