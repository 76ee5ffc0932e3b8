/** Small questions about syntax nodes. */

import type { Span } from '../../../core/source.ts';
import type { Node, NodeOf } from './parser.ts';

/** Brackets and type syntax, which leave the value and the reference inside them as they are. */
const WRAPPERS = [
  'ParenthesizedExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSTypeAssertion',
  'TSNonNullExpression',
  'TSInstantiationExpression',
] as const;
const WRAPPER_TYPES = new Set<string>(WRAPPERS);

export const ENDS_IN_SEMICOLON = new Set([
  'ExpressionStatement',
  'VariableDeclaration',
  'ReturnStatement',
  'ThrowStatement',
  'BreakStatement',
  'ContinueStatement',
  'DebuggerStatement',
  'DoWhileStatement',
  'ExportDefaultDeclaration',
  'PropertyDefinition',
  'AccessorProperty',
  'TSExportAssignment',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSEmptyBodyFunctionExpression',
  'TSAbstractPropertyDefinition',
  'TSAbstractAccessorProperty',
  'TSPropertySignature',
  'TSMethodSignature',
  'TSIndexSignature',
  'TSCallSignatureDeclaration',
  'TSConstructSignatureDeclaration',
]);

const OTHER_EXPRESSIONS = new Set([
  'Identifier',
  'Literal',
  'TemplateLiteral',
  'MetaProperty',
  'JSXElement',
  'JSXFragment',
  'TSTypeAssertion',
]);

const STATEMENT_LISTS = new Set(['Program', 'BlockStatement', 'StaticBlock', 'SwitchCase', 'TSModuleBlock']);

const TRIVIA = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;

/** Bounds the work on long method chains. No name that matters here has more parts. */
const LONGEST_NAME = 12;

export const FUNCTIONS = ['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'] as const;
export type FunctionNode = NodeOf<(typeof FUNCTIONS)[number]>;

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  const type = node?.type;
  return type === 'ArrowFunctionExpression' || type === 'FunctionExpression' || type === 'FunctionDeclaration';
}

export function isFunctionBody(node: Node): boolean {
  return node.type === 'BlockStatement' && isFunction(node.parent);
}

export function isExpression({ type }: Node): boolean {
  return OTHER_EXPRESSIONS.has(type) || (type.endsWith('Expression') && type !== 'JSXEmptyExpression');
}

export function isStatement(node: Node): boolean {
  return node.type.endsWith('Statement') || (node.type.endsWith('Declaration') && !isLoopHead(node));
}

export function isDirective(node: Node): boolean {
  return node.type === 'ExpressionStatement' && typeof node.directive === 'string';
}

export function isInStatementList(statement: Node): boolean {
  return STATEMENT_LISTS.has(statement.parent!.type);
}

export function isString(node: Node | undefined): node is NodeOf<'Literal'> & { value: string } {
  return node?.type === 'Literal' && typeof node.value === 'string';
}

export function isNumber(node: Node | undefined): node is NodeOf<'Literal'> & { value: number } {
  return node?.type === 'Literal' && typeof node.value === 'number';
}

export function isText(node: Node): boolean {
  const inner = unbracketed(node);
  return isString(inner) || inner.type === 'TemplateLiteral';
}

export function isUndefined(node: Node): boolean {
  return node.type === 'Identifier' && node.name === 'undefined';
}

function isWrapper(node: Node): node is NodeOf<(typeof WRAPPERS)[number]> {
  return WRAPPER_TYPES.has(node.type);
}

export function unbracketed(node: Node): Node {
  while (node.type === 'ParenthesizedExpression') node = node.expression;
  return node;
}

/** The node with the brackets around it. */
export function bracketed(node: Node): Node {
  while (node.parent?.type === 'ParenthesizedExpression') node = node.parent;
  return node;
}

/** The expression inside any brackets and type syntax. */
export function unwrapped(node: Node): Node {
  while (isWrapper(node)) node = node.expression;
  return node;
}

/** The node with the brackets and type syntax around it. */
export function wrapped(node: Node): Node {
  while (node.parent && isWrapper(node.parent)) node = node.parent;
  return node;
}

/** The optional chain of which the node is a link: `a?.b` in `a?.b.c()`. */
export function chainOf(node: Node): Node | undefined {
  if (node.type !== 'MemberExpression' && node.type !== 'CallExpression' && node.type !== 'TSNonNullExpression') {
    return undefined;
  }
  for (let link: Node = node; ; link = link.parent!) {
    const parent = link.parent!;
    if (parent.type === 'ChainExpression') return parent;
    if (previousLink(parent) !== link) return undefined;
  }
}

function previousLink(node: Node): Node | undefined {
  if (node.type === 'MemberExpression') return node.object;
  if (node.type === 'CallExpression') return node.callee;
  return node.type === 'TSNonNullExpression' ? node.expression : undefined;
}

/** The call that an expression comes down to: `f()` in `await f()`, `void f()` or `(f?.())`. */
export function callIn(expression: Node): NodeOf<'CallExpression'> | undefined {
  const node = unwrapped(expression);
  if (node.type === 'ChainExpression') return callIn(node.expression);
  if (node.type === 'AwaitExpression') return callIn(node.argument);
  if (node.type === 'UnaryExpression' && node.operator === 'void') return callIn(node.argument);
  return node.type === 'CallExpression' ? node : undefined;
}

/** `a.b.c` for `a.b.c`, `a?.b!.c` and `a.b(1).c`. A computed part reads as `[]`. */
export function dottedName(expression: Node): string | undefined {
  let tail = '';
  let node = expression;
  for (let steps = 0; steps < LONGEST_NAME; steps++) {
    node = unwrapped(node);
    if (node.type === 'Identifier') return node.name + tail;
    if (node.type === 'ThisExpression') return `this${tail}`;
    if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}${tail}`;
    if (node.type === 'MemberExpression') {
      tail = `.${node.computed ? '[]' : keyName(node.property)}${tail}`;
      node = node.object;
    } else if (node.type === 'CallExpression') node = node.callee;
    else if (node.type === 'TaggedTemplateExpression') node = node.tag;
    else if (node.type === 'ChainExpression') node = node.expression;
    else break;
  }
  return undefined;
}

/** The name that a key stands for, when it is not computed. */
export function keyName(key: Node): string {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' ? key.name : '';
}

/** Whether control never runs off the end of the statement. It may miss cases, but is never wrong. */
export function endsInJump(statement: Node | undefined): boolean {
  if (statement?.type === 'BlockStatement') return endsInJump(statement.body.at(-1));
  return /^(?:Return|Throw|Break|Continue)Statement$/.test(statement?.type ?? '');
}

/** Whether the node ends only by automatic semicolon insertion. */
export function lacksSemicolon(text: string, node: Node): boolean {
  if (!ENDS_IN_SEMICOLON.has(node.type) || isLoopHead(node)) return false;
  const last = text[node.end - 1];
  return last !== ';' && last !== ',';
}

function isLoopHead(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'ForStatement') return parent.init === node;
  return (parent?.type === 'ForInStatement' || parent?.type === 'ForOfStatement') && parent.left === node;
}

/** The offset of the first token at or after `offset`. */
export function nextToken(text: string, offset: number): number {
  TRIVIA.lastIndex = offset;
  TRIVIA.test(text);
  return TRIVIA.lastIndex;
}

/** Source order, outer ones first. */
export function bySpan(a: Span, b: Span): number {
  return a.start - b.start || b.end - a.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Makes a search from a node up through its ancestors for the first answer. It asks about each node only once. */
export function nearest<Answer>(ask: (node: Node) => Answer | undefined): (node: Node) => Answer | undefined {
  const known = new Map<Node, Answer | undefined>();
  return (from) => {
    const path: Node[] = [];
    let answer: Answer | undefined;
    for (let node: Node | null | undefined = from; node && answer === undefined; node = node.parent) {
      if (known.has(node)) {
        answer = known.get(node);
        break;
      }
      path.push(node);
      answer = ask(node);
    }
    for (const node of path) known.set(node, answer);
    return answer;
  };
}
