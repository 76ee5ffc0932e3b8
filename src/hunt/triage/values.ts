/** Tells what a failed test expected and what it got, in the words of Vitest, Jest, Chai, node:assert and Python. */

import { stripVTControlCharacters } from 'node:util';
import type { Compared, Failure } from '../../core/run.ts';
import type { Clues, Values } from './clues.ts';
import { crashed, unthrown, wronglyThrown } from './errors.ts';
import type { Symptom } from './symptom.ts';

const LONGEST = 1000;

const PROPERTY_PREFACE = /^(?:\w*Error: )?Property failed [^]*?^(?:Got (?:error: )?|(?=\w*(?:Error|Exception)\b))/m;
const EPILOGUE =
  /\n(?:(?:Falsifying|Failing) (?:explicit )?(?:example|test case)|Hint: Enable verbose|Stack trace:)[^]*/;
const ELIDED = /…|\bObject \(|\bArray\(\d+\)|\.\.\./;
/** A value as Python prints it, in which a sign inside a string is no operator. */
const SIDE = String.raw`((?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^'"\n])+?)`;
const ASSERTED = new RegExp(String.raw`^(?!not |\()${SIDE} (==|!=|[<>]=?|is not|is|not in|in) (.+)`);
const UNEQUAL = new RegExp(String.raw`^(?:\w+ differ: )?${SIDE} (!=) (.+?)(?: : .*)?$`, 'm');
const CONSTANT_FIRST =
  /^(?:assert |self\.assert\w+\()(-?[\d.]+|True|False|None|\[[-\d, .]*\]|"[^"]*"|'[^']*')(?:,| [=!<>in])/;
/** What each asks of its left side, and of its right. */
const OPERATORS: Partial<Record<string, [string, string]>> = {
  '==': ['', ''],
  is: ['', ''],
  '!=': ['anything but ', 'anything but '],
  'is not': ['anything but ', 'anything but '],
  '<': ['less than ', 'more than '],
  '<=': ['at most ', 'at least '],
  '>': ['more than ', 'less than '],
  '>=': ['at least ', 'at most '],
  in: ['to be in ', 'to contain '],
  'not in': ['not to be in ', 'not to contain '],
  '~=': ['about ', 'about '],
};

/** Nothing where the failure does not tell both. */
export function valuesOf({ thrown, message }: Failure, { kind, place }: Symptom): Values | undefined {
  const text = stripVTControlCharacters(thrown?.text || message);
  const whole = text.replace(PROPERTY_PREFACE, '').replace(EPILOGUE, '').trim();
  const said = whole.replace(/^(?:(?:\w*Error|Failed)(?: \[\w+\])?: )+/, '');
  const clues = { whole, said, compared: thrown?.compared, code: place?.code ?? '', above: place?.above ?? '' };
  const found =
    kind === 'crash'
      ? crashed(clues)
      : [unthrown, wronglyThrown, inJest, inChai, inPython, inNodeAssert].reduce<Values | undefined>(
          (values, read) => values ?? read(clues),
          undefined,
        );
  // Values that only look the same say less than the message does.
  if (!found || found.expected === found.actual) return undefined;
  return { expected: bounded(found.expected), actual: bounded(found.actual) };
}

function inJest({ said, compared }: Clues): Values | undefined {
  const [, not, matcher] = /^expect\(.*?\)\.(?:resolves\.|rejects\.)?(not\.)?(\w+)\(/.exec(said) ?? [];
  if (matcher === undefined) return undefined;
  const isEquality = /^to(?:Be|Equal|StrictEqual)$/.test(matcher);
  if (isEquality && compared) return { ...pair(compared), expected: (not ? 'anything but ' : '') + compared.expected };
  const after = (label: string): string | undefined =>
    new RegExp(`^${label}(?: (?!precision|difference)[\\w ]+)?: +(?:not )?(?:[<>]=? )?(.*)`, 'm').exec(said)?.[1];
  const [expected, actual] = [after('Expected'), after('Received')];
  if (actual === undefined) return undefined;
  const relation = matcher.replaceAll(/(?<=[a-z])[A-Z](?![A-Z]|aN|$)/g, (letter) => ` ${letter.toLowerCase()}`);
  const words = [not && 'not', !isEquality && relation, expected];
  return { expected: words.filter(Boolean).join(' '), actual };
}

/** Vitest's assertions are Chai's. */
function inChai({ said, compared }: Clues): Values | undefined {
  const [first = ''] = said.split('\n');
  const sentence = first.replace(/ \/\/ Object\.is equality$/, '');
  const [, subject, claim] = /(?:^|: )expected ('(?:\\.|[^'\\])*'|.+?) ((?:not )?to [a-z].*)/.exec(sentence) ?? [];
  if (subject === undefined || claim === undefined) return undefined;
  const [, wanted, got] =
    /^(.*?),? (?:but got|received difference is|but) (.*)/.exec(claim.includes("'") ? '' : claim) ?? [];
  const value =
    /^to (?:be|(?:deeply |strictly )?equal|match object) (?!(?:above|below|at|close|greater|less|within|an?|truthy|falsy|defined|called|one|type|instance|empty)\b)(.*)/.exec(
      claim,
    )?.[1];
  if (value !== undefined) {
    const isWhole = !ELIDED.test(subject) && !ELIDED.test(value);
    return isWhole || !compared
      ? { expected: value.replace(/^\+0$/, '0'), actual: subject.replace(/^\+0$/, '0') }
      : pair(compared);
  }
  if (wanted && got && /length/.test(wanted)) return { expected: wanted, actual: `${subject}, of length ${got}` };
  const isSame = compared && ELIDED.test(subject) && /^[[{'"]/.test(compared.actual);
  return { expected: wanted ?? claim, actual: isSame ? compared.actual : subject.replace(/^\+0$/, '0') };
}

function inPython({ said, compared, code }: Clues): Values | undefined {
  const claim = /^assert (.+)/m.exec(said)?.[1];
  const asserted = ASSERTED.exec(claim ?? '');
  const unequal = claim === undefined ? UNEQUAL.exec(said) : null;
  const [, left, sign, right] = asserted ?? unequal ?? [];
  const { actual, operator, expected } = compared?.operator
    ? compared
    : { actual: left, operator: unequal ? '==' : sign, expected: right };
  const [relation, reversed] = OPERATORS[operator ?? ''] ?? [];
  if (relation === undefined || actual === undefined || expected === undefined) {
    const [, got, wanted] = /^(.+) is not (true|false|None)(?: : .*)?$/.exec(said) ?? [];
    if (got && wanted) return { expected: wanted === 'None' ? wanted : `a ${wanted} value`, actual: got };
    const [, not, value] = /^(not )?([^(].*)/.exec(claim ?? '') ?? [];
    return value === undefined ? undefined : { expected: not ? 'a false value' : 'a true value', actual: value };
  }
  // Some write the constant first, as a lower bound always is in `0 <= x < 10`.
  const constant = CONSTANT_FIRST.exec(code)?.[1]?.replaceAll('"', "'");
  return constant === actual
    ? { expected: reversed! + actual, actual: expected }
    : { expected: relation + expected, actual };
}

function inNodeAssert({ said, compared, code }: Clues): Values | undefined {
  const plain = /^(.+) !==? (.+)$/m.exec(said);
  if (!compared) return plain ? { expected: plain[2]!, actual: plain[1]! } : undefined;
  if (/falsy value/.test(said)) return { expected: `a true value of \`${code}\``, actual: compared.actual };
  const isNegated =
    /unequal|not to be|to not /.test(said.split('\n')[0]!) || /\.(?:not[A-Z]\w*|doesNotMatch)\(/.test(code);
  if (/^The input .* regular expression/.test(said))
    return { ...pair(compared), expected: `${isNegated ? 'not ' : ''}to match ${compared.expected}` };
  if (isNegated) return { ...pair(compared), expected: `anything but ${compared.expected}` };
  return pair(compared);
}

function pair({ expected, actual }: Compared): Values {
  return { expected, actual };
}

/** An address would differ in the next run. */
function bounded(value: string): string {
  const text = value.replaceAll(/(?<= at 0x)[\da-f]+(?=>)/gi, '…');
  return text.length > LONGEST ? `${text.slice(0, LONGEST).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
