/** What a filter is. */

import type { MutantOptions } from '../../../core/language.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';

/** Prepares for a file, then gives the reason, if any, not to run an operator's mutant of a node. */
export type Filter = (tree: Tree, options: MutantOptions) => (node: Node, operator: string) => string | undefined;
