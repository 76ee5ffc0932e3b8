/** The rules of `Stryker disable …` and `testbite disable …`, in any language's comments. */

import type { LineIndex } from '../core/source.ts';

const COMMENT = /^\s?(Stryker|testbite) (disable|restore)( next-line)?(?![\w-])( [a-zA-Z, ]*)?(?::(.*))?/;

export const DISABLED = 'disabled by a comment';

export interface Comment {
  /** Without its delimiters. */
  value: string;
  end: number;
}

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

/** Gives the reason, if any, not to run an operator's mutant that starts at an offset. `nodeStarts` is sorted. */
export function disabledBy(
  comments: Comment[],
  nodeStarts: () => number[],
  lines: LineIndex,
): (start: number, operator: string) => string | undefined {
  const directives = directivesOf(comments, nodeStarts, lines);
  if (directives.length === 0) return () => undefined;
  return (start, operator) => {
    const { line } = lines.position(start);
    const name = operator.toLowerCase();
    return directives.findLast(
      (directive) =>
        directive.from <= start &&
        (directive.line ?? line) === line &&
        (directive.operators.includes('all') || directive.operators.includes(name)),
    )?.reason;
  };
}

function directivesOf(comments: Comment[], nodeStarts: () => number[], lines: LineIndex): Directive[] {
  const directives: Directive[] = [];
  let starts: number[] | undefined;
  let next = 0;
  for (const comment of comments) {
    const [, tool, verb, nextLine, names = '', reason = ''] =
      COMMENT.exec(comment.value.replaceAll(/[ \t]+/g, ' ')) ?? [];
    const list = names.trim() || (tool === 'testbite' ? 'all' : '');
    if (list === '') continue;
    starts ??= nodeStarts();
    while (next < starts.length && starts[next]! < comment.end) next++;
    const from = starts[next];
    if (from === undefined) break;
    directives.push({
      from,
      line: nextLine ? lines.position(from).line : undefined,
      operators: list.split(',').map((name) => name.trim().toLowerCase()),
      reason: verb === 'disable' ? reason.trim() || DISABLED : undefined,
    });
  }
  return directives;
}
