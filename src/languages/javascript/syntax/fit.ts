/** Adds the brackets and semicolons without which a replacement would bind differently in its place. */

import { chainOf, contains, isExpression, nextToken } from './nodes.ts';
import type { Node } from './parser.ts';
import type { Tree } from './tree.ts';

/** As much of an expression's outermost node as decides how it binds. */
export interface Shape {
  type: Node['type'];
  operator?: string;
}

const Binding = { Sequence: 0, Assignment: 1, Conditional: 2, Or: 3, Relation: 9, Unary: 14, Update: 15, Member: 16 };

const OPERATOR_BINDING = new Map(
  ['|| ??', '&&', '|', '^', '&', '== != === !==', '< <= > >= in instanceof', '<< >> >>>', '+ -', '* / %', '**'].flatMap(
    (operators, row) => operators.split(' ').map((operator) => [operator, Binding.Or + row] as const),
  ),
);

const TYPE_BINDING: Partial<Record<Node['type'], number>> = {
  SequenceExpression: Binding.Sequence,
  AssignmentExpression: Binding.Assignment,
  ArrowFunctionExpression: Binding.Assignment,
  YieldExpression: Binding.Assignment,
  ConditionalExpression: Binding.Conditional,
  TSAsExpression: Binding.Relation,
  TSSatisfiesExpression: Binding.Relation,
  UnaryExpression: Binding.Unary,
  AwaitExpression: Binding.Unary,
  TSTypeAssertion: Binding.Unary,
  UpdateExpression: Binding.Update,
};

/** The last character of one token and the first of the next, where they would read as a single token. */
const GLUED = /^(?:[\w$\u{80}-\u{10ffff}]{2}(?<!\s.|\s)|\+\+|--|\/[/*]|<!)$/u;

/** `text`, an expression of the given shape, as it has to be written in the place of `node`. */
export function fit(tree: Tree, node: Node, text: string, shape: Shape): string {
  if (!isExpression(node)) return text;
  const needsBrackets = bindsWrongly(node, text, shape) || startsWrongly(node, text) || glues(tree, node, text);
  const core = needsBrackets ? `(${text})` : text;
  const lead = tree.afterOpenEnds.has(node.start) && continuesStatement(core) ? ';' : '';
  return lead + core + (wouldRunOn(tree, node.end) && !endsAlike(node, shape, needsBrackets) ? ';' : '');
}

/** Whether an expression that ends at this offset could take in the next line, for want of a semicolon. */
export function wouldRunOn(tree: Tree, end: number): boolean {
  if (!tree.openEnds.has(end)) return false;
  const next = nextToken(tree.text, end);
  return continuesStatement(tree.text.slice(next, next + 2));
}

/** Whether an expression of this shape needs brackets as an operand of a binary or logical operator. */
export function needsBracketsBeside(operator: string, shape: Shape, side: 'left' | 'right'): boolean {
  const own = bindingOf(shape);
  const beside = OPERATOR_BINDING.get(operator)!;
  if (shape.type === 'LogicalExpression' && beside <= Binding.Or + 1) {
    return (shape.operator === '??') !== (operator === '??') || own < beside;
  }
  if (operator === '**') return side === 'left' ? own < Binding.Update : own < beside;
  // In `a as T < b`, the `<` would open type arguments.
  if (operator === '<' && own === Binding.Relation && shape.type !== 'BinaryExpression') return true;
  return side === 'left' ? own < beside : own <= beside;
}

export function wouldGlue(before: string, after: string): boolean {
  return GLUED.test(before.slice(-1) + after.slice(0, 1));
}

function bindingOf({ type, operator }: Shape): number {
  if (type === 'BinaryExpression' || type === 'LogicalExpression') return OPERATOR_BINDING.get(operator!)!;
  return TYPE_BINDING[type] ?? Binding.Member;
}

function bindsWrongly(original: Node, text: string, shape: Shape): boolean {
  const node = original.parent!.type === 'ChainExpression' ? original.parent : original;
  const parent = node.parent!;
  const binding = bindingOf(shape);
  switch (parent.type) {
    case 'ParenthesizedExpression':
    case 'ExpressionStatement':
    case 'ReturnStatement':
    case 'ThrowStatement':
      return false;
    case 'BinaryExpression':
    case 'LogicalExpression':
      return needsBracketsBeside(parent.operator, shape, parent.left === node ? 'left' : 'right');
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'UpdateExpression':
    case 'TSTypeAssertion':
      return binding < Binding.Unary;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return binding < Binding.Relation;
    case 'ConditionalExpression':
      return binding < (parent.test === node ? Binding.Or : Binding.Assignment);
    default:
      if (!isHead(node, parent)) return binding < Binding.Assignment;
      if (shape.type === 'ChainExpression') return !chainOf(node);
      if (parent.type === 'NewExpression' && text.includes('(')) return true;
      return (
        binding < Binding.Member || /^[\d_]+$/.test(text) || (shape.type === 'NewExpression' && !text.endsWith(')'))
      );
  }
}

/** Whether the node is what its parent calls, indexes or extends. */
function isHead(node: Node, parent: Node): boolean {
  if (parent.type === 'MemberExpression') return parent.object === node;
  if (parent.type === 'CallExpression' || parent.type === 'NewExpression') return parent.callee === node;
  if (parent.type === 'TaggedTemplateExpression') return parent.tag === node;
  if (parent.type === 'ClassDeclaration' || parent.type === 'ClassExpression') return true;
  return parent.type === 'TSNonNullExpression' || parent.type === 'TSInstantiationExpression';
}

/** Whether the text would read as a block or a declaration, or its `in` as that of a `for…in`. */
function startsWrongly(node: Node, text: string): boolean {
  if (/\sin\s/.test(text) && isBareInLoopHead(node)) return true;
  if (!/^(?:\{|(?:async\s+)?function\b|class\b|let\s*\[)/.test(text)) return false;
  let first = node;
  while (first.parent!.start === node.start && isExpression(first.parent!)) first = first.parent!;
  const holder = first.parent!;
  if (holder.type === 'ArrowFunctionExpression') return text.startsWith('{');
  return holder.type === 'ExpressionStatement' || (holder.type === 'ExportDefaultDeclaration' && !text.startsWith('{'));
}

function isBareInLoopHead(node: Node): boolean {
  let holder = node.parent!;
  while (holder.type.startsWith('Variable') || (isExpression(holder) && holder.type !== 'ParenthesizedExpression')) {
    holder = holder.parent!;
  }
  return holder.type === 'ForStatement' && holder.init !== null && contains(holder.init, node);
}

function glues({ text: source }: Tree, node: Node, text: string): boolean {
  if (text[0] !== source[node.start] && wouldGlue(source.charAt(node.start - 1), text)) return true;
  return text.at(-1) !== source[node.end - 1] && /[\w$/]/.test(text.slice(-1)) && /[\w$]/.test(source.charAt(node.end));
}

function continuesStatement(text: string): boolean {
  return /^(?:[([`/*<]|\+(?!\+)|-(?!-))/.test(text);
}

/** A swapped `++` cannot take in the next line any more than the original could. */
function endsAlike(node: Node, shape: Shape, hasBrackets: boolean): boolean {
  return !hasBrackets && node.type === 'UpdateExpression' && shape.type === 'UpdateExpression' && !node.prefix;
}
