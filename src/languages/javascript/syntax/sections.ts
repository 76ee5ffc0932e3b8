/** Splits a file by its named functions, so that a few changed lines cost only the functions around them. */

import { once } from '../../../core/once.ts';
import { functionName } from './names.ts';
import { FUNCTIONS, nearest } from './nodes.ts';
import { descendants } from './parser.ts';
import type { Node } from './parser.ts';
import { nodesOfType, perTree, runs } from './tree.ts';
import type { Tree } from './tree.ts';

/** The code directly inside all the functions of one name, or with the name `''`, outside any. */
export interface Section {
  name: string;
  roots: Node[];
}

export const namedFunctions = perTree((tree) => {
  const names = new Map<Node, string>();
  for (const node of nodesOfType(tree, ...FUNCTIONS)) {
    const name = functionName(node);
    if (name !== undefined) names.set(node, name);
  }
  return names;
});

export const sectionsOf = perTree((tree) => {
  const sections = new Map<string, Section>([['', { name: '', roots: [tree.program] }]]);
  for (const [node, name] of namedFunctions(tree)) {
    const section = sections.get(name);
    if (section) section.roots.push(node);
    else sections.set(name, { name, roots: [node] });
  }
  return sections;
});

const nameAround = perTree((tree) => {
  const names = namedFunctions(tree);
  return nearest((node) => names.get(node));
});

/** A named function itself belongs to the section around it. */
export function sectionOf(tree: Tree, { parent }: Node): Section {
  return sectionsOf(tree).get((parent && nameAround(tree)(parent)) ?? '')!;
}

/** Parents first. */
export function nodesIn(tree: Tree, { roots }: Section): Node[] {
  const names = namedFunctions(tree);
  return roots.flatMap((root) =>
    descendants(root, (node, key, parent) => (parent === root || !names.has(parent)) && runs(node, key, parent)).slice(
      1,
    ),
  );
}

/** Computes something once for each section. */
export function perSection<Value>(
  compute: (tree: Tree, section: Section) => Value,
): (tree: Tree, section: Section) => Value {
  const values = new WeakMap<Section, Value>();
  return (tree, section) => once(values, section, () => compute(tree, section));
}
