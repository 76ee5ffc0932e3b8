/** The ids of a file's mutants. */

import type { Fingerprint } from '../../core/fingerprint.ts';
import type { Edit } from '../../core/mutant.ts';
import type { Source } from '../../core/source.ts';
import { Identities, looseSpot, normalised, numbering, type Spot } from '../ids.ts';
import { type Candidate, candidatesIn } from './candidates.ts';
import { piecesOf } from './pieces.ts';
import type { Node } from './syntax/parser.ts';
import { perSection, sectionOf } from './syntax/sections.ts';
import { perTree, textOf, type Tree, treeOf } from './syntax/tree.ts';

/** What a formatter adds or takes away. */
const LAYOUT = /[\s(),;'"]/g;

export const identitiesOf = perTree((tree) => new Identities(tree.file, piecesOf(tree).pieces));

const spotsIn = perSection((tree, section) => {
  const numbered = numbering();
  const candidates = [...candidatesIn(tree, section).values()].flat();
  return new Map(candidates.map((own) => [own, numbered(spotAt(tree, own, own.node, changeOf(tree, own)))]));
});

export function spotOf(tree: Tree, candidate: Candidate): Spot {
  return spotsIn(tree, sectionOf(tree, candidate.node)).get(candidate)!;
}

export function idOf(tree: Tree, candidate: Candidate): string {
  return identitiesOf(tree).idOf(spotOf(tree, candidate));
}

/** For an edit that no operator here makes. */
export function foreignSpot(tree: Tree, edit: Edit, node: Node | undefined): Spot {
  const spot = spotAt(tree, edit, node, normalised(edit.replacement));
  return { ...spot, change: `adopted ${spot.change}` };
}

export function follow(source: Source, fingerprints: Fingerprint[]): (string | undefined)[] {
  const identities = identitiesOf(treeOf(source));
  return fingerprints.map((fingerprint) => identities.follow(fingerprint));
}

function spotAt(tree: Tree, edit: Edit, node: Node | undefined, change: string): Spot {
  const seat = node && piecesOf(tree).seats.get(node);
  if (!seat) return looseSpot(tree, edit);
  return { piece: seat.piece, change: `${seat.position} ${change}`, span: edit.span };
}

/** Tells an edit from the others of its node. It leaves out the code that the edit keeps, whose layout may change. */
function changeOf(tree: Tree, { operator, node, replacement }: Candidate): string {
  if (operator === 'Regex') return `${operator} ${replacement.replace(/^;|\\?['"]|\/\w*;?$/g, '')}`;
  const after = replacement.replace(LAYOUT, '');
  if (node.type === 'Literal' || /^\w*$/.test(after)) return `${operator} ${after.toLowerCase()}`;
  return `${operator} ${inserted(textOf(tree, node).replace(LAYOUT, ''), after)}`;
}

function inserted(before: string, after: string): string {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest && before[start] === after[start]) start++;
  let kept = 0;
  while (start + kept < shortest && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return after.slice(start, after.length - kept);
}
