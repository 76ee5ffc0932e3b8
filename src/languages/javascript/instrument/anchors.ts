/** Finds the node around which a mutant's switch can stand: its own, or the nearest one above it. */

import {
  chainOf,
  dottedName,
  isDirective,
  isExpression,
  isStatement,
  isString,
  keyName,
  unwrapped,
  wrapped,
} from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';

/** Objects whose members compilers replace where they can read the key: the environment, and enums. */
const INLINED = /^(?:process\.env|import\.meta(?:\.env)?|[A-Z]\w*)$/;

/** `undefined` when the way up ends at a declaration, which an `if` would hide from the code around it. */
export function anchorOf(from: Node): Node | undefined {
  for (let node: Node | null | undefined = from; node; node = node.parent) {
    if (isStatement(node)) return statementAnchor(node);
    if (isExpression(node)) {
      node = chainOf(node) ?? node;
      if (isPlainValue(wrapped(node))) return node;
    }
  }
  return undefined;
}

function statementAnchor(statement: Node): Node | undefined {
  if (statement.type.endsWith('Declaration') || isDirective(statement)) return undefined;
  const call = statement.type === 'ExpressionStatement' ? unwrapped(statement.expression) : undefined;
  // TypeScript needs `super()` at the root of a constructor.
  if (call?.type === 'CallExpression' && call.callee.type === 'Super') return undefined;
  return withLabels(statement);
}

/** `continue` needs its label directly on the loop. */
export function withLabels(statement: Node): Node {
  while (statement.parent?.type === 'LabeledStatement') statement = statement.parent;
  return statement;
}

/** Whether the parent uses only the node's value: not as a reference, a receiver, a pattern or a name. */
function isPlainValue(node: Node): boolean {
  const parent = node.parent!;
  switch (parent.type) {
    case 'CallExpression':
      return parent.callee !== node;
    case 'MemberExpression':
      return parent.object === node || !(isString(node) && INLINED.test(dottedName(parent.object) ?? ''));
    case 'UnaryExpression':
      return parent.operator !== 'delete' && parent.operator !== 'typeof';
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.right === node;
    case 'VariableDeclarator':
      return parent.init === node;
    case 'ArrowFunctionExpression':
      return parent.body === node;
    case 'ClassDeclaration':
    case 'ClassExpression':
      return parent.superClass === node;
    case 'MethodDefinition':
      return parent.key === node;
    case 'Property':
      if (parent.key === node) return true;
      if (parent.parent!.type !== 'ObjectExpression' || parent.shorthand || parent.method) return false;
      return parent.kind === 'init' && !isNamedAtRunTime(parent, node);
    case 'PropertyDefinition':
    case 'AccessorProperty':
      return parent.key === node || !isNamedAtRunTime(parent, node);
    case 'ExpressionStatement':
      return !isDirective(parent);
    case 'TaggedTemplateExpression':
    case 'UpdateExpression':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrayPattern':
    case 'RestElement':
    case 'CatchClause':
    case 'Decorator':
    case 'JSXAttribute':
    case 'JSXElement':
    case 'JSXFragment':
    case 'ExportSpecifier':
    case 'TSParameterProperty':
    case 'TSEnumDeclaration':
    case 'TSModuleDeclaration':
      return false;
    default:
      return true;
  }
}

function isNamedAtRunTime(member: { computed: boolean }, value: Node): boolean {
  return member.computed && isAnonymous(value);
}

/** A function or class that takes its name from the place where it stands. */
export function isAnonymous(expression: Node): boolean {
  const node = unwrapped(expression);
  if (node.type === 'FunctionExpression' || node.type === 'ClassExpression') return !node.id;
  return node.type === 'ArrowFunctionExpression';
}

/** The name that an anonymous function would take in this node's place. */
export function inferredName(expression: Node): string | undefined {
  const node = wrapped(expression);
  const parent = node.parent!;
  switch (parent.type) {
    case 'VariableDeclarator':
      return parent.id.type === 'Identifier' ? parent.id.name : undefined;
    case 'AssignmentExpression':
    case 'AssignmentPattern': {
      const names = !('operator' in parent) || /^(?:&&|\|\||\?\?)?=$/.test(parent.operator);
      return names && parent.left.type === 'Identifier' ? parent.left.name : undefined;
    }
    case 'Property':
    case 'PropertyDefinition':
    case 'AccessorProperty': {
      const name = parent.computed ? undefined : keyName(parent.key);
      return parent.type === 'Property' && name === '__proto__' ? undefined : name;
    }
    case 'ExportDefaultDeclaration':
      return 'default';
    default:
      return undefined;
  }
}
