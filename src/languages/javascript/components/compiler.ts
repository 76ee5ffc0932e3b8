/** What a framework's compiler reads in a file without running it, and what that forbids. */

import { isFunction, nearest } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';

export interface Compiler {
  /** Code that has to stay as it is written, with all that is in it. */
  frozen: Node[];
  /** Whether the compiler looks at the node's shape, so that no switch or bracketed probe may stand around it. */
  isPinned(node: Node): boolean;
  /** Whether the node is moved out of its place, to run as the file loads. */
  isHoisted(node: Node): boolean;
  /**
   * Set when `copy` in the node's place has other code compiled differently, whether or not the node runs.
   * Edits that share a key have the same effect there.
   */
  changeBy(node: Node, copy: string): string | undefined;
  /** Whether the edit makes no mutant, as it takes away an order to the compiler or fails to compile. */
  refuses(node: Node, replacement: string): boolean;
}

/** Makes a test of whether a node is in one of `roots`, other than in the body of a function there. */
export function evaluatedWith(roots: Node[]): (node: Node) => boolean {
  const own = new Set(roots);
  const search = nearest((node) => {
    if (own.has(node)) return true;
    return isFunction(node.parent) && node.parent.body === node ? false : undefined;
  });
  return (node) => search(node) ?? false;
}

/** A key that no other edit has. */
export function ownKey({ start, end }: Node, copy: string): string {
  return `${start}-${end} ${copy}`;
}
