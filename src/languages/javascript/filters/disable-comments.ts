/** Obeys `// Stryker disable …` and `// testbite disable …`. */

import { disabledBy } from '../../disable-comments.ts';
import { descendants } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import type { Filter } from './filter.ts';

export const disableComments: Filter = (tree) => {
  const reason = disabledBy(tree.comments, () => nodeStarts(tree), tree.lines);
  return ({ start }, operator) => reason(start, operator);
};

/** Types count, so that a comment above one does not reach the code after it. The line break after a JSX comment does not. */
function nodeStarts(tree: Tree): number[] {
  return descendants(tree.program, (node) => node.type !== 'JSXText' && node.type !== 'TemplateElement')
    .slice(1)
    .map((node) => node.start)
    .toSorted((a, b) => a - b);
}
