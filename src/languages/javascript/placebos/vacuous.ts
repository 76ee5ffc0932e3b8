/** Finds the assertions that run and are heard, yet hold whatever the code returns. */

import type { Flaw } from '../../../core/placebo.ts';
import { contains, dottedName, type FunctionNode, isFunction, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { asksIdentity, type Assertion, assertionAt } from './assertions.ts';
import { isEffect, isForegone } from './foregone.ts';
import type { Module } from './module.ts';
import { ownOrigin } from './own-data.ts';
import { mayGiveNewObject } from './primitives.ts';

export function whyVacuous(module: Module, assertion: Assertion, test: FunctionNode): Flaw | undefined {
  const { whole, operands, claim } = assertion;
  if (claim === 'unfinished') return claim;
  if (isForegone(module, assertion, test)) return 'constant';
  if (claim === 'custom') return undefined;
  const [first, second] = operands.map(unwrapped);
  if (!first) return undefined;
  if (claim === 'at-least' && isLength(first) && second && module.textOf(second) === '0') return 'constant';
  const isTrue = claim === 'truthy' || (claim === 'same' && second !== undefined && module.textOf(second) === 'true');
  const pair = isTrue && first.type === 'BinaryExpression' && /^[=<>]==?$/.test(first.operator) && first;
  const sides = pair ? [pair.left, pair.right] : claim === 'same' && second ? [first, second] : undefined;
  const sameness = sides && samenessOf(module, sides[0]!, sides[1]!, test);
  const origin = ownOrigin(module, test, operands);
  // That two calls give the very same object is worth checking.
  const isOfIdentity = sameness === 'repeated' && (pair ? pair.operator.startsWith('==') : asksIdentity(assertion));
  if (isOfIdentity && mayGiveNewObject(module, valueOf(module, sides![0]!, test))) return origin;
  if (sameness) return origin ?? sameness;
  if (isMetByTest(module, assertion, test)) return 'mock';
  // On a path that is not always taken, an assertion that is always false is a check.
  return isAlwaysMade(whole, test) ? origin : undefined;
}

function isLength(value: Node): boolean {
  return value.type === 'MemberExpression' && dottedName(value.property) === 'length';
}

/** Whether the test has itself made the call that it expects of a mock. */
function isMetByTest(module: Module, { whole, operands, words }: Assertion, { body }: FunctionNode): boolean {
  const matcher = words.slice(1).join('.');
  if (!/^to(?:HaveBeen|Be)Called(?:With)?$/.test(matcher) || body?.type !== 'BlockStatement') return false;
  const [mock, ...given] = operands.map((node) => module.textOf(node));
  const expected = matcher.endsWith('With') ? `${mock}(${given.join(', ')})` : `${mock}(`;
  const earlier = body.body.filter(({ end }) => end <= whole.start).map((step) => module.textOf(step));
  return earlier.some((text) => text.startsWith(expected)) && !/clear|reset/i.test(earlier.join());
}

function samenessOf(module: Module, one: Node, other: Node, test: Node): 'itself' | 'repeated' | undefined {
  const spelled = (node: Node): string => module.textOf(unwrapped(node));
  // A getter may give something new each time.
  if (spelled(one) === spelled(other) && !compiledNodes(one).some(isEffect))
    return unwrapped(one).type === 'MemberExpression' ? 'repeated' : 'itself';
  const [left, right] = [valueOf(module, one, test), valueOf(module, other, test)];
  if (left === right) return 'itself';
  if (spelled(left) !== spelled(right) || !isEffect(left) || left.type === 'NewExpression') return undefined;
  // Anything else that the test does could come between the two, and make them differ.
  const assertions = compiledNodes(test).flatMap((node) => assertionAt(module, node) ?? []);
  const isAccountedFor = (node: Node): boolean =>
    contains(left, node) || contains(right, node) || assertions.some((assertion) => isLinkOf(assertion, node));
  const effects = compiledNodes(test).filter((node) => isEffect(node) || node.type === 'AssignmentExpression');
  return effects.every(isAccountedFor) ? 'repeated' : undefined;
}

/** A subject of `.should` starts where its assertion does. */
function isLinkOf({ whole, operands }: Assertion, node: Node): boolean {
  return whole.start === node.start && !operands.some((operand) => contains(operand, node));
}

/** Looks through the test's own constants. */
function valueOf(module: Module, value: Node, test: Node): Node {
  const node = unwrapped(value);
  const binding = node.type === 'Identifier' ? module.bindingOf(node.name, node) : undefined;
  const declarator = binding?.kind === 'local' && binding.node.type === 'VariableDeclarator' ? binding.node : undefined;
  if (!declarator?.init || declarator.id.type !== 'Identifier' || declarator.start < test.start) return node;
  const isConstant = declarator.parent!.type === 'VariableDeclaration' && declarator.parent.kind === 'const';
  return isConstant && declarator.end <= node.start ? valueOf(module, declarator.init, test) : node;
}

function isAlwaysMade(assertion: Node, test: FunctionNode): boolean {
  for (let node = assertion.parent!; node !== test; node = node.parent!) {
    if (!/^(?:ExpressionStatement|BlockStatement|AwaitExpression|ReturnStatement)$/.test(node.type)) return false;
  }
  const leavesEarlier = (node: Node): boolean => {
    if (node.type !== 'ReturnStatement' || node.end > assertion.start) return false;
    while (!isFunction(node)) node = node.parent!;
    return node === test;
  };
  return !compiledNodes(test).some(leavesEarlier);
}
