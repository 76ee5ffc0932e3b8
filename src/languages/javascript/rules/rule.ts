/** What a rule is: a proof that an edit gives a program which is there already. */

import type { SameAs } from '../../redundancy.ts';
import { candidatesIn } from '../candidates.ts';
import type { Candidate } from '../candidates.ts';
import type { Node } from '../syntax/parser.ts';
import { sectionOf } from '../syntax/sections.ts';
import type { Tree } from '../syntax/tree.ts';

export interface Rule {
  name: string;
  /** Those whose edits it is asked about. */
  operators: string[];
  /** Following twins must never lead back to the candidate, or all of them would be dropped. */
  sameAs(candidate: Candidate, tree: Tree): SameAs<Candidate> | undefined;
}

/** A rule that proves edits to change nothing. */
export function equivalence(
  name: string,
  operators: string[],
  holds: (candidate: Candidate, tree: Tree) => boolean,
): Rule {
  return { name, operators, sameAs: (candidate, tree) => (holds(candidate, tree) ? 'original' : undefined) };
}

function editsOf(tree: Tree, node: Node): Candidate[] {
  return candidatesIn(tree, sectionOf(tree, node)).get(node) ?? [];
}

export function editBy(tree: Tree, node: Node, operator: string): Candidate | undefined {
  return editsOf(tree, node).find((candidate) => candidate.operator === operator);
}

export function editTo(tree: Tree, node: Node, value: boolean): Candidate | undefined {
  return editsOf(tree, node).find(({ replacement }) => replacement === String(value));
}
