/** Tells what a run says of the program. That is in another process, so only an assertion speaks of it. */

import type { Failure, Run } from '../../core/run.ts';
import { ASSERTIONS, isOfCode, JUDGES, placeIn } from '../../trial/blame.ts';
import { hiddenFileIn } from '../../trial/blindfold.ts';
import { type Evidence, evidenceOf, type Subject } from '../../trial/evidence.ts';
import { describe } from '../../trial/wording.ts';

export const USES_SOURCE: Evidence = {
  kind: 'faulty',
  message: "it reads or imports the project's source, where it may only use the running program",
};

/** Jest's verdicts, and Vitest's on a promise, are plain errors. */
const MATCHED = /^Error: (?:expect\(|promise resolved .* instead of rejecting)/;
const ACCIDENT = String.raw`(?:[\w$.]+ is not (?:defined|a function|iterable)|Cannot (?:read propert|destructure)|fetch failed|Failed to parse URL)`;
/** Assertions that fail whatever the program does. */
const MISUSES: [RegExp, string][] = [
  [/^Matcher error: |^\w+: ifError got unwanted/m, 'its assertion is given the wrong kind of value'],
  [
    new RegExp(
      String.raw`^AssertionError: (?:\w+Error: )?${ACCIDENT}|(?:^Actual message: "|promise rejected "\w+: |^Rejected to value: \[\w+: |^Error message: "| but '\w+Error: )${ACCIDENT}`,
      'm',
    ),
    'its assertion fails on an error of its own',
  ],
  [
    /serializes to the same string|If it should pass with deep equality|same structure but (?:are )?not reference-equal|"actual" to be reference-equal/,
    'it compares objects by identity',
  ],
];
const STATUS_OF_CALL =
  /(?:\b(?:r|res|resp|result|\w*[rR]esponse|\w+Res)|(?<!json\(\)?)\))\.(?:status|statusCode|exitCode)\b/;

/** The errors of a test that took the program's answer for granted, each with what a repair should do. */
const HINTS: [RegExp, string][] = [
  [
    /^HTTPError|Command failed|^CalledProcessError/,
    'the call throws when the program refuses; get the status without a throw, and assert on it',
  ],
  [
    /\bJSON|Cannot (?:read propert|destructure)|^(?:Key|Index)Error|'NoneType'|is not iterable/,
    'assert the status and the shape that the program must give, before using what it gave',
  ],
];

export function verdictOn(run: Run, test: Subject): Evidence {
  if (run.failures.some((failure) => usesSource(failure, test))) return USES_SOURCE;
  const evidence = evidenceOf(run, test, true);
  if (evidence.kind === 'passed' || evidence.kind === 'void') return evidence;
  // What follows from a failed set-up is no verdict, and a failed clean-up comes after one.
  const failure = run.failures[0];
  if (!failure) return evidence;
  const said = describe(failure, test);
  if (failure.kind !== 'throw') return { kind: 'faulty', message: `${failure.message}: ${said}` };
  const fault = isAssertion(failure, test) ? misuseIn(failure, test) : 'it throws in its own code';
  if (fault === undefined && evidence.kind === 'failed' && evidence.failure === failure) return evidence;
  const hint = HINTS.find(([pattern]) => pattern.test(failure.thrown?.text ?? ''))?.[1];
  return { kind: 'faulty', message: `${fault ?? 'it throws in its own code'}: ${said}${hint ? `; ${hint}` : ''}` };
}

function usesSource({ thrown }: Failure, { file }: Subject): boolean {
  return (
    hiddenFileIn(thrown?.text ?? '') !== undefined || thrown?.frames.some((frame) => isOfCode(frame, file)) === true
  );
}

/** Whether a `throw` of the test's own stands under a condition is for `evidenceOf` to tell. */
function isAssertion(failure: Failure, test: Subject): boolean {
  const { error = '', text = '', frames = [] } = failure.thrown ?? {};
  const place = placeIn(failure, test);
  if (!place) return false;
  if (ASSERTIONS.test(error) || MATCHED.test(text)) return true;
  if (!/^(?:Error|Exception)$/.test(error)) return false;
  return frames[0]!.isInstalled ? JUDGES.test(frames[0]!.file) : /\b(?:throw|raise)\b/.test(place.code);
}

function misuseIn(failure: Failure, test: Subject): string | undefined {
  const { text = '', compared } = failure.thrown ?? {};
  const { actual = '', expected = '' } = compared ?? {};
  if (
    /^(?:(?:<ref \*\d+> )?Promise ?\{|\[(?:Async)?Function\b|<(?:bound method|coroutine|built-in method) )/.test(actual)
  )
    return 'it asserts on a promise or a function, and not on its result';
  if (/^(?:<Buffer|Buffer\b|b['"]|\{ "data": \[.*"type": "Buffer")/.test(actual) && /^['"/]/.test(expected))
    return 'it compares bytes with text';
  if (actual === 'undefined' && /^\d+$/.test(expected) && STATUS_OF_CALL.test(placeIn(failure, test)!.code))
    return 'it reads a status that is not there, as from a call that is not awaited';
  return MISUSES.find(([pattern]) => pattern.test(text))?.[1];
}
