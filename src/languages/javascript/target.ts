/** Finds the syntax node that an edit replaces. Other tools mean their replacement as a node, not as text. */

import { once } from '../../core/once.ts';
import type { Span } from '../../core/source.ts';
import { candidatesAt } from './candidates.ts';
import { fit } from './syntax/fit.ts';
import { parseFragment } from './syntax/fragment.ts';
import type { Fragment } from './syntax/fragment.ts';
import { isExpression, isInStatementList, lacksSemicolon } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { nodesAt, perTree } from './syntax/tree.ts';
import type { Tree } from './syntax/tree.ts';

export interface Target {
  node: Node;
  /** Takes the node's place on disk, and is one node there. */
  text: string;
  /** The parsed replacement, unless one of the operators here makes this very edit. */
  foreign?: Fragment;
}

/** The engine instruments what it has just adopted, so each replacement is asked about twice. */
const knownTargets = perTree(() => new Map<string, Target | undefined>());

/** `undefined` when no node of running code has that span, or the replacement cannot stand for it. */
export function targetOf(tree: Tree, span: Span, replacement: string): Target | undefined {
  const own = candidatesAt(tree, span).find((candidate) => candidate.replacement === replacement);
  if (own) return { node: own.node, text: replacement };
  return once(knownTargets(tree), `${span.start}-${span.end} ${replacement}`, () =>
    foreignTarget(tree, span, replacement),
  );
}

function foreignTarget(tree: Tree, span: Span, replacement: string): Target | undefined {
  // Inner first: a statement with no semicolon has the span of its expression.
  for (const node of nodesAt(tree, span).toReversed()) {
    const foreign = parseFragment(replacement, node, tree.grammar);
    if (foreign && !foreign.nodes.some(isBrokenRegex)) return { node, text: fitted(tree, node, foreign), foreign };
  }
  return undefined;
}

function fitted(tree: Tree, node: Node, fragment: Fragment): string {
  const { root, nodes } = fragment;
  // Comments around the root are left behind: they could swallow the rest of the line, or end a `return`.
  const text = fragment.text.slice(root.start, root.end);
  if (isExpression(node)) return fit(tree, node, text, root);
  const isOpen = nodes.some((inner) => inner.end === root.end && lacksSemicolon(fragment.text, inner));
  const closed = isOpen ? `${text};` : text;
  if (node.type === 'SwitchCase') return closed;
  if (isInStatementList(node))
    return tree.afterOpenEnds.has(node.start) && /^[([`/<+-]/.test(text) ? `;${closed}` : closed;
  const couldTakeElse = nodes.some((inner) => inner.type === 'IfStatement' && inner.end === root.end);
  return couldTakeElse && node.parent!.type !== 'LabeledStatement' ? `{${closed}}` : closed;
}

/** The parser leaves patterns unchecked, but the JavaScript engine refuses the whole file. */
function isBrokenRegex(node: Node): boolean {
  return node.type === 'Literal' && 'regex' in node && node.value === null;
}
