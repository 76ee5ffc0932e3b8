/** Parses a piece of code apart from its file. */

import type { Span } from '../../../core/source.ts';
import { isExpression, isStatement } from './nodes.ts';
import { descendants, tryParse } from './parser.ts';
import type { Grammar, Node } from './parser.ts';

type Kind = 'expression' | 'statement' | 'case';

export interface Fragment {
  /** The text that the offsets point into, which holds more than the fragment. */
  text: string;
  root: Node;
  /** The root and all below it, types included. */
  nodes: Node[];
  comments: Span[];
}

/** The line break ends a trailing comment. */
const FRAMES: Record<Kind, [before: string, after: string]> = {
  expression: ['(', '\n)'],
  statement: ['', '\n'],
  case: ['switch(0){', '\n}'],
};

/** Parses `code` as one node of the same kind as `like`. `undefined` when it is not that. */
export function parseFragment(code: string, like: Node, grammar: Grammar): Fragment | undefined {
  const kind = kindOf(like);
  if (!kind) return undefined;
  const [before, after] = FRAMES[kind];
  const text = `async function* f(){${before}${code}${after}}`;
  const parsed = tryParse(text, grammar);
  const frame = only(parsed?.program.body);
  const statement = frame?.type === 'FunctionDeclaration' ? only(frame.body?.body) : undefined;
  const root = statement && rootIn(statement, kind);
  return root && { text, root, nodes: descendants(root), comments: parsed!.comments };
}

function kindOf(node: Node): Kind | undefined {
  if (node.type === 'SwitchCase') return 'case';
  if (isExpression(node)) return 'expression';
  return isStatement(node) ? 'statement' : undefined;
}

function rootIn(statement: Node, kind: Kind): Node | undefined {
  if (kind === 'statement') return statement;
  if (statement.type === 'SwitchStatement') return only(statement.cases);
  const frame = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  return frame?.type === 'ParenthesizedExpression' ? frame.expression : undefined;
}

function only(nodes: Node[] | undefined): Node | undefined {
  return nodes?.length === 1 ? nodes[0] : undefined;
}
