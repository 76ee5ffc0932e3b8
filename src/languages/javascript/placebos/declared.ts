/** The calls that declare tests, suites and hooks, and the names that they give. */

import { once } from '../../../core/once.ts';
import { literally } from '../../../core/pattern.ts';
import { dottedName, type FunctionNode, isFunction, isString, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { unaliased } from './aliases.ts';
import type { Module } from './module.ts';

type Call = NodeOf<'CallExpression'>;

const MODIFIERS = String.raw`(?:\.(?:only|skip|todo|fails|failing|concurrent|sequential|shuffle|serial|each|for|skipIf|runIf|prop))*`;
const TEST = new RegExp(String.raw`^(?:it|test|[fx]it|xtest|specify|t\.test|test\.(?:it|test))${MODIFIERS}$`);
const SUITE = new RegExp(String.raw`^(?:[fx]?describe|suite|context|test\.(?:describe|suite))${MODIFIERS}$`);
const HOOK = /^(?:test\.|t\.)?(?:(?:before|after|around)(?:Each|All)?|setup|teardown|suiteSetup|suiteTeardown)$/;
const PLACEHOLDER = /%[sdifjoOp#$%]|\$[\w.#]+/;

const declarers = new WeakMap<Node, string | undefined>();

export function isTest(module: Module, node: Node): node is Call {
  return TEST.test(declaredBy(module, node) ?? '');
}

export function isSuite(module: Module, node: Node): node is Call {
  return SUITE.test(declaredBy(module, node) ?? '');
}

export function isHook(module: Module, node: Node): node is Call {
  return HOOK.test(declaredBy(module, node) ?? '');
}

/** For a test, a suite or a hook: the runner's name for the function that declares it. */
export function declaredBy(module: Module, node: Node): string | undefined {
  if (node.type !== 'CallExpression' || node.arguments.length === 0) return undefined;
  // `test.each(cases)` only makes the function that declares.
  if (node.parent?.type === 'CallExpression' && node.parent.callee === node) return undefined;
  const known = (name = ''): string | undefined =>
    [TEST, SUITE, HOOK].some((kind) => kind.test(name)) ? name : undefined;
  return once(declarers, node, () => known(dottedName(node.callee)) ?? known(unaliased(module, node.callee)));
}

/** Other tests are meant to fail, or pass by what they return. */
export function isJudgeable(module: Module, test: Call): boolean {
  return !/\.(?:fails|failing|prop|todo)\b/.test(declaredBy(module, test) ?? '');
}

export function callbackOf(call: Call): FunctionNode | undefined {
  return call.arguments.map(unwrapped).find(isFunction);
}

/** Whether the node is the file, or the body of a test, a suite or a hook. */
export function isStage(module: Module, node: Node): boolean {
  if (node.type === 'Program') return true;
  const call = isFunction(node.parent) && node.parent.body === node ? node.parent.parent : undefined;
  return !!call && declaredBy(module, call) !== undefined;
}

export function hasCases(module: Module, call: Call): boolean {
  return /\.(?:each|for|prop)\b/.test(declaredBy(module, call) ?? '');
}

export function namesOf(module: Module, test: Call): { name: string; pattern?: string } {
  const own = titleOf(module, test);
  const patternOf = (fixed: string[]): string => fixed.map(literally).join('.*');
  let [name, pattern] = [own.written, patternOf(own.fixed)];
  let between = '';
  for (let node: Node | null | undefined = test.parent; node; node = node.parent) {
    if (mayRunInOtherSuite(module, node)) between = '(?:.* > )?';
    if (!isSuite(module, node) && !isTest(module, node)) continue;
    const { written, fixed } = titleOf(module, node);
    [name, pattern, between] = [`${written} > ${name}`, `${patternOf(fixed)} > ${between}${pattern}`, ''];
  }
  return own.fixed.every((part) => part.trim() === '') ? { name } : { name, pattern: `(?:^| > )${pattern}$` };
}

/** A function that declares tests may be called from within any suite. The callback of a loop is not. */
function mayRunInOtherSuite(module: Module, node: Node): boolean {
  if (!isFunction(node)) return false;
  const holder = node.parent!;
  return !declaredBy(module, holder) && !/\.(?:forEach|map)$/.test(dottedName(holder) ?? '');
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
    fixed: hasCases(module, call) ? parts.flatMap((part) => part.split(PLACEHOLDER)) : parts,
  };
}
