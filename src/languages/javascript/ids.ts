/** The ids of a file's mutants. */

import type { Edit } from '../../core/mutant.ts';
import { foreignId, identifier, ownId } from '../ids.ts';
import { candidatesIn } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import type { Node } from './syntax/parser.ts';
import { namedFunctions, perSection, sectionOf } from './syntax/sections.ts';
import type { Tree } from './syntax/tree.ts';

/** Equal edits are numbered within their section. */
const identities = perSection((tree, section) => {
  const identify = nodeIdentifier(tree);
  const candidates = [...candidatesIn(tree, section).values()].flat();
  return new Map(candidates.map((candidate) => [candidate, identify(candidate, candidate.node)]));
});

export function idOf(tree: Tree, candidate: Candidate): string {
  return ownId(identities(tree, sectionOf(tree, candidate.node)).get(candidate)!);
}

/** Makes ids for edits that are not the operators' own. Asked twice about one edit, it gives two ids. */
export function foreignIds(tree: Tree): (edit: Edit, node: Node | undefined) => string {
  const identify = nodeIdentifier(tree);
  return (edit, node) => foreignId(identify(edit, node));
}

function nodeIdentifier(tree: Tree): (edit: Edit, node: Node | undefined) => string {
  const identify = identifier(tree);
  const names = namedFunctions(tree);
  return (edit, node) => identify(edit, node ? `${sectionOf(tree, node).name}\0${names.get(node) ?? ''}` : '');
}
