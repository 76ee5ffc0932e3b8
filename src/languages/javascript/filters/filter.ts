/** What a filter is. */

import type { MutantOptions } from '../../../core/language.ts';
import { NOISE_REASONS } from '../../noise.ts';
import type { Noise } from '../../noise.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';

/** Prepares for a file, then gives the reason, if any, not to run an operator's mutant of a node. */
export type Filter = (tree: Tree, options: MutantOptions) => (node: Node, operator: string) => string | undefined;

/** A filter for one operator's mutants. */
export function noiseFilter(name: Noise, of: string, holds: (node: Node, tree: Tree) => boolean): Filter {
  return (tree) => (node, operator) => (operator === of && holds(node, tree) ? NOISE_REASONS[name] : undefined);
}
