/** Mutant ids. They say nothing of position, so they outlive moved lines and changed indentation. */

import { createHash } from 'node:crypto';
import type { Edit } from '../../core/mutant.ts';
import { candidatesIn } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import type { Node } from './syntax/parser.ts';
import { namedFunctions, perSection, sectionOf } from './syntax/sections.ts';
import { textOf } from './syntax/tree.ts';
import type { Tree } from './syntax/tree.ts';

/** 48 bits: two of 100,000 mutants share an id in about one project of 50,000. */
const ID_LENGTH = 12;

/** Equal edits are numbered within their section. */
const identities = perSection((tree, section) => {
  const identify = identifier(tree);
  const candidates = [...candidatesIn(tree, section).values()].flat();
  return new Map(candidates.map((candidate) => [candidate, identify(candidate, candidate.node)]));
});

export function idOf(tree: Tree, candidate: Candidate): string {
  return hash(identities(tree, sectionOf(tree, candidate.node)).get(candidate)!);
}

/** Makes ids for edits that are not the operators' own. Asked twice about one edit, it gives two ids. */
export function foreignIds(tree: Tree): (edit: Edit, node: Node | undefined) => string {
  const identify = identifier(tree);
  return (edit, node) => hash(`adopted\0${identify(edit, node)}`);
}

/** Drops what a formatter may change. */
export function normalised(code: string): string {
  return code.replace(/\s+/g, '').replaceAll('"', "'");
}

function identifier(tree: Tree): (edit: Edit, node: Node | undefined) => string {
  const counts = new Map<string, number>();
  const names = namedFunctions(tree);
  return ({ operator, span, replacement }, node) => {
    const within = node ? `${sectionOf(tree, node).name}\0${names.get(node) ?? ''}` : '';
    const key = `${within}\0${operator}\0${normalised(`${textOf(tree, span)}\0${replacement}`)}`;
    const occurrence = counts.get(key) ?? 0;
    counts.set(key, occurrence + 1);
    return `${tree.file}\0${key}\0${occurrence}`;
  };
}

function hash(identity: string): string {
  return createHash('sha1').update(identity).digest('hex').slice(0, ID_LENGTH);
}
