/** Finds the rows over which a test repeats, as with `test.each` and `forEach`. */

import { evenSample } from '../../../core/sample.ts';
import { dottedName, keyName } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { objectNode, rowsOf, type Scope, type Value } from './scope.ts';

export const MOST_ROWS = 16;
const OVER_ROWS = /^(?:forEach|map|flatMap|every)$/;

/** For each row, the arguments of the callback. Nothing for any other call. */
export function tableOf(callee: Node, scope: Scope): Value[][] | undefined {
  const name = dottedName(callee) ?? '';
  const isEach = callee.type === 'CallExpression' && /\.(?:each|for)$/.test(name);
  const isLoop = callee.type === 'MemberExpression' && OVER_ROWS.test(keyName(callee.property));
  const table = isEach ? callee.arguments[0] : isLoop ? callee.object : undefined;
  const rows =
    callee.type === 'TaggedTemplateExpression' ? taggedRows(callee, scope) : table && rowsOf({ node: table, scope });
  return rows && evenSample(rows, MOST_ROWS).map((row) => (name.endsWith('.each') && rowsOf(row)) || [row]);
}

/** The rows of `test.each` with a template, each as an object. */
function taggedRows({ quasi }: NodeOf<'TaggedTemplateExpression'>, scope: Scope): Value[] {
  const names = quasi.quasis[0]!.value.raw.split('|').map((name) => name.trim());
  return Array.from({ length: Math.floor(quasi.expressions.length / names.length) }, (_, row) => {
    const entries = names.map((name, at): [string, Node] => [name, quasi.expressions[row * names.length + at]!]);
    return { node: objectNode(entries, quasi), scope };
  });
}
