/** Expected against actual where either is an exception: one that came, did not come, or was the wrong one. */

import type { Clues, Values } from './clues.ts';

const RESULT = 'a result';
const NOT_THROWN =
  /^(?:expected (?:\[Function[^\]]*\]|function) to throw(?!.*\b(?:but got|was thrown))|Missing expected (?:exception|rejection)|DID NOT RAISE|\w+ not raised|expected promise to be rejected.* fulfilled|promise resolved|Received (?:function did not throw|promise resolved))/m;
const WANTED = /^(?:Missing expected \w+ \(|DID NOT RAISE (?:<class ')?|(?=\w+ not raised))([\w.]+)/;
const RESOLVED = /^(?:promise resolved "|Resolved to value: )(.*?)(?:" instead.*)?$/m;
const ASKED = /\b(?:toThrow(?:Error)?|throws?|rejectedWith|raises|assertRaises\w*)\(([A-Za-z][\w.]*)[,)]/;
const UNWANTED =
  /^(?:promise rejected "|Rejected to value: \[?|expected \[Function.*? to not throw .*?but '|Got unwanted \w+[^]*?^Actual message: "|Error message: ")(.*?)(?:" instead.*|' was thrown|["\]])?$/m;
/** Each with what was wanted, and then what came. */
const MISMATCHES = [
  /^expected \[Function.*? to throw (.*?) but (?:got (.*)|(.*) was thrown)/,
  /^Expected (?:constructor|substring|pattern|message): +(.*)[^]*?^Received (?:constructor|message): +(.*)/m,
  /^\s*(?:Expected regex|Regex): (.*)\n\s*(?:Actual message|Input): (.*)/m,
  /^The error is expected to be an instance of "(.*?)"\. Received "(.*)"/,
];

export function crashed({ whole, code, above }: Clues): Values {
  const wanted = ASKED.exec(above.startsWith('with ') ? `${above} ${code}` : code)?.[1];
  return { expected: wanted === undefined ? RESULT : `throws ${wanted}`, actual: `throws ${whole}` };
}

export function unthrown({ said, code }: Clues): Values | undefined {
  if (!NOT_THROWN.test(said)) return undefined;
  const name = (WANTED.exec(said) ?? ASKED.exec(code))?.[1];
  return { expected: `throws ${name ?? 'an error'}`, actual: RESOLVED.exec(said)?.[1] ?? 'no error' };
}

export function wronglyThrown({ said, compared }: Clues): Values | undefined {
  const unwanted = UNWANTED.exec(said)?.[1];
  if (unwanted !== undefined) return { expected: RESULT, actual: `throws ${unwanted}` };
  const [, wanted, ...got] = MISMATCHES.map((pattern) => pattern.exec(said)).find(Boolean) ?? [];
  if (wanted !== undefined) return { expected: `throws ${wanted}`, actual: `throws ${got.find(Boolean)!}` };
  const kind = /^expected error to be instance of (.*)/.exec(said)?.[1];
  const came = compared?.actual.replace(/ \{.*/, '') ?? 'another error';
  return kind === undefined ? undefined : { expected: `throws ${kind}`, actual: `throws ${came}` };
}
