/** Decides which failing tests of a unit have one cause. In doubt they stay apart, since a merge could hide a bug. */

import type { Values } from './clues.ts';
import type { Symptom } from './symptom.ts';

/** What the language itself throws at a slip in the code. */
const ACCIDENTS =
  /^(?:Type|Reference|Range|Key|Index|Attribute|Name|UnboundLocal|ZeroDivision|Overflow|Value|URI)Error$/;
const DELIBERATE = /\b(?:throw|raise|assert|new \w*Error)\b/;

export interface Trace {
  requirement: { id: string } | undefined;
  symptom: Symptom;
  values: Values | undefined;
  /** For a crash: the line of code that threw. */
  throwing?: string;
  /** The probes that it ran in the unit's file. */
  path?: string;
}

/** Tests that may have one cause share it. Nothing for a test that can only stand alone. */
export function likenessOf({ requirement, symptom, values, throwing }: Trace): string | undefined {
  const { kind, error, stack } = symptom;
  if (kind === 'crash') {
    const where = [...new Set(stack.map(({ file, line }) => `${file}:${line}`))];
    const said = values?.actual.replaceAll(/(?<!reading |attribute )'[^'\s]*'|"[^"]*"|-?\d[\d.]*/g, '_');
    // One `throw` may refuse many inputs, each for a wrong reason of its own.
    if (isAccident({ symptom, throwing })) return JSON.stringify([where, said]);
    return requirement && JSON.stringify([requirement.id, where, error]);
  }
  return kind === 'assertion' && requirement ? JSON.stringify([requirement.id, values && shapeOf(values)]) : undefined;
}

/** Whether tests that are alike also have to take the same path through the code. */
export function needsPath(trace: Trace): boolean {
  return !isAccident(trace);
}

/** Tests with one cause share it. Where the path is not known, their values have to be the very same. */
export function causeOf(trace: Trace): string | undefined {
  const likeness = likenessOf(trace);
  if (likeness === undefined || !needsPath(trace)) return likeness;
  const { path, values, symptom } = trace;
  if (path !== undefined) return `${likeness} ${path}`;
  return values && JSON.stringify([likeness, values, symptom.place?.code]);
}

/** Of two tests with the same input, whose lines may differ. */
export function isSameFailure(
  ...both: [Pick<Trace, 'symptom' | 'values'>, Pick<Trace, 'symptom' | 'values'>]
): boolean {
  const [one, other] = both.map(({ symptom: { kind, stack }, values }) =>
    // An address or a time may be among the values.
    JSON.stringify([kind, stack[0], values]).replaceAll(/0x[\da-f]+|\d{10,}/gi, ''),
  );
  return one === other;
}

function isAccident({ symptom, throwing }: Pick<Trace, 'symptom' | 'throwing'>): boolean {
  return symptom.kind === 'crash' && ACCIDENTS.test(symptom.error ?? '') && !DELIBERATE.test(throwing ?? 'throw');
}

/** The sorts of the two values, and the side on which the actual one misses. */
function shapeOf({ expected, actual }: Values): string {
  const sorts = [expected, actual].map(sortOf);
  const miss = sorts.every((sort) => sort === 'number')
    ? Number(actual) - Number(expected)
    : sorts[0] === sorts[1] && sorts[0] === 'list'
      ? actual.split(',').length - expected.split(',').length
      : 0;
  return [...sorts, Math.sign(miss)].join(' ');
}

function sortOf(value: string): string {
  if (value.trim() !== '' && Number.isFinite(Number(value))) return 'number';
  const sort = { "'": 'string', '"': 'string', '[': 'list', '{': 'object' }[value.charAt(0)];
  return sort ?? /^[-A-Za-z ]*/.exec(value)![0];
}
