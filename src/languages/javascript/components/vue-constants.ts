/** The constants that Vue knows at compile time. */

import { unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { scriptFor } from './scripts.ts';
import { statementsOf } from './top-level.ts';

/** The statements that Vue lifts out of a `<script setup>`, which it does only when there is no other script. */
export function hoistedConstants(tree: Tree): Node[] {
  if (tree.component?.kind !== 'vue' || scriptFor(tree.component, 'module')) return [];
  return statementsOf(tree, 'instance').filter((statement) => {
    if (statement.type === 'TSEnumDeclaration') {
      return (
        !statement.declare && statement.body.members.every(({ initializer }) => !initializer || isStatic(initializer))
      );
    }
    if (statement.type !== 'VariableDeclaration' || statement.kind !== 'const') return false;
    return statement.declarations.every(({ id, init }) => id.type === 'Identifier' && init && isStatic(init));
  });
}

/** Vue's own rule: literals, and operators on them. */
export function isStatic(value: Node): boolean {
  const node = unwrapped(value);
  switch (node.type) {
    case 'Literal':
      return !('regex' in node);
    case 'UnaryExpression':
      return isStatic(node.argument);
    case 'BinaryExpression':
    case 'LogicalExpression':
      return isStatic(node.right) && isStatic(node.left);
    case 'ConditionalExpression':
      return [node.test, node.consequent, node.alternate].every(isStatic);
    case 'SequenceExpression':
    case 'TemplateLiteral':
      return node.expressions.every(isStatic);
    default:
      return false;
  }
}
