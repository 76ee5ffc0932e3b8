/** Reads from a failure where it came about, and whether two failures are of one sort. */

import type { Failure, Frame } from '../../core/run.ts';
import { ASSERTIONS, isOfCode, JUDGES, placeIn, PROPERTY_IS_FALSE, type TestFile } from '../../trial/blame.ts';

/** A stack that overflows does so at any line of its cycle. */
const OVERFLOWS = /^(?:Range|Recursion)Error$/;
const BY_HAND = /\b(?:assert\w*|expect|should|throw|raise|fail)\b/;

export interface Symptom {
  /** `assertion` is the test's verdict on what the code did, and `crash` an exception that came out of the code. */
  kind: 'assertion' | 'crash' | 'unknown';
  error: string | undefined;
  /** The frames in the project's code, the innermost first. */
  stack: Frame[];
  /** The line of the test that failed, and the one above it. */
  place: { line: number; code: string; above: string } | undefined;
}

export function symptomOf(failure: Failure, test: TestFile): Symptom {
  const { error = failure.error, text = failure.message, frames = [] } = failure.thrown ?? {};
  const stack = frames.filter((frame) => isOfCode(frame, test.file));
  const at = placeIn(failure, test);
  const place = at && { ...at, above: test.text.split(/\r?\n/)[at.line - 2]?.trim() ?? '' };
  const isJudged =
    failure.kind === 'assertion' ||
    ASSERTIONS.test(error ?? '') ||
    PROPERTY_IS_FALSE.test(text) ||
    /^(?:\w*Error: )?expect\(/m.test(text) ||
    JUDGES.test(frames[0]?.file ?? '') ||
    BY_HAND.test(place?.code ?? '');
  // The code may have called back into the test, and Jest gives a verdict on an error that error's stack.
  const isVerdict = frames.find(({ isInstalled }) => !isInstalled) !== stack[0] || text.startsWith('Error: expect(');
  const kind = isJudged && (isVerdict || stack.length === 0) ? 'assertion' : stack.length > 0 ? 'crash' : 'unknown';
  return { kind, error, stack, place };
}

/** Of two runs of one test. The values may differ, since they may hold the time. */
export function isSameWay(one: Symptom, other: Symptom): boolean {
  const keyOf = ({ kind, error, stack, place }: Symptom): string =>
    JSON.stringify([kind, error, place?.line, OVERFLOWS.test(error ?? '') ? stack[0]?.file : stack[0]]);
  return keyOf(one) === keyOf(other);
}
