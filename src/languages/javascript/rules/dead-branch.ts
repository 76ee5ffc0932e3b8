/** Emptying the only branch of an `if` is making its test false, when evaluating that test can have no effect. */

import { compilerOf } from '../components/index.ts';
import { isSettledLocal } from '../syntax/locals.ts';
import { isUndefined, unbracketed, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { declaredNames } from '../syntax/scopes.ts';
import { compiledNodes, perTree } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { editTo } from './rule.ts';
import type { Rule } from './rule.ts';

export const deadBranch: Rule = {
  name: 'dead-branch',
  operators: ['BlockStatement'],
  sameAs({ node }, tree) {
    const holder = node.parent!;
    // A framework's compiler acts on the names that code mentions, whether or not it runs.
    if (holder.type !== 'IfStatement' || holder.alternate || compilerOf(tree)) return undefined;
    if (!hasNoEffect(holder.test, tree) || compiledNodes(node).some((part) => actsUnrun(part, tree))) return undefined;
    return editTo(tree, unbracketed(holder.test), false);
  },
};

/** A property may be a getter or be read from `null`, and `<` or `==` may call `valueOf`. */
function hasNoEffect(expression: Node, tree: Tree): boolean {
  const node = unwrapped(expression);
  switch (node.type) {
    case 'Literal':
      return true;
    case 'UnaryExpression':
      return (node.operator === '!' || node.operator === 'typeof') && hasNoEffect(node.argument, tree);
    case 'LogicalExpression':
      return hasNoEffect(node.right, tree) && hasNoEffect(node.left, tree);
    case 'BinaryExpression': {
      const isWithNull = node.right.type === 'Literal' && node.right.raw === 'null';
      const converts = !(isWithNull ? /^[=!]==?$/ : /^[=!]==$/).test(node.operator);
      return !converts && hasNoEffect(node.right, tree) && hasNoEffect(node.left, tree);
    }
    default:
      return isUndefined(node) || isSettledLocal(tree, node);
  }
}

const erasableImports = perTree(
  ({ program, grammar }) =>
    new Set(
      program.body.filter(({ type }) => grammar.lang !== 'jsx' && type === 'ImportDeclaration').flatMap(declaredNames),
    ),
);

/** A declaration may be hoisted out of the block, and TypeScript drops an import with its last use. */
function actsUnrun(node: Node, tree: Tree): boolean {
  if (node.type === 'Identifier' || node.type === 'JSXIdentifier') return erasableImports(tree).has(node.name);
  return node.type === 'FunctionDeclaration' || (node.type === 'VariableDeclaration' && node.kind === 'var');
}
