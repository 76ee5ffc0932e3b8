/** Finds the assertions that the language, or an earlier step of the test, has already made true. */

import { dottedName, type FunctionNode, isFunction, isString, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { holdsForAnyError } from './any-error.ts';
import { asksPresence, type Assertion, classAskedBy } from './assertions.ts';
import type { Module } from './module.ts';
import { callsAsyncFunction } from './primitives.ts';

export function isForegone(module: Module, assertion: Assertion, test: FunctionNode): boolean {
  const [subject] = assertion.operands.map(unwrapped);
  // These look at what a promise settles to.
  if (!subject || assertion.words.some((word) => /^(?:resolves|rejects|eventually)$/.test(word))) return false;
  if (asksPresence(assertion) && (isTruthy(subject) || isPromise(module, subject, test))) return true;
  if (assertion.words.join('.') === 'expect.toBeDefined' && subject.type === 'BinaryExpression') return true;
  return (
    holdsForAnyError(module, assertion) || isOfCalledImport(module, assertion, test) || repeatsGuard(module, assertion)
  );
}

export function isEffect({ type }: Node): boolean {
  return /^(?:Call|New|Await|Update|TaggedTemplate)Expression$/.test(type);
}

function isTruthy(value: Node): boolean {
  const node = unwrapped(value);
  if (node.type === 'LogicalExpression') return node.operator === '||' && [node.left, node.right].some(isTruthy);
  if (node.type === 'Literal') return !!node.value;
  return (
    isFunction(node) || node.type === 'ArrayExpression' || node.type === 'ObjectExpression' || !!typeofOperand(node)
  );
}

function typeofOperand(node: Node): Node | undefined {
  return node.type === 'UnaryExpression' && node.operator === 'typeof' ? unwrapped(node.argument) : undefined;
}

/** One that the test keeps and uses again may be awaited for its outcome. */
function isPromise(module: Module, value: Node, test: FunctionNode): boolean {
  if (value.type !== 'Identifier') return callsAsyncFunction(module, value);
  const [declared, ...uses] = compiledNodes(test).filter(
    (node) => node.type === 'Identifier' && node.name === value.name,
  );
  const declarator = declared?.parent;
  if (uses.length !== 1 || declarator?.type !== 'VariableDeclarator' || declarator.id !== declared) return false;
  return !!declarator.init && callsAsyncFunction(module, declarator.init);
}

/** That a function exists is no news once it has been called. With no call before it, this is a test of the exports. */
function isOfCalledImport(module: Module, assertion: Assertion, test: FunctionNode): boolean {
  const subject = functionAskedFor(assertion);
  const name = subject && module.textOf(subject);
  if (!name || name !== dottedName(subject) || module.bindingOf(name.split('.')[0]!, subject)?.kind !== 'import')
    return false;
  return compiledNodes(test).some(
    (node) =>
      (node.type === 'NewExpression' || (node.type === 'CallExpression' && !node.optional)) &&
      node.end <= assertion.whole.start &&
      module.textOf(node.callee) === name,
  );
}

/** What the assertion is about, if any function would satisfy it. */
function functionAskedFor(assertion: Assertion): Node | undefined {
  const { claim, words } = assertion;
  const [first, second] = assertion.operands.map(unwrapped);
  const instance = classAskedBy(assertion);
  if (instance) return instance.name === 'Function' ? instance.subject : undefined;
  if (asksPresence(assertion) || words.join('.') === 'assert.isFunction') return first;
  if (!isString(second) || second.value !== 'function') return undefined;
  if (claim === 'same') return typeofOperand(first!);
  return /^(?:expect|should)\.(?:toBeTypeOf|(?:to\.)?be\.a)$/.test(words.join('.')) ? first : undefined;
}

/** As in `if (sum === 1) expect(sum).toBe(1)`. */
function repeatsGuard(module: Module, assertion: Assertion): boolean {
  const { whole, operands, claim } = assertion;
  const step = whole.parent!;
  const branch = step.parent?.type === 'BlockStatement' && step.parent.body[0] === step ? step.parent : step;
  const choice = branch.parent;
  if (step.type !== 'ExpressionStatement' || choice?.type !== 'IfStatement' || choice.consequent !== branch)
    return false;
  const guard = unwrapped(choice.test);
  if (compiledNodes(guard).some(isEffect)) return false;
  const spelled = (nodes: Node[]): string =>
    nodes
      .map((node) => module.textOf(unwrapped(node)))
      .toSorted()
      .join('\0');
  if (asksPresence(assertion)) return spelled([guard]) === spelled(operands.slice(0, 1));
  const isEquality = guard.type === 'BinaryExpression' && guard.operator === '===';
  return claim === 'same' && isEquality && spelled([guard.left, guard.right]) === spelled(operands);
}
