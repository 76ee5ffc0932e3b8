/** The checks that lie outside a test's body: in what it is handed, and in its hooks. */

import { callIn, dottedName, type FunctionNode } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { assertionAt } from './assertions.ts';
import { holdsCheck } from './checks.ts';
import { hasCases, isHook } from './declared.ts';
import type { Module } from './module.ts';

type Call = NodeOf<'CallExpression'>;

const IDLE_CONTEXT = /^\w+\.(?:mock\.\w+|diagnostic|skip|after|name|signal|task|annotate)\b/;

/** A `done` or a context can fail the test, and so can a function among its cases. */
export function usesParameter(module: Module, node: Node, test: Call, callback: FunctionNode): boolean {
  if (node.type !== 'Identifier' || node.start < callback.body!.start) return false;
  const binding = module.bindingOf(node.name, node);
  if (binding?.kind !== 'parameter') return false;
  let use: Node = node;
  while (use.parent!.type === 'MemberExpression' && use.parent!.start === use.start) use = use.parent!;
  const call = use.parent?.type === 'CallExpression' && use.parent.callee === use ? use.parent : undefined;
  if (call && assertionAt(module, call)) return false;
  if (binding.owner !== callback) return binding.owner.start < callback.start && call?.callee === node;
  // What a fixture checks is read where the fixture is defined.
  if (hasCases(module, test) || callback.params[0]!.type === 'ObjectPattern') return call?.callee === node;
  const isPlainDone = call?.callee === node && call.arguments.length === 0 && call.parent!.parent === callback.body;
  return !isPlainDone && !IDLE_CONTEXT.test(dottedName(use) ?? '');
}

export function isCheckedByHook(module: Module, test: Node): boolean {
  for (let block = test.parent; block; block = block.parent) {
    if (block.type !== 'Program' && block.type !== 'BlockStatement') continue;
    for (const statement of block.body as Node[]) {
      const value = statement.type === 'VariableDeclaration' ? statement.declarations[0]!.init : undefined;
      const expression = statement.type === 'ExpressionStatement' ? statement.expression : value;
      const call = expression ? callIn(expression) : undefined;
      if (call && (isHook(module, call) || addsHook(module, call)) && holdsCheck(module, call)) return true;
    }
  }
  return false;
}

function addsHook(module: Module, { callee }: Call): boolean {
  const binding = callee.type === 'Identifier' ? module.bindingOf(callee.name, callee) : undefined;
  if (binding?.kind === 'local') return compiledNodes(binding.node).some((node) => isHook(module, node));
  const helper = binding?.kind === 'import' ? module.helperAt(binding.from) : undefined;
  return helper === 'unknown' || !!helper?.nodes.some((node) => isHook(helper, node));
}
