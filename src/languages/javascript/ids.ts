/** Mutant ids. They say nothing of position, so they outlive moved lines and changed indentation. */

import { createHash } from 'node:crypto';
import type { Edit } from '../../core/mutant.ts';
import { candidatesOf } from './candidates.ts';
import type { Candidate } from './candidates.ts';
import { functionName } from './syntax/names.ts';
import { nearest } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { perTree, textOf } from './syntax/tree.ts';
import type { Tree } from './syntax/tree.ts';

/** 48 bits: two of 100,000 mutants share an id in about one project of 50,000. */
const ID_LENGTH = 12;

const enclosingName = perTree(() => nearest(functionName));

const identities = perTree((tree) => {
  const identify = identifier(tree);
  return new Map(candidatesOf(tree).map((candidate) => [candidate, identify(candidate, candidate.node)]));
});

export function idOf(tree: Tree, candidate: Candidate): string {
  return hash(identities(tree).get(candidate)!);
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
  const nameAround = enclosingName(tree);
  return ({ operator, span, replacement }, node) => {
    const within = (node && nameAround(node)) ?? '';
    const key = `${within}\0${operator}\0${normalised(`${textOf(tree, span)}\0${replacement}`)}`;
    const occurrence = counts.get(key) ?? 0;
    counts.set(key, occurrence + 1);
    return `${tree.file}\0${key}\0${occurrence}`;
  };
}

function hash(identity: string): string {
  return createHash('sha1').update(identity).digest('hex').slice(0, ID_LENGTH);
}
