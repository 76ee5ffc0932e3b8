/** Cuts a page's accessibility tree to fit a request. */

/** Whole lines, of at most `longest` characters in all. */
export function topOf(tree: string, longest: number): string {
  return tree.length > longest ? `${tree.slice(0, Math.max(0, tree.lastIndexOf('\n', longest)))}\n…` : tree;
}
