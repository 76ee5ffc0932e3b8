/**
 * The edit that makes a function do nothing. It returns at once and leaves the old code behind it, so that no import,
 * parameter or type goes unused or changes: a build that checks types accepts it, and drops no import.
 */

import { shebangOf } from '../../../core/source.ts';
import type { Emptying } from '../../claims/shape.ts';
import { isExecutable } from '../instrument/probes.ts';
import { type FunctionNode, isDirective, isUndefined, unwrapped } from '../syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../syntax/parser.ts';
import { textOf, type Tree } from '../syntax/tree.ts';

/** `undefined` when it does nothing as it is. */
export function emptyingOf(tree: Tree, fn: FunctionNode): Emptying | undefined {
  const body = fn.body!;
  const isTyped = tree.grammar.lang !== 'jsx';
  const [always, nothing] = isTyped ? ['(true as boolean)', '(undefined as never)'] : ['true', 'undefined'];
  const span = { start: body.start, end: body.end };
  if (body.type !== 'BlockStatement') {
    if (isNothing(body)) return undefined;
    const standIn = { span, replacement: 'undefined', isSame: true };
    return { span, replacement: `${always} ? ${nothing} : (${textOf(tree, body)})`, standIn };
  }

  const holder = fn.parent!;
  const kind = holder.type === 'MethodDefinition' || holder.type === 'Property' ? holder.kind : 'method';
  const superCall = kind === 'constructor' ? body.body.findLast(callsSuper) : undefined;
  const at = (superCall ?? body.body.findLast(isDirective))?.end ?? body.start + 1;
  if (body.body.every((statement) => statement.end <= at || isIdle(statement))) return undefined;
  const leave = `;if (${always}) return${kind === 'constructor' || kind === 'set' ? '' : ` ${nothing}`};`;
  const watch = { standIn: { span, replacement: '{}', isSame: !superCall }, entryLine: entryLineOf(tree, body) };
  if (!isTyped || kind !== 'constructor') return { span: { start: at, end: at }, replacement: leave, ...watch };
  // No early return can satisfy the check that a constructor sets every field.
  const top = shebangOf(tree.text).length;
  return {
    span: { start: top, end: at },
    replacement: `// @ts-nocheck\n${tree.text.slice(top, at)}${leave}`,
    ...watch,
  };
}

function entryLineOf({ lines }: Tree, body: NodeOf<'BlockStatement'>): number | undefined {
  const first = body.body.find(isExecutable);
  const line = first && lines.position(first.start).line;
  return line === lines.position(body.start).line ? undefined : line;
}

function callsSuper(statement: Node): boolean {
  return descendants(statement, ({ type }) => type !== 'ClassBody').some(
    (node) => node.type === 'CallExpression' && node.callee.type === 'Super',
  );
}

function isIdle(statement: Node): boolean {
  if (statement.type === 'ReturnStatement') return !statement.argument || isNothing(statement.argument);
  return statement.type === 'EmptyStatement';
}

function isNothing(expression: Node): boolean {
  const node = unwrapped(expression);
  if (node.type !== 'UnaryExpression' || node.operator !== 'void') return isUndefined(node);
  return node.argument.type === 'Literal' || node.argument.type === 'Identifier';
}
