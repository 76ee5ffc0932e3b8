/** The calls that declare tests, suites and hooks, and the names that they give. */

import { dottedName, type FunctionNode, isFunction, isString, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import type { Module } from './module.ts';

type Call = NodeOf<'CallExpression'>;

const MODIFIERS = String.raw`(?:\.(?:only|skip|todo|fails|failing|concurrent|sequential|shuffle|serial|each|for|skipIf|runIf|prop))*`;
const TEST = new RegExp(String.raw`^(?:it|test|[fx]it|xtest|specify|t\.test|test\.(?:it|test))${MODIFIERS}$`);
const SUITE = new RegExp(String.raw`^(?:[fx]?describe|suite|context|test\.(?:describe|suite))${MODIFIERS}$`);
const HOOK = /^(?:test\.|t\.)?(?:(?:before|after|around)(?:Each|All)?|setup|teardown|suiteSetup|suiteTeardown)$/;
const PLACEHOLDER = /%[sdifjoOp#$%]|\$[\w.#]+/;

export function isTest(node: Node): node is Call {
  return declares(node, TEST);
}

function isSuite(node: Node): node is Call {
  return declares(node, SUITE);
}

export function isHook(node: Node): node is Call {
  return declares(node, HOOK);
}

/** `test.each(cases)` only makes the function that declares. */
function declares(node: Node, names: RegExp): boolean {
  if (node.type !== 'CallExpression' || node.arguments.length === 0) return false;
  const isCalled = node.parent?.type === 'CallExpression' && node.parent.callee === node;
  return !isCalled && names.test(dottedName(node.callee) ?? '');
}

export function callbackOf(call: Call): FunctionNode | undefined {
  return call.arguments.map(unwrapped).find(isFunction);
}

/** Whether the node is the file, or the body of a test, a suite or a hook. */
export function isStage(node: Node): boolean {
  if (node.type === 'Program') return true;
  const call = isFunction(node.parent) && node.parent.body === node ? node.parent.parent : undefined;
  return !!call && [isTest, isSuite, isHook].some((is) => is(call));
}

export function hasCases(call: Call): boolean {
  return /\.(?:each|for|prop)\b/.test(dottedName(call.callee)!);
}

export function namesOf(module: Module, test: Call): { name: string; pattern?: string } {
  const titles = [titleOf(module, test)];
  for (let node: Node | null | undefined = test.parent; node; node = node.parent)
    if (isSuite(node) || isTest(node)) titles.unshift(titleOf(module, node));
  const name = titles.map(({ written }) => written).join(' > ');
  if (titles.at(-1)!.fixed.every((part) => part.trim() === '')) return { name };
  // A function that declares tests may be called from within any suite.
  const pattern = titles.map(({ fixed }) => fixed.map(escape).join('.*')).join(' > ');
  return { name, pattern: `(?:^| > )${pattern}$` };
}

/** `fixed` are the parts between those that are only known at run time. */
function titleOf(module: Module, call: Call): { written: string; fixed: string[] } {
  const title = unwrapped(call.arguments[0]!);
  const parts = isString(title)
    ? [title.value]
    : title.type === 'TemplateLiteral'
      ? title.quasis.map(({ value }) => value.cooked ?? '')
      : undefined;
  if (!parts) return { written: isFunction(title) ? '<anonymous>' : module.textOf(title), fixed: ['', ''] };
  return {
    written: parts.length === 1 ? parts[0]! : module.textOf(title).slice(1, -1),
    fixed: hasCases(call) ? parts.flatMap((part) => part.split(PLACEHOLDER)) : parts,
  };
}

function escape(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
}
