/** What the reporters here tell of a test of a running program: a line of JSON for each outcome, in a file. */

import { appendFileSync } from 'node:fs';
import type { TestFailure } from '../protocol.ts';
import { comparedIn, noteComparisons } from '../warm/compared.ts';

/** The variable that names the file. */
export const OUTCOMES = 'TESTBITE_OUTCOMES';
const FILE = process.env[OUTCOMES];
const FRAME = /^ +at .*\n?/gm;
const GRACE_MS = 1500;

/** `stray` is an error that nothing was waiting for. */
export type Phase = 'test' | 'hook' | 'load' | 'stray';

/** The words and the stack are kept apart, since the words may quote a stack of the program's. */
export interface Mishap extends Pick<TestFailure, 'compared'> {
  phase: Phase;
  error?: string;
  text: string;
  stack: string;
}
export type Outcome = Mishap | 'passed';

export function note(outcome: Outcome): void {
  appendFileSync(FILE!, `${JSON.stringify(outcome)}\n`);
}

export function noteError(phase: Phase, thrown: unknown): void {
  if (!thrown || typeof thrown !== 'object') return note({ phase, text: String(thrown), stack: '' });
  const { name = 'Error', message = '', stack = '', cause } = thrown as Partial<Error>;
  const reason = name === 'AssertionError' ? undefined : (cause as Partial<Error> | undefined)?.message;
  noteComparisons(true);
  note({
    phase,
    error: name,
    text: `${name}: ${message}${reason ? `\n${reason}` : ''}`.replaceAll(FRAME, ''),
    stack: stack.replace(message, '').match(FRAME)?.join('') ?? '',
    ...comparedIn(thrown),
  });
}

/** A failed test has often left a stream or a child open. Until then, a late error can still come up. */
export function exitSoon(): NodeJS.Timeout {
  return setTimeout(() => process.exit(), GRACE_MS).unref();
}
