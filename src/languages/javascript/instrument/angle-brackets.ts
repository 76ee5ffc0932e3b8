/**
 * In TypeScript, two comparisons can be one edit away from type arguments: without its `?`, `f(a < b?.c, d > (e))`
 * calls `a`. The brackets of a switch would hide that.
 */

import { append } from '../lists.ts';
import { nearest } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { nodesOfType, perTree } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';

type Comparison = NodeOf<'BinaryExpression'>;

/** What can stand between the two without ending a list of types, or is one edit from it. */
const JOINS = /^(?:Binary|Unary|Await|Sequence|TSAs|TSSatisfies)Expression$/;
const LISTS = /^(?:Call|New|Array)Expression$/;

/** Whether an edit to a node could change how the code around it is read. */
export const nearAngleBrackets = perTree((tree): ((node: Node) => boolean) => {
  if (tree.grammar.lang === 'jsx') return () => false;
  const outermost = nearest((node) => (JOINS.test(node.parent!.type) ? undefined : node));
  const runs = new Map<Node, Comparison[]>();
  for (const node of nodesOfType(tree, 'BinaryExpression')) {
    if (!/^[<>]=?$/.test(node.operator)) continue;
    let run = outermost(node)!;
    if (LISTS.test(run.parent!.type)) run = run.parent!;
    append(runs, run, node);
  }
  const isRisky = nearest((node) => {
    const inOrder = runs.get(node)?.toSorted((a, b) => a.left.end - b.left.end);
    return inOrder?.slice(1).some((comparison) => couldClose(tree, comparison)) || undefined;
  });
  return (node) => isRisky(node) ?? false;
});

/** A `>` ends type arguments only before a line break, or before something that can follow an expression. */
function couldClose({ text }: Tree, { left, right }: Comparison): boolean {
  return (
    /[<>][^]*[\r\n]/.test(text.slice(left.end, right.start)) ||
    /^[!~]?[(`/]/.test(text.slice(right.start, right.start + 2))
  );
}
