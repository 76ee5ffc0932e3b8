/** Tells what a test's call leads to: a helper of the test, or something that the project declares. */

import { isFunction, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { type Binding, resolved, type Scope, type Value } from './scope.ts';

export interface Callee {
  name: string;
  kind: 'function' | 'method' | 'class';
}

/** For a call of a helper that only returns something: that expression, with the arguments for its parameters. */
export function applied(call: NodeOf<'CallExpression' | 'NewExpression'>, scope: Scope): Value | undefined {
  const helper = resolved({ node: call.callee, scope });
  const { node } = helper;
  if (!isFunction(node) || helper.access || !node.body || node.async) return undefined;
  const inner = helper.scope.within(
    node.params,
    call.arguments.map((argument) => ({ node: argument, scope })),
  );
  if (node.body.type !== 'BlockStatement') return { node: node.body, scope: inner };
  for (const statement of node.body.body) {
    if (statement.type === 'ReturnStatement' && statement.argument) return { node: statement.argument, scope: inner };
    if (statement.type !== 'VariableDeclaration') return undefined;
    for (const { id, init } of statement.declarations) inner.bind(id, init ? { node: init, scope: inner } : undefined);
  }
  return undefined;
}

export function calleeOf(
  { type, callee }: NodeOf<'CallExpression' | 'NewExpression'>,
  scope: Scope,
): Callee | undefined {
  const node = unwrapped(callee);
  const kind = type === 'NewExpression' ? 'class' : 'function';
  const importOf = (name: Node): Binding['import'] =>
    name.type === 'Identifier' ? scope.get(name.name)?.import : undefined;
  if (node.type === 'Identifier') {
    const imported = importOf(node)?.name;
    return imported === undefined ? undefined : { name: imported === '*' ? 'default' : imported, kind };
  }
  if (node.type !== 'MemberExpression' || node.computed) return undefined;
  if (node.object.type === 'Identifier' && !scope.get(node.object.name)) return undefined;
  return { name: keyName(node.property), kind: kind === 'class' || importOf(node.object) ? kind : 'method' };
}
