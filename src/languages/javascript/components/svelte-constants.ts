/**
 * The values that Svelte may work out at compile time. It writes them into the markup, which tests can tell from
 * the live kind: an empty constant leaves no text node.
 */

import { dottedName, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Variable } from './top-level.ts';

const FOLDED_GLOBAL = /^(?:Math|Number|String|BigInt)(?:\.\w+)?$/;
const PASSES_VALUE = /^\$(?:state|derived)(?:\.\w+)?$/;

/** `unchanging` are the variables that no script writes to. In doubt, the test that it makes says yes. */
export function foldingOf(unchanging: Variable[]): (value: Node) => boolean {
  const constants = new Set(['undefined']);

  function mayFold(value: Node): boolean {
    const node = unwrapped(value);
    switch (node.type) {
      case 'Literal':
        return true;
      case 'Identifier':
        return constants.has(node.name);
      case 'UnaryExpression':
        return node.operator === 'void' || mayFold(node.argument);
      case 'BinaryExpression':
        return mayFold(node.right) && mayFold(node.left);
      case 'LogicalExpression':
        return mayFold(node.left);
      case 'TemplateLiteral':
        return node.expressions.every(mayFold);
      case 'ConditionalExpression': {
        const branches = [node.consequent, node.alternate];
        return mayFold(node.test) ? branches.some(mayFold) : branches.every(mayFold) && !differ(branches);
      }
      case 'MemberExpression':
        return FOLDED_GLOBAL.test(dottedName(node) ?? '');
      case 'CallExpression': {
        const callee = dottedName(node.callee) ?? '';
        const [first] = node.arguments;
        if (callee === '$derived.by') return first?.type === 'ArrowFunctionExpression' && mayFold(first.body);
        return (FOLDED_GLOBAL.test(callee) || PASSES_VALUE.test(callee)) && node.arguments.every(mayFold);
      }
      default:
        return false;
    }
  }

  // A `$derived` may name a variable that is declared after it.
  for (let known = 0; known < constants.size;) {
    known = constants.size;
    for (const { name, init } of unchanging) if (mayFold(init)) constants.add(name);
  }
  return mayFold;
}

/** Whether the branches surely have more than one value between them. */
function differ(branches: Node[]): boolean {
  return new Set(branches.flatMap((branch) => (branch.type === 'Literal' ? [branch.value] : []))).size > 1;
}
