/** Tests that a file declares through other functions: a wrapper of `test`, or shared examples in a helper. */

import { dottedName, isString, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { callbackOf, declaredBy, isHook, isJudgeable, isTest } from './declared.ts';
import type { Module } from './module.ts';

type Call = NodeOf<'CallExpression'>;

/** The calls that are made outside tests and hooks, and are not the runner's own. */
export function setUpCalls(module: Module): Call[] {
  const calls: Call[] = [];
  const inTests = new Set<Node | null | undefined>();
  for (const node of module.nodes) {
    const declarer = declaredBy(module, node);
    if (node.type === 'CallExpression' && !declarer && !inTests.has(node.parent)) calls.push(node);
    if (inTests.has(node.parent) || isTest(module, node) || isHook(module, node)) inTests.add(node);
  }
  return calls;
}

/** As in `scenario('title', () => …)`. Only a run can show that it is one. */
export function looksLikeTest(module: Module, call: Call): boolean {
  const title = call.arguments[0] && unwrapped(call.arguments[0]);
  const name = /^([\w$]+)(?:\.(?:only|concurrent|serial))?$/.exec(dottedName(call.callee) ?? '')?.[1];
  if (!name || !(isString(title) || title?.type === 'TemplateLiteral') || !callbackOf(call)) return false;
  if (name in globalThis && !module.bindingOf(name, call)) return false;
  return !compiledNodes(call).some((node) => isTest(module, node));
}

/** Whether the function that it calls can be read, and is seen to declare plain tests. */
export function callsWrapper(module: Module, call: Call): boolean {
  const helper = helperBehind(module, call);
  const name = dottedName(call.callee)!;
  const own = module.bindingOf(name, call);
  const binding = helper && own?.kind === 'import' ? helper.bindingOf(own.name, helper.parsed.program) : own;
  const owner = helper ?? module;
  const tests = binding?.kind === 'local' ? compiledNodes(binding.node).filter((node) => isTest(owner, node)) : [];
  return tests.length > 0 && tests.every((test) => isJudgeable(owner, test));
}

export function helperBehind(module: Module, call: Call): Module | undefined {
  const binding = module.bindingOf(dottedName(call.callee)?.split('.')[0] ?? '', call);
  const helper = binding?.kind === 'import' ? module.helperAt(binding.from) : undefined;
  return helper === 'unknown' ? undefined : helper;
}
