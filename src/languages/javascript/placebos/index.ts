/** Reads a test file for the tests that seem unable to fail. Only running them can prove it. */

import { type DeclaredTest, type Flaw, type Suspicion, type TestSetting } from '../../../core/placebo.ts';
import { LineIndex, type Source } from '../../../core/source.ts';
import { suspicionFrom } from '../../stated-point.ts';
import { callIn, dottedName, type FunctionNode, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { assertionAt } from './assertions.ts';
import { holdsCheck, isCheck, lastNameOf } from './checks.ts';
import { callbackOf, hasCases, isHook, isTest, namesOf } from './declared.ts';
import { Module } from './module.ts';
import { swallows, whyUnheard } from './unheard.ts';
import { whyVacuous } from './vacuous.ts';

type Call = NodeOf<'CallExpression'>;

const TYPE_LEVEL = /@ts-expect-error|\b(?:expectTypeOf|satisfies)\b|^\s*(?:type \w+(?:<.*>)? =|interface \w+)/m;
const VALIDATES = /^\.?(?:check|verify|validate|ensure|require|guard|parse)(?![a-z])/;
const IDLE_CONTEXT = /^\w+\.(?:mock\.\w+|diagnostic|skip|after|name|signal|task|annotate)\b/;

export function declaredTests(source: Source, { root, runner }: TestSetting): DeclaredTest[] {
  const module = new Module(source, root);
  const index = new LineIndex(source.text);
  return module.nodes.filter(isTest).map((test) => {
    const names = namesOf(module, test);
    return { ...names, lines: index.lines(test), suspicion: suspicionOf(module, test, names.name, runner) };
  });
}

function suspicionOf(module: Module, test: Call, name: string, runner?: string): Suspicion | undefined {
  const callback = callbackOf(test);
  if (!callback || /\.(?:fails|failing|prop|todo)\b/.test(dottedName(test.callee)!)) return undefined;
  const nodes = compiledNodes(callback);
  const flaws = flawsOf(module, test, callback, nodes, runner);
  if (!flaws || holdsCheck(module, test.callee) || isCheckedByHook(module, test)) return undefined;
  const text = module.textOf(callback);
  const remarks = remarksOn(module, test);
  if (TYPE_LEVEL.test(text) || TYPE_LEVEL.test(remarks)) return undefined;
  const validators = nodes.filter((node): node is Call => node.type === 'CallExpression' && isValidator(node));
  if (flaws.length === 0 && validators.some((call) => isKnownToThrow(module, call))) return undefined;
  const isTyped = /\b(?:const|let) \w+: |\w<.*>\(/.test(text);
  return suspicionFrom({ flaws, name, remarks, validates: validators.length > 0, isTyped });
}

/** `undefined` as soon as one check may be sound. */
function flawsOf(
  module: Module,
  test: Call,
  callback: FunctionNode,
  nodes: Node[],
  runner?: string,
): Flaw[] | undefined {
  const flaws = new Set<Flaw>();
  for (const node of nodes) {
    if (isBareComparison(node) || (node.type === 'CallExpression' && dottedName(node) === 'console.assert'))
      flaws.add('discarded');
    if (!isCheck(module, node, callback) && !usesParameter(module, node, test, callback)) continue;
    const assertion = node.type === 'CallExpression' ? assertionAt(module, node) : undefined;
    const unheard = whyUnheard(module, assertion?.whole ?? node, callback);
    // A soft assertion throws nothing. Under node:test, a file fails for an error however late it comes.
    const isHeard =
      unheard === 'swallowed' ? assertion?.words.includes('soft') : unheard === 'unawaited' && runner === 'node';
    const isCount = /^(?:expect\.(?:assertions|hasAssertions)|t\.plan)$/.test(dottedName(node) ?? '');
    const flaw =
      (isHeard || isCount ? undefined : unheard) ??
      (assertion && (whyVacuous(module, assertion, callback) ?? whyLost(assertion.whole, assertion.words, runner)));
    if (!flaw) return undefined;
    flaws.add(flaw);
  }
  if (nodes.some(isTest)) return undefined;
  if (swallowsAll(callback)) flaws.add('swallowed');
  return [...flaws];
}

/** Vitest waits for such an assertion by itself. */
function whyLost(assertion: Node, words: string[], runner?: string): Flaw | undefined {
  const isPromise = words.includes('resolves') || words.includes('rejects');
  const isLost = isPromise && assertion.parent!.type === 'ExpressionStatement';
  return isLost && runner !== 'vitest' && runner !== 'node' ? 'unawaited' : undefined;
}

function isBareComparison(node: Node): boolean {
  const expression = node.type === 'ExpressionStatement' ? unwrapped(node.expression) : undefined;
  return expression?.type === 'BinaryExpression' && /^[=!<>]/.test(expression.operator);
}

/** Whether not even a crash of the code could fail it. */
function swallowsAll({ body }: FunctionNode): boolean {
  const steps = body?.type === 'BlockStatement' ? body.body.filter(({ type }) => type !== 'VariableDeclaration') : [];
  return steps.length > 0 && steps.every((step) => step.type === 'TryStatement' && swallows(step));
}

/** A `done`, a context or a fixture can fail the test, and so can a function among its cases. */
function usesParameter(module: Module, node: Node, test: Call, callback: FunctionNode): boolean {
  if (node.type !== 'Identifier' || node.start < callback.body!.start) return false;
  const binding = module.bindingOf(node.name, node);
  if (binding?.kind !== 'parameter') return false;
  let use: Node = node;
  while (use.parent!.type === 'MemberExpression' && use.parent!.start === use.start) use = use.parent!;
  const call = use.parent?.type === 'CallExpression' && use.parent.callee === use ? use.parent : undefined;
  if (call && assertionAt(module, call)) return false;
  if (binding.owner !== callback) return binding.owner.start < callback.start && call?.callee === node;
  if (hasCases(test)) return call?.callee === node;
  const isPlainDone = call?.callee === node && call.arguments.length === 0 && call.parent!.parent === callback.body;
  return !isPlainDone && !IDLE_CONTEXT.test(dottedName(use) ?? '');
}

function isCheckedByHook(module: Module, test: Node): boolean {
  for (let block = test.parent; block; block = block.parent) {
    if (block.type !== 'Program' && block.type !== 'BlockStatement') continue;
    for (const statement of block.body as Node[]) {
      const value = statement.type === 'VariableDeclaration' ? statement.declarations[0]!.init : undefined;
      const expression = statement.type === 'ExpressionStatement' ? statement.expression : value;
      const call = expression ? callIn(expression) : undefined;
      if (call && (isHook(call) || addsHook(module, call)) && holdsCheck(module, call)) return true;
    }
  }
  return false;
}

function addsHook(module: Module, { callee }: Call): boolean {
  const binding = callee.type === 'Identifier' ? module.bindingOf(callee.name, callee) : undefined;
  if (binding?.kind === 'local') return compiledNodes(binding.node).some(isHook);
  const helper = binding?.kind === 'import' ? module.helperAt(binding.from) : undefined;
  return helper === 'unknown' || !!helper?.nodes.some(isHook);
}

/** The comments in it, and those that lead up to it. */
function remarksOn(module: Module, test: Node): string {
  let { start } = test;
  const remarks: string[] = [];
  for (const comment of module.parsed.comments.toReversed()) {
    if (comment.start > test.end) continue;
    if (comment.end <= start && !/^[ \t\r]*\n?[ \t]*$/.test(module.source.text.slice(comment.end, start))) break;
    start = Math.min(start, comment.start);
    remarks.unshift(comment.value);
  }
  return remarks.join(' ');
}

function isValidator({ callee }: Call): boolean {
  return VALIDATES.test(lastNameOf(callee)) && dottedName(callee) !== 'JSON.parse' && dottedName(callee) !== 'require';
}

/** Whether the file expects a function of this name to throw for other input. */
function isKnownToThrow(module: Module, { callee }: Call): boolean {
  const name = lastNameOf(callee);
  const callsIt = (node: Node): boolean => node.type === 'CallExpression' && lastNameOf(node.callee) === name;
  return module.nodes.some((node) => {
    if (node.type === 'TryStatement') return compiledNodes(node.block).some(callsIt) && holdsCheck(module, node);
    const expectsThrow = node.type === 'CallExpression' && /throw|reject/i.test(dottedName(node.callee) ?? '');
    return expectsThrow && compiledNodes(node).some(callsIt);
  });
}
