/** Finds what stands between a check and the test runner, so that its failure would go unheard. */

import { contains, dottedName, type FunctionNode, isFunction, unwrapped, wrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { holdsForAnyError } from './any-error.ts';
import { assertionAt } from './assertions.ts';
import { lastNameOf } from './checks.ts';
import type { Module } from './module.ts';

type Unheard = 'swallowed' | 'unawaited' | 'unreached';

const CHAINS = /^\.(?:then|catch|finally)$/;
const CALLS_AT_ONCE = /^\.(?:forEach|map|every|some|filter)$/;
const TIMERS = /^(?:setTimeout|setImmediate|setInterval|queueMicrotask|process\.nextTick)$/;

export function whyUnheard(module: Module, check: Node, test: FunctionNode): Unheard | undefined {
  // A function may be called from anywhere, so what lies around it says nothing of what it throws.
  let isInStep = true;
  for (let node = check; node !== test; node = node.parent!) {
    const parent = node.parent!;
    if (isDead(node, parent)) return 'unreached';
    if (isInStep && parent.type === 'TryStatement' && parent.block === node && swallows(module, parent))
      return 'swallowed';
    if (isInStep && isCaught(module, node)) return 'swallowed';
    if (!isFunction(node)) continue;
    const holder = wrapped(node).parent!;
    const name = holder.type === 'VariableDeclarator' ? holder.id : node.type === 'FunctionDeclaration' && node.id;
    if (name) return whyUncalled(node, name, test);
    const method = holder.type === 'CallExpression' ? lastNameOf(holder.callee) : '';
    if (holder.type === 'CallExpression' && runsLater(module, node, holder, test) && floats(holder))
      return isCaught(module, holder) ? 'swallowed' : 'unawaited';
    isInStep &&= CHAINS.test(method) || CALLS_AT_ONCE.test(method);
  }
  return undefined;
}

export function swallows(module: Module, { handler }: NodeOf<'TryStatement'>): boolean {
  return handler !== null && isSilent(module, handler.body);
}

/** Whether it only logs, and asserts what any error satisfies. */
function isSilent(module: Module, code: Node): boolean {
  const nodes = compiledNodes(code);
  const assertions = nodes.flatMap((node) => assertionAt(module, node) ?? []);
  if (!assertions.every((assertion) => holdsForAnyError(module, assertion))) return false;
  return nodes.every((node) => {
    if (assertions.some(({ whole }) => contains(whole, node))) return true;
    if (node.type === 'CallExpression') return /^(?:console|log|logger)\.|^String$/.test(dottedName(node) ?? '');
    return !/^(?:Throw|Assignment|Update|New)/.test(node.type) && !(node.type === 'ReturnStatement' && node.argument);
  });
}

function isDead(node: Node, parent: Node): boolean {
  if (parent.type === 'BlockStatement' && node.type !== 'FunctionDeclaration')
    return parent.body.some(({ type, end }) => type === 'ReturnStatement' && end <= node.start);
  if (parent.type === 'IfStatement' && parent.consequent === node)
    return parent.test.type === 'Literal' && !parent.test.value;
  if (parent.type === 'ForOfStatement' && parent.body === node) return isEmptyList(parent.right);
  const list = parent.type === 'CallExpression' && parent.callee.type === 'MemberExpression' && parent.callee.object;
  return !!list && isFunction(node) && isEmptyList(list) && CALLS_AT_ONCE.test(lastNameOf(parent.callee));
}

function isEmptyList(list: Node): boolean {
  const node = unwrapped(list);
  return node.type === 'ArrayExpression' && node.elements.length === 0;
}

/** The calls that follow a promise in its chain. */
function chainAfter(promise: Node): NodeOf<'CallExpression'>[] {
  const member = wrapped(promise).parent!;
  const call = member.parent;
  const goesOn = member.type === 'MemberExpression' && call?.type === 'CallExpression' && call.callee === member;
  return goesOn && CHAINS.test(lastNameOf(member)) ? [call, ...chainAfter(call)] : [];
}

function isCaught(module: Module, promise: Node): boolean {
  if (promise.type !== 'CallExpression') return false;
  const handlers = chainAfter(promise).flatMap(({ callee, arguments: given }) => {
    const method = lastNameOf(callee);
    return (method === '.finally' ? undefined : given[method === '.catch' ? 0 : 1]) ?? [];
  });
  const [first] = handlers;
  return (
    !!first && (isFunction(first) ? isSilent(module, first) : /^(?:console\.\w+|noop)$/.test(dottedName(first) ?? ''))
  );
}

function floats(call: Node): boolean {
  const holder = wrapped(chainAfter(call).at(-1) ?? call).parent!;
  return holder.type === 'ExpressionStatement' || (holder.type === 'UnaryExpression' && holder.operator === 'void');
}

function runsLater(module: Module, callback: FunctionNode, call: NodeOf<'CallExpression'>, test: Node): boolean {
  // While the test waits for something else, the callback may well run.
  const waits = (node: Node): boolean =>
    (node.type === 'AwaitExpression' || (node.type === 'ReturnStatement' && node.argument !== null)) &&
    node.start > (chainAfter(call).at(-1) ?? call).end;
  if (compiledNodes(test).some(waits)) return false;
  if (TIMERS.test(dottedName(call.callee) ?? '')) return !/FakeTimers|\.timers\b/.test(module.source.text);
  const method = lastNameOf(call.callee);
  return CHAINS.test(method) || (callback.async && (CALLS_AT_ONCE.test(method) || unwrapped(call.callee) === callback));
}

function whyUncalled(declared: FunctionNode, name: Node, test: Node): Unheard | undefined {
  const uses = compiledNodes(test).filter(
    (node) => node !== name && node.type === 'Identifier' && node.name === dottedName(name),
  );
  if (uses.length === 0) return 'unreached';
  const isDropped = (use: Node): boolean =>
    use.parent!.type === 'CallExpression' && use.parent.callee === use && floats(use.parent);
  return declared.async && uses.every(isDropped) ? 'unawaited' : undefined;
}
