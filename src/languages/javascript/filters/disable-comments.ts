/** Obeys `// Stryker disable …` and `// testbite disable …`. */

import { descendants } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import type { Filter } from './filter.ts';

const COMMENT = /^\s?(Stryker|testbite) (disable|restore)( next-line)?(?![\w-])( [a-zA-Z, ]+)?(?::(.*))?/;

interface Directive {
  /** Where the node after the comment starts. */
  from: number;
  /** Set when it holds for one line only. */
  line?: number;
  /** In lower case. */
  operators: string[];
  /** Absent when it restores. */
  reason?: string;
}

export const disableComments: Filter = (tree) => {
  const directives = directivesOf(tree);
  if (directives.length === 0) return () => undefined;
  return ({ start }, operator) => {
    const { line } = tree.lines.position(start);
    const name = operator.toLowerCase();
    return directives.findLast(
      (directive) =>
        directive.from <= start &&
        (directive.line ?? line) === line &&
        (directive.operators.includes('all') || directive.operators.includes(name)),
    )?.reason;
  };
};

function directivesOf(tree: Tree): Directive[] {
  const directives: Directive[] = [];
  let starts: number[] | undefined;
  let next = 0;
  for (const comment of tree.comments) {
    const [, tool, verb, nextLine, names = '', reason = ''] = COMMENT.exec(comment.value) ?? [];
    const list = names.trim() || (tool === 'testbite' ? 'all' : '');
    if (list === '') continue;
    starts ??= nodeStarts(tree);
    while (next < starts.length && starts[next]! < comment.end) next++;
    const from = starts[next];
    if (from === undefined) break;
    directives.push({
      from,
      line: nextLine ? tree.lines.position(from).line : undefined,
      operators: list.split(',').map((name) => name.trim().toLowerCase()),
      reason: verb === 'disable' ? reason.trim() || 'disabled by a comment' : undefined,
    });
  }
  return directives;
}

/** Types count, so that a comment above one does not reach the code after it. The line break after a JSX comment does not. */
function nodeStarts(tree: Tree): number[] {
  return descendants(tree.program, (node) => node.type !== 'JSXText' && node.type !== 'TemplateElement')
    .slice(1)
    .map((node) => node.start)
    .toSorted((a, b) => a - b);
}
