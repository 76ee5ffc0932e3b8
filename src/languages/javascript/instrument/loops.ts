/** Lets a loop that only its test can end report its headway, so that an endless one is noticed early. */

import type { Site } from '../../../core/language.ts';
import { LoopStep } from '../../../runtime/sites.ts';
import { normalised } from '../../ids.ts';
import { parseFragment } from '../syntax/fragment.ts';
import { isFunction, unbracketed } from '../syntax/nodes.ts';
import { descendants } from '../syntax/parser.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { nodesOfType, textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { flatten } from './flatten.ts';
import { isPure } from './loop-shapes.ts';
import { siteCall } from './site-function.ts';
import { switchWraps } from './switches.ts';
import type { Arm } from './switches.ts';
import { Layer, render, wrap } from './wraps.ts';
import type { Wrap } from './wraps.ts';

type Comparison = NodeOf<'BinaryExpression'>;

const COMPARISONS = new Set(['<', '<=', '>', '>=', '!=', '!==']);
const LOOPS = new Set(['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement']);
const JUMPS = ['BreakStatement', 'ContinueStatement', 'ReturnStatement', 'ThrowStatement', 'YieldExpression'] as const;

/** The tests of the loops that have no other way out, where the operands can be read twice. */
export function guardableTests(tree: Tree): Comparison[] {
  const tests = nodesOfType(tree, 'ForStatement', 'WhileStatement', 'DoWhileStatement')
    .map(({ test }) => test && unbracketed(test))
    .filter(isComparison)
    .filter(({ left, right }) => isPure(left) && isPure(right));
  const escapable = new Set(tests.length > 0 ? nodesOfType(tree, ...JUMPS).flatMap(leftBy) : []);
  return tests.filter((test) => !escapable.has(loopOf(test)));
}

/** `undefined` when one of the test's mutants would end the loop by something other than these operands. */
export function guardWrap(tree: Tree, test: Comparison, arms: Map<Node, Arm[]>, site: Site): Wrap | undefined {
  const atRoot = arms.get(test) ?? [];
  if (atRoot.some((arm) => arm.isForeign && !keepsOperands(tree, test, arm))) return undefined;
  if (test.parent!.type === 'ParenthesizedExpression' && arms.has(test.parent)) return undefined;
  const operands = [test.left, test.right].map((operand) => switchedOperand(tree, operand, arms));
  if (operands.includes(undefined)) return undefined;
  const look = `${siteCall(site, LoopStep.Turn)} && ${siteCall(site, LoopStep.Gap, operands.join(', '))}`;
  return wrap(test, Layer.ExpressionProbe, `(${look}, `, `) || ${siteCall(site, LoopStep.Exit)}`);
}

/** The gap is read through the operand's own switches, so that it is the gap which the test sees. */
function switchedOperand(tree: Tree, operand: Node, arms: Map<Node, Arm[]>): string | undefined {
  const wraps: Wrap[] = [];
  for (const node of descendants(operand)) {
    const own = arms.get(node);
    if (!own) continue;
    if (own.some((arm) => arm.isForeign && !isPure(parseFragment(arm.copy, node, tree.grammar)?.root)))
      return undefined;
    wraps.push(...switchWraps(node, own));
  }
  return flatten(render(tree.text, operand, wraps), operand, tree.grammar);
}

function keepsOperands(tree: Tree, test: Comparison, { copy }: Arm): boolean {
  if (copy === 'false') return true;
  const [left, right] = [test.left, test.right].map((operand) => normalised(textOf(tree, operand)));
  const code = normalised(copy);
  return [...COMPARISONS, '==', '==='].some((operator) => code === `${left}${operator}${right}`);
}

function isComparison(node: Node | null): node is Comparison {
  return node?.type === 'BinaryExpression' && COMPARISONS.has(node.operator);
}

function loopOf(test: Node): Node {
  let loop = test;
  while (!LOOPS.has(loop.type)) loop = loop.parent!;
  return loop;
}

/** The statements that a jump may leave for good. */
function leftBy(jump: Node): Node[] {
  const { type } = jump;
  const isLocal = type === 'BreakStatement' || type === 'ContinueStatement';
  const left: Node[] = [];
  for (let node: Node | null | undefined = jump.parent; node && !isFunction(node); node = node.parent) {
    const isTarget = isLocal && isTargetOf(jump, node);
    if (!(isTarget && type === 'ContinueStatement') && LOOPS.has(node.type)) left.push(node);
    if (isTarget) break;
  }
  return left;
}

function isTargetOf({ type, label }: NodeOf<'BreakStatement' | 'ContinueStatement'>, node: Node): boolean {
  if (!label) return LOOPS.has(node.type) || (type === 'BreakStatement' && node.type === 'SwitchStatement');
  for (let holder = node.parent; holder?.type === 'LabeledStatement'; holder = holder.parent) {
    if (holder.label.name === label.name) return true;
  }
  return false;
}
