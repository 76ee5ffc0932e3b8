/** The statements that assert a pin's outcome, in pytest's way or in unittest's. */

import type { Span } from '../../core/source.ts';
import type { Outcome } from '../../core/witness.ts';
import { firstFree, type Pin } from '../pins.ts';

export type Quote = "'" | '"';

export interface Manner {
  isCase: boolean;
  quote: Quote;
}

export interface Body {
  lines: { text: string; depth: number }[];
  /** The modules that it needs imported. */
  modules: string[];
}

const STRING = /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;
const BUILT_IN =
  /^(?:(?:Arithmetic|Assertion|Attribute|EOF|FloatingPoint|Index|Key|Lookup|Name|NotImplemented|OS|Overflow|Recursion|Runtime|Syntax|Type|UnboundLocal|Unicode(?:Decode|Encode)?|Value|ZeroDivision)Error|Exception|Stop(?:Async)?Iteration|SystemExit)$/;
/** To `==`, a NaN is not itself. */
const NAN = /\b(?:float|complex|Decimal)\(['"][^'"]*nan/i;

export function literalsIn(code: string): Span[] {
  return [...code.matchAll(STRING)].map(({ 0: text, index }) => ({ start: index, end: index + text.length }));
}

/** With its strings emptied. */
export function bareCode(code: string): string {
  return code.replaceAll(STRING, "''");
}

export function bodyOf(pin: Pin, manner: Manner): Body {
  const { outcome, others } = pin;
  const code = [...pin.setup, pin.expression].map(bareCode).join('\n');
  const fresh = (name: string): string =>
    firstFree(
      name,
      (number) => `${name}_${number}`,
      (one) => new RegExp(`\\b${one}\\b`).test(code),
    );
  const at = (depth: number, ...texts: string[]): Body['lines'] =>
    texts.map((text) => ({ text: requoted(text, manner.quote), depth }));

  const isAsync = /\bawait\b/.test(code);
  const run = fresh('run');
  const setup = isAsync
    ? [...at(0, `async def ${run}():`), ...at(1, ...pin.setup, `return ${pin.expression}`), ...at(0, '')]
    : at(0, ...pin.setup);
  const actual = isAsync ? `asyncio.run(${run}())` : pin.expression;
  const modules = isAsync ? ['asyncio'] : [];
  if (outcome.kind === 'returns')
    return { modules, lines: [...setup, ...at(0, equality(actual, outcome.text, others, manner))] };

  const { type, message } = outcome;
  const caught = fresh('caught');
  const error = `${caught}.${manner.isCase ? 'exception' : 'value'}`;
  const isNamed = BUILT_IN.test(type);
  // A subclass would pass too.
  const isExact = isNamed && !others.some((other) => other.kind === 'throws' && other.message === message);
  const equals = (part: string, text: string): string => equality(part, quoted(text), [], manner);
  return {
    modules: manner.isCase ? modules : [...modules, 'pytest'],
    lines: [
      ...setup,
      ...at(
        0,
        `with ${manner.isCase ? 'self.assertRaises' : 'pytest.raises'}(${isNamed ? type : 'Exception'}) as ${caught}:`,
      ),
      ...at(1, actual),
      ...at(0, ...(isExact ? [] : [equals(`type(${error}).__name__`, type)]), equals(`str(${error})`, message)),
    ],
  };
}

function equality(actual: string, expected: string, others: Outcome[], { isCase }: Manner): string {
  const operand = /^[\w.]*$/.test(outsideBrackets(actual)) ? actual : `(${actual})`;
  if (/^(?:None|True|False)$/.test(expected)) {
    if (!isCase) return `assert ${operand} is ${expected}`;
    return expected === 'None' ? `self.assertIsNone(${actual})` : `self.assertIs(${actual}, ${expected})`;
  }
  const isLoose =
    NAN.test(expected) || others.some((other) => other.kind === 'returns' && loosely(other.text) === loosely(expected));
  if (isLoose)
    return isCase
      ? `self.assertEqual(repr(${actual}), repr(${expected}))`
      : `assert repr(${actual}) == repr(${expected})`;
  return isCase ? `self.assertEqual(${actual}, ${expected})` : `assert ${operand} == ${expected}`;
}

function outsideBrackets(code: string): string {
  const outer = bareCode(code)
    .replaceAll("''", '')
    .replaceAll(/[([{][^()[\]{}]*[)\]}]/g, '');
  return outer === code ? code : outsideBrackets(outer);
}

/** As `==` sees a literal: 1, 1.0 and True are all the same, as are 0.0 and -0.0. */
function loosely(literal: string): string {
  return literal.replaceAll(new RegExp(`${STRING.source}|True|False|-?\\d[\\d.]*(?:e[+-]?\\d+)?`, 'g'), (part) =>
    /^['"]/.test(part) ? part : String(part === 'True' ? 1 : part === 'False' ? 0 : Number(part) + 0),
  );
}

function quoted(text: string): string {
  const escaped = JSON.stringify(text).replaceAll(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (mark) => `\\U${mark.codePointAt(0)!.toString(16).padStart(8, '0')}`,
  );
  return text.includes("'")
    ? escaped
    : `'${escaped.slice(1, -1).replaceAll(/\\./g, (pair) => (pair === '\\"' ? '"' : pair))}'`;
}

/** Only strings that hold no quote change theirs. */
function requoted(code: string, quote: Quote): string {
  if (/\b[fr]{1,2}['"]/i.test(code)) return code;
  return code.replaceAll(STRING, (text) => (/['"]/.test(text.slice(1, -1)) ? text : quote + text.slice(1, -1) + quote));
}
