/** Reads the assertions of the libraries whose meaning is known: `expect` in both its styles, `should` and `assert`. */

import { dottedName, keyName, unwrapped, wrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { libraryName } from './library-names.ts';
import type { Module } from './module.ts';

export interface Assertion {
  /** With all its matchers. */
  whole: Node;
  /** What it looks at, less its message. */
  operands: Node[];
  /** `unfinished` has no matcher that runs, and a `custom` matcher may do anything. */
  claim: 'truthy' | 'same' | 'at-least' | 'other' | 'unfinished' | 'custom';
  /** The names in its chain, such as `resolves` and `soft`. */
  words: string[];
}

const TRUTHY = /^(?:toBeTruthy|toBeDefined|ok|exist|isOk|assert|strict)$/;
const SAME =
  /^(?:toBe|toEqual|toStrictEqual|toBeCloseTo|toMatchObject|eq|eqls?|equals?|(?:deep|strict|deepStrict)Equal)$/;
const AT_LEAST = /^(?:toBeGreaterThanOrEqual|least|gte|isAtLeast)$/;
const JEST_MATCHER =
  /^to(?:Be(?:Falsy|Null|Undefined|NaN|InstanceOf|TypeOf|(?:Greater|Less)Than(?:OrEqual)?|Called\w*)|Contain(?:Equal)?|Match|Have(?:Length|Property|Been\w*Called\w*|\w*Returned\w*))$/;
const CHAI_CALL =
  /^(?:an?|includes?|contains?|match|above|below|most|within|lengthOf|property|members|keys|throws?|closeTo|instanceOf)$/;
const CHAI_PROPERTY = /^(?:true|false|null|undefined|NaN|empty|called|calledOnce)$/;
const FILLER = /^(?:to|be|been|is|that|which|and|has|have|with|at|of|not|deep|resolves|rejects)$/;
const ASSERT_OF_ONE = /^(?:ok|assert|strict|is(?!Above|Below|AtLeast|AtMost)[A-Z]\w*)$/;
const PRESENT =
  /^(?:expect|should)(?:\.to)?\.not(?:\.to)?(?:\.be)?\.(?:toBeUndefined|toBeNull|toBeFalsy|undefined|null)$|^assert\.(?:isDefined|isNotNull|exists)$/;
const INSTANCE = /^(?:expect|should|assert)(?:\.(?:to|be|an?))*\.(?:toBe)?instanceOf$/i;
const LOADS_SHOULD = /(?:from|import|require\()\s*['"](?:chai|should)(?:\/[\w.-]+)?['"]/;

/** For the call that starts an assertion, or for its `.should`. */
export function assertionAt(module: Module, node: Node): Assertion | undefined {
  if (node.type === 'CallExpression') return assertionByCall(module, node);
  const isShould = node.type === 'MemberExpression' && !node.computed && keyName(node.property) === 'should';
  return isShould && LOADS_SHOULD.test(module.source.text) ? expectation(node, [node.object], ['should']) : undefined;
}

function assertionByCall(module: Module, call: NodeOf<'CallExpression'>): Assertion | undefined {
  if (!isPlainName(call.callee)) return undefined;
  const names = libraryName(module, call.callee) ?? nameAsWritten(module, call.callee);
  if (!names) return undefined;
  const name = names.join('.');
  if (name === 'expect' || name === 'expect.soft') return expectation(call, call.arguments.slice(0, 1), names);
  if (!/^assert(?:\.strict)?(?:\.\w+)?$/.test(name)) return undefined;
  const last = names.at(-1)!;
  const isKnown = ASSERT_OF_ONE.test(last) || /^(?:not)?(?:deep)?(?:strict)?equal$|^match$/i.test(last);
  const operands = call.arguments.slice(0, ASSERT_OF_ONE.test(last) ? 1 : 2);
  return { whole: call, operands, claim: claimOf(last) ?? (isKnown ? 'other' : 'custom'), words: names };
}

/** For a name that is handed to the test, or set in a hook. */
function nameAsWritten(module: Module, callee: Node): string[] | undefined {
  const name = dottedName(callee) ?? '';
  const binding = module.bindingOf(name.split('.')[0]!, callee);
  if (binding?.kind === 'import') return undefined;
  if (binding?.kind === 'local' && /function|=>/.test(module.textOf(binding.node))) return undefined;
  return name.replace(/^(?:chai|t|ctx|context)\./, '').split('.');
}

/** Whether any truthy value would satisfy it. */
export function asksPresence({ claim, words }: Assertion): boolean {
  return claim === 'truthy' || PRESENT.test(words.join('.'));
}

/** For one that asks only whether its subject is an instance of a class. */
export function classAskedBy({ claim, words, operands }: Assertion): { subject: Node; name: string } | undefined {
  const [first, second] = operands.map(unwrapped);
  const isOperator = claim === 'truthy' && first?.type === 'BinaryExpression' && first.operator === 'instanceof';
  const [subject, of] = isOperator ? [first.left, first.right] : INSTANCE.test(words.join('.')) ? [first, second] : [];
  return subject && of?.type === 'Identifier' ? { subject, name: of.name } : undefined;
}

/** For one that claims sameness: whether two objects that are only alike would fail it. */
export function asksIdentity({ words }: Assertion): boolean {
  return !words.includes('deep') && words.some((word) => /^(?:toBe|eq|equals?|strictEqual)$/.test(word));
}

function isPlainName(callee: Node): boolean {
  const node = unwrapped(callee);
  return node.type === 'MemberExpression' ? !node.computed && isPlainName(node.object) : node.type === 'Identifier';
}

function expectation(start: Node, operands: Node[], names: string[]): Assertion {
  const links: { word: string; isCalled: boolean }[] = [];
  let whole = wrapped(start);
  for (let next = whole.parent!; ; next = (whole = wrapped(next)).parent!) {
    if (next.type === 'MemberExpression' && next.object === whole && !/^(?:then|catch)$/.test(keyName(next.property))) {
      links.push({ word: next.computed ? '[]' : keyName(next.property), isCalled: false });
    } else if (next.type === 'CallExpression' && next.callee === whole && links.length > 0) {
      links.at(-1)!.isCalled = true;
      operands.push(...next.arguments);
    } else break;
  }
  const words = [...names, ...links.map(({ word }) => word)];
  const matchers = links.filter(({ word, isCalled }) => isCalled || !(FILLER.test(word) || needsCall(word)));
  const isDropped = whole.parent!.type === 'ExpressionStatement' || whole.parent!.type === 'AwaitExpression';
  if (matchers.length === 0) return { whole, operands, words, claim: isDropped ? 'unfinished' : 'custom' };
  const isKnown = ({ word }: { word: string }): boolean =>
    claimOf(word) !== undefined || [JEST_MATCHER, CHAI_CALL, CHAI_PROPERTY].some((known) => known.test(word));
  if (!matchers.every(isKnown)) return { whole, operands, words, claim: 'custom' };
  const isSimple = matchers.length === 1 && !words.includes('not') && !words.includes('rejects');
  return { whole, operands, words, claim: (isSimple && claimOf(matchers[0]!.word)) || 'other' };
}

function needsCall(word: string): boolean {
  return /^to[A-Z]/.test(word) || SAME.test(word) || CHAI_CALL.test(word);
}

function claimOf(word: string): Assertion['claim'] | undefined {
  if (TRUTHY.test(word)) return 'truthy';
  if (SAME.test(word)) return 'same';
  return AT_LEAST.test(word) ? 'at-least' : undefined;
}
