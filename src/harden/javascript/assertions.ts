/** The statements that assert a pin's outcome, for each library of assertions. */

import type { Outcome } from '../../core/witness.ts';
import { awaits, quoted } from './snippets.ts';
import type { Style } from './style.ts';

type Thrown = Extract<Outcome, { kind: 'throws' }>;

/** A statement with no semicolon, or a line of a block as it is. */
export interface Line {
  text: string;
  depth?: number;
  isBrace?: boolean;
}

export interface Claim {
  expression: string;
  outcome: Outcome;
  others: Outcome[];
  hasSetup: boolean;
  /** The file's name for `expect` or `assert`. */
  asserter: string;
  /** A name that nothing else in the test has. */
  fresh(name: string): string;
}

const BUILT_IN = /^(?:Eval|Range|Reference|Syntax|Type|URI|Aggregate)?Error$/;
const PRIMITIVE = /^(?:true|false|null|undefined|-?(?:Infinity|[\d.][\w.+-]*)|NaN|['"`][^]*)$/;

export function assertionsOf(claim: Claim, style: Style): Line[] {
  const { expression, outcome } = claim;
  if (outcome.kind === 'returns') return [{ text: equality(expression, outcome.text, claim, style) }];
  return briefThrow(claim, outcome, style)?.map((text) => ({ text })) ?? exactThrow(claim, outcome, style);
}

function equality(actual: string, expected: string, { asserter, others }: Claim, { dialect }: Style): string {
  const isPrimitive = PRIMITIVE.test(expected);
  // Chai's plain equality is `===`, to which NaN is not itself and -0 is 0.
  const isOdd = [expected, ...others.map((other) => (other.kind === 'returns' ? other.text : ''))].some((text) =>
    /^(?:NaN|-0)$/.test(text),
  );
  switch (dialect) {
    case 'jest':
      return `${asserter}(${actual}).${isPrimitive ? 'toBe' : 'toStrictEqual'}(${expected})`;
    case 'chai':
      return `${asserter}(${actual}).to.${isPrimitive && !isOdd ? '' : 'deep.'}equal(${expected})`;
    case 'chai-assert':
      return `${asserter}.${isPrimitive && !isOdd ? 'strictEqual' : 'deepEqual'}(${actual}, ${expected})`;
    case 'node':
      return `${asserter}.${isPrimitive ? 'strictEqual' : 'deepStrictEqual'}(${actual}, ${expected})`;
  }
}

/** The library's own way, where that can name the class and is strict enough: it takes subclasses, and parts of a message. */
function briefThrow(claim: Claim, { type, message }: Thrown, { dialect, quote }: Style): string[] | undefined {
  const { expression, others, asserter } = claim;
  const isAlike = (other: Outcome): boolean => other.kind === 'throws' && other.message.includes(message);
  if (!BUILT_IN.test(type) || message === '' || others.some(isAlike)) return undefined;
  const isAsync = awaits(expression);
  const call = `${isAsync ? 'async ' : ''}() => ${expression.startsWith('{') ? `(${expression})` : expression}`;
  const text = quoted(message, quote);
  if (dialect === 'node') {
    const expected = `{ name: ${quoted(type, quote)}, message: ${text} }`;
    return [isAsync ? `await ${asserter}.rejects(${call}, ${expected})` : `${asserter}.throws(${call}, ${expected})`];
  }
  if (dialect !== 'jest') {
    if (isAsync) return undefined;
    return [
      dialect === 'chai'
        ? `${asserter}(${call}).to.throw(${type}, ${text})`
        : `${asserter}.throws(${call}, ${type}, ${text})`,
    ];
  }
  // The second call could meet what the first has changed.
  if (claim.hasSetup) return undefined;
  const name = claim.fresh('call');
  const throws = isAsync ? `await ${asserter}(${name}()).rejects.toThrow` : `${asserter}(${name}).toThrow`;
  return [`const ${name} = ${call}`, `${throws}(${type})`, `${throws}(${text})`];
}

function exactThrow(claim: Claim, { type, message }: Thrown, style: Style): Line[] {
  const { expression } = claim;
  const { isTyped, quote } = style;
  const [error, thrown] = [claim.fresh('error'), claim.fresh('thrown')];
  const isCall = /^[\w$][^]*\)$/.test(expression);
  const equals = (actual: string, text: string): Line => ({
    text: equality(actual, quoted(text, quote), { ...claim, others: [] }, style),
  });
  return [
    { text: `let ${error}${isTyped ? ': Error | undefined' : ''}` },
    { text: 'try {', isBrace: true },
    { text: isCall ? expression : `void (${expression})`, depth: 1 },
    { text: `} catch (${thrown}) {`, isBrace: true },
    { text: `${error} = ${thrown}${isTyped ? ' as Error' : ''}`, depth: 1 },
    { text: '}', isBrace: true },
    equals(`${error}?.constructor.name`, type),
    equals(/^(?:String|Number|Boolean)$/i.test(type) ? `String(${error})` : `${error}?.message`, message),
  ];
}
