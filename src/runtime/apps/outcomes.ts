/** What the reporters here tell of a test of a running program: a line of JSON for each outcome, in a file. */

import { appendFileSync } from 'node:fs';
import type { TestFailure } from '../protocol.ts';
import { comparedIn, noteComparisons } from '../warm/compared.ts';

/** The variable that names the file. */
export const OUTCOMES = 'TESTBITE_OUTCOMES';
const DEEPEST_CAUSE = 4;

/** `stray` is an error that nothing was waiting for. */
export type Phase = 'test' | 'hook' | 'load' | 'stray';
export interface Mishap extends Pick<TestFailure, 'compared'> {
  phase: Phase;
  trace: string;
}
export type Outcome = Mishap | 'passed' | 'skipped' | 'finished';

export function note(outcome: Outcome): void {
  appendFileSync(process.env[OUTCOMES]!, `${JSON.stringify(outcome)}\n`);
}

export function noteError(phase: Phase, error: unknown): void {
  noteComparisons(true);
  note({ phase, trace: traceOf(error), ...comparedIn(error) });
}

function traceOf(error: unknown, depth = 0): string {
  if (!error || typeof error !== 'object') return String(error);
  const { name = 'Error', message = '', stack = '', cause } = error as Partial<Error>;
  // A message may quote the program's own stack, whose frames are not the test's.
  const frames = (stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : stack).match(
    /^\s+at .*/gm,
  );
  const own = [`${name}: ${message.replaceAll(/^\s+at .*\n?/gm, '')}`, ...(frames ?? [])].join('\n');
  const isWrapper = cause instanceof Object && depth < DEEPEST_CAUSE && name !== 'AssertionError';
  return isWrapper ? `${own}\nCaused by: ${traceOf(cause, depth + 1)}` : own;
}
