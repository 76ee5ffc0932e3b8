/** Probes: sites that only report that some code is about to run. */

import type { Span } from '../../../core/source.ts';
import {
  isDirective,
  isExpression,
  isFunctionBody,
  isInStatementList,
  isStatement,
  unbracketed,
} from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { isAnonymous, withLabels } from './anchors.ts';
import { Layer, wrap } from './wraps.ts';
import type { Wrap } from './wraps.ts';

/** Whether the node counts for line coverage: a statement that does something, an arrow's result or a field's value. */
export function isExecutable(node: Node): boolean {
  switch (node.type) {
    case 'BlockStatement':
    case 'EmptyStatement':
      return false;
    case 'VariableDeclaration':
      return isStatement(node) && !isExported(node) && hasInitialiser(node);
    case 'ExportNamedDeclaration':
      return node.declaration?.type === 'VariableDeclaration' && hasInitialiser(node.declaration);
    case 'ExportDefaultDeclaration':
      return isExpression(node.declaration);
    case 'TSExportAssignment':
      return true;
    default:
      if (node.type.endsWith('Statement')) return !isDirective(node) && withLabels(node) === node;
      return isResultOrFieldValue(node);
  }
}

function isExported(node: Node): boolean {
  return node.parent!.type === 'ExportNamedDeclaration';
}

function hasInitialiser(node: NodeOf<'VariableDeclaration'>): boolean {
  return node.declarations.some(({ init }) => init !== null);
}

/** A field that holds a function is a method in all but name, and a probe would cost the function its name. */
function isResultOrFieldValue(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'ArrowFunctionExpression') return parent.body === node;
  const isField = parent?.type === 'PropertyDefinition' || parent?.type === 'AccessorProperty';
  return isField && parent.value === node && !isAnonymous(node);
}

/** Where a reader would say that an executable node starts. */
export function startOf(node: Node): number {
  return unbracketed(node).start;
}

/** The nearest node, from this one up, whose probe runs before anything in it can matter. */
export function probeAround(from: Node): Node {
  let node = from;
  while (node.parent && !isFunctionBody(node) && !isExecutable(node)) node = node.parent;
  return node;
}

/** `call` is the probe's expression. */
export function probeWrap(node: Node, call: string): Wrap {
  if (node.type === 'Program' || (node.type === 'BlockStatement' && isFunctionBody(node))) {
    return entryWrap(node, Layer.Entry, `${call};`);
  }
  if (isExpression(node)) return wrap(node, Layer.ExpressionProbe, `(${call}, `, ')');
  if (isInStatementList(node)) return wrap(node, Layer.StatementProbe, `${call};`);
  return wrap(node, Layer.StatementProbe, `{${call};`, '}');
}

/** Puts a statement before all but the directives of a function body or a file. */
export function entryWrap(body: NodeOf<'Program' | 'BlockStatement'>, layer: number, statement: string): Wrap {
  const first = (body.body as Node[]).find((node) => !isDirective(node));
  const end = body.type === 'Program' ? body.end : body.end - 1;
  if (first) return wrap({ start: withDecorators(first).start, end }, layer, statement);
  return wrap({ start: end, end }, layer, `${body.type === 'Program' ? '\n' : ''};${statement}`);
}

/** Decorators may stand before `export`, outside the statement's span. */
export function withDecorators(statement: Node): Span {
  const declared = 'declaration' in statement ? statement.declaration : statement;
  const first = declared?.type === 'ClassDeclaration' ? declared.decorators[0] : undefined;
  return { start: Math.min(statement.start, first?.start ?? Infinity), end: statement.end };
}
