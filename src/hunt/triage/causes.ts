/** Decides which failing tests of a unit have one cause. In doubt they stay apart, since a merge could hide a bug. */

import type { Values } from './clues.ts';
import type { Symptom } from './symptom.ts';

/** What the language itself throws at a slip in the code. */
const ACCIDENTS =
  /^(?:Type|Reference|Range|Key|Index|Attribute|Name|UnboundLocal|ZeroDivision|Overflow|Value|URI)Error$/;
const DELIBERATE = /\b(?:throw|raise|assert|new \w*Error)\b/;

/** The part of a result that an assertion looks at, as in `expect(cart.total)` or `assert cart["total"] ==`. */
const FIELD = /(?:\.|\[['"])(?!length\b)(\w+)(?:['"]\])?(?:\)\.(?:to|not)|, | ==| is )/;
/** A call with nothing but constants, as the subject of an assertion. */
const CALL = /[\w$]+\((?:[-\d\s.,[\]]|'[^']*'|"[^"]*"|[Tt]rue|[Ff]alse|null|None)+\)(?=\)\.to|, | ==| is )/;
const ENTRY = /['"]?([\w$]+)['"]?: ([^,{}]*)/g;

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
    const where = [...new Set(stack.map(({ file, line }) => `${file}:${line}`))].toSorted();
    const said = values?.actual.replaceAll(/(?<!reading |attribute )'[^'\s]*'|"[^"]*"|-?\d[\d.]*/g, '_');
    // One `throw` may refuse many inputs, each for a wrong reason of its own.
    if (isAccident({ symptom, throwing })) return JSON.stringify([where, said]);
    return requirement && JSON.stringify([requirement.id, where, error]);
  }
  if (kind !== 'assertion' || !requirement) return undefined;
  return JSON.stringify([requirement.id, values && shapeOf(values), FIELD.exec(symptom.place?.code ?? '')?.[1]]);
}

/** Whether tests that are alike also have to take the same path through the code. */
export function needsPath(trace: Trace): boolean {
  return !isAccident(trace);
}

/** Given the tests of one unit. Groups and their members keep the order in which they came. */
export function byCause<One extends Trace>(traces: One[]): One[][] {
  const groups: { cause: string | undefined; members: One[] }[] = [];
  for (const trace of traces) {
    const cause = causeOf(trace);
    const group = groups.find(
      (one) => one.cause === cause && !one.members.some((member) => contradicts(member, trace)),
    );
    if (group && cause !== undefined) group.members.push(trace);
    else groups.push({ cause, members: [trace] });
  }
  return groups.map(({ members }) => members);
}

/** They expect different things of one call, so at most one of them is right. */
function contradicts(one: Trace, other: Trace): boolean {
  const [call, otherCall] = [one, other].map(({ symptom }) => CALL.exec(symptom.place?.code ?? '')?.[0]);
  const isAsserted = one.symptom.kind === 'assertion';
  return isAsserted && call !== undefined && call === otherCall && one.values?.expected !== other.values?.expected;
}

/** Where the path is not known, the values have to be the very same. */
function causeOf(trace: Trace): string | undefined {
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

/** The sorts of the two values, the side on which the actual one misses, and the keys at which they differ. */
function shapeOf({ expected, actual }: Values): string {
  const sorts = [expected, actual].map(sortOf);
  const miss = sorts.every((sort) => sort === 'number')
    ? Number(actual) - Number(expected)
    : sorts[0] === sorts[1] && sorts[0] === 'list'
      ? actual.split(',').length - expected.split(',').length
      : 0;
  const [wanted, got] = [expected, actual].map(
    (value) => new Map([...value.matchAll(ENTRY)].map(([, key, entry]) => [key!, entry!.trim()])),
  ) as [Map<string, string>, Map<string, string>];
  const keys = [...new Set([...wanted.keys(), ...got.keys()])].filter((key) => wanted.get(key) !== got.get(key));
  return [...sorts, Math.sign(miss), ...(sorts[0] === 'string' ? [] : keys.toSorted())].join(' ');
}

function sortOf(value: string): string {
  if (value.trim() !== '' && Number.isFinite(Number(value))) return 'number';
  const sort = { "'": 'string', '"': 'string', '[': 'list', '{': 'object' }[value.charAt(0)];
  return sort ?? /^[-A-Za-z ]*/.exec(value)![0];
}
