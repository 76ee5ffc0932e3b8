/** Prints the values that a failed assertion compared. Its message often shortens them to `{ Object (a, b) }`. */

import { inspect, types } from 'node:util';
import type { TestFailure } from '../protocol.ts';

const LONGEST = 2000;
const DEEPEST_CAUSE = 4;
const PRINTING = { depth: 8, breakLength: Infinity, compact: true, maxArrayLength: 200, maxStringLength: LONGEST };
/** What Vitest has made of a value that is no string. */
const PRINTED =
  /^(?:(?:\w+ )?[[{][^]*[\]}]|-?[\d.]+(?:e[-+]\d+|n)?|-?Infinity|NaN|true|false|null|undefined|\d{4}-.*Z)$/;

let isWanted = false;

/** Printing can run a project's own code, so it is done only where a failure is to be explained. */
export function noteComparisons(wanted: boolean): void {
  isWanted = wanted;
}

export function comparedIn(error: unknown, depth = 0): Pick<TestFailure, 'compared'> {
  if (!isWanted || !error || typeof error !== 'object' || depth > DEEPEST_CAUSE) return {};
  try {
    const { name, message, matcherResult, cause } = error as Record<string, unknown>;
    const holder = matcherResult ?? (name === 'AssertionError' ? error : undefined);
    if (!holder || typeof holder !== 'object') return comparedIn(cause, depth + 1);
    if (!('actual' in holder && 'expected' in holder)) return {};
    const said = String(message);
    // Vitest hands on a copy of the error, in which each value is a string.
    const isCopy = !matcherResult && !types.isNativeError(error) && !(error instanceof Error);
    const print = (value: unknown): string => {
      const isPrinted = isCopy && typeof value === 'string' && PRINTED.test(value) && !isQuoted(value, said);
      const text = isPrinted ? compacted(value) : printed(value);
      return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
    };
    return { compared: { actual: print(holder.actual), expected: print(holder.expected) } };
  } catch {
    return {};
  }
}

function isQuoted(value: string, message: string): boolean {
  return message.includes(value.length > 30 ? `'${value.slice(0, 10)}` : `'${value}'`);
}

function printed(value: unknown): string {
  return inspect(value, PRINTING).replaceAll(/\n +at .*?(?=[ \]},]*$)/gm, '');
}

/** One value to a line would make a short list look long. */
function compacted(text: string): string {
  return text
    .replaceAll(/(^|: |=> |^ +)(?:Object|Array) (?=[[{])/gm, '$1')
    .replaceAll(/,\n *(?=[\]}])/g, ' ')
    .replaceAll(/\n */g, ' ');
}
