/** Decides for each mutant whether a switch can be exactly its edit, and where its site goes. */

import type { Mutant } from '../../../core/mutant.ts';
import { normalised } from '../../ids.ts';
import { compilerOf } from '../components/index.ts';
import { contains, isDirective, isExpression, isFunction, isFunctionBody, nearest } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { scopeOf } from '../syntax/scopes.ts';
import { nodesOfType, perTree, spliced, textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { targetOf } from '../target.ts';
import type { Target } from '../target.ts';
import { anchorOf, isAnonymous } from './anchors.ts';
import { nearAngleBrackets } from './angle-brackets.ts';
import { flatten } from './flatten.ts';
import { changesScope } from './hoisting.ts';
import { probeAround } from './probes.ts';
import { staticCodeOf } from './static-code.ts';

export interface Switch {
  anchor: Node;
  /** The anchor with the edit made, on one line. Unused for a function body or a `case`, which are only ever emptied. */
  copy: string;
  /** Whether the edit comes from elsewhere than the operators here, so that it may hold any code. */
  isForeign: boolean;
}

/** The edit has to be made on disk, and can only matter where a probe on this node runs. */
export interface Watch {
  watched: Node;
  /** Set when it also has other code compiled differently, which the probe cannot tell. See `Compiler.changeBy`. */
  recompiles?: string;
}

export type Plan = Switch | Watch;

/** Copies up to this length are free. Longer ones share a budget, since a chain of n links has n copies of itself. */
const SHORT_COPY = 300;
const BUDGET = { base: 200_000, perCharacter: 10 };

export function plan(tree: Tree, mutants: Mutant[]): Plan[] {
  let budget = BUDGET.base + BUDGET.perCharacter * tree.text.length;
  const afford = (copy: string): boolean => {
    if (copy.length <= SHORT_COPY) return true;
    if (copy.length > budget) return false;
    budget -= copy.length;
    return true;
  };
  return mutants.map(({ span, replacement, fitted }) => {
    const target = targetOf(tree, span, replacement);
    const isWhatDiskGets = target?.text === (fitted ?? replacement);
    if (!isWhatDiskGets) return { watched: tree.program };
    const anchor = isEmptiedInPlace(tree, target) ? target.node : wholeAnchor(target.node);
    return underCompiler(tree, target, anchor, planTarget(tree, target, anchor, afford));
  });
}

/** Sends to the disk what Vue's or Svelte's compiler would not see through a switch. */
function underCompiler(tree: Tree, target: Target, anchor: Node | undefined, planned: Plan): Plan {
  const compiler = compilerOf(tree);
  if (!compiler) return planned;
  const node = anchor ?? target.node;
  const recompiles = compiler.changeBy(node, copyOf(tree, node, target));
  if ('anchor' in planned && recompiles === undefined && !compiler.isPinned(node)) return planned;
  let watched = 'anchor' in planned ? probeAt(planned.anchor) : planned.watched;
  while (!staticCodeOf(tree).takesProbe(watched)) watched = probeAround(watched.parent!);
  return watched === tree.program ? { watched } : { watched, recompiles };
}

/** The probe that runs exactly when the anchor's switch would, where there is one. */
function probeAt(anchor: Node): Node {
  if (anchor.type === 'SwitchCase') return anchor.consequent[0]!;
  return isAnonymous(anchor) ? probeAround(anchor) : anchor;
}

function planTarget(tree: Tree, target: Target, anchor: Node | undefined, afford: (copy: string) => boolean): Plan {
  const { node } = target;
  const statics = staticCodeOf(tree);
  if (statics.actsAtLoad(anchor ?? node) || dropsTopLevelAwait(tree, target)) return { watched: tree.program };
  if (nearAngleBrackets(tree)(node)) return { watched: tree.program };
  const frozen = statics.frozenAround(node);
  if (frozen) return { watched: probeAround(frozen.parent!) };
  const atEntry = (): Watch => ({ watched: probeAround(scopeOf(anchor ?? node)) });
  if (!anchor) return atEntry();

  const code = copyOf(tree, anchor, target);
  const isForeign = target.foreign !== undefined;
  if (anchor.type === 'BlockStatement' && isFunctionBody(anchor)) {
    return hasToolDirective(anchor) ? { watched: tree.program } : { anchor, copy: code, isForeign };
  }
  if (!isExpression(anchor) && changesScope(tree, anchor, code)) return atEntry();
  if (anchor.type === 'SwitchCase') return { anchor, copy: code, isForeign };
  const copy = afford(code) ? flatten(code, anchor, tree.grammar) : undefined;
  return copy === undefined ? { watched: probeAround(anchor) } : { anchor, copy, isForeign };
}

/** A function body or a `case` that only loses its statements needs no copy. */
function isEmptiedInPlace(tree: Tree, { node, text, foreign }: Target): boolean {
  if (node.type !== 'SwitchCase') return isFunctionBody(node) && normalised(text) === '{}';
  if (!foreign) return true;
  const { root } = foreign;
  if (root.type !== 'SwitchCase' || root.consequent.length > 0 || node.consequent.length === 0) return false;
  const copiedTest = root.test && foreign.text.slice(root.test.start, root.test.end);
  return copiedTest === (node.test && textOf(tree, node.test));
}

/** A function body that is not simply emptied is switched with its function. */
function wholeAnchor(node: Node): Node | undefined {
  const anchor = anchorOf(node);
  return anchor && isFunctionBody(anchor) ? wholeAnchor(anchor.parent!) : anchor;
}

/** The semicolons that keep an expression apart from its neighbours on disk are not part of it. */
function copyOf(tree: Tree, anchor: Node, { node, text }: Target): string {
  const copy = spliced(tree, anchor, node, text);
  if (isExpression(anchor)) return copy.slice(copy.startsWith(';') ? 1 : 0, copy.endsWith(';') ? -1 : undefined);
  return copy.length > 1 && copy.startsWith(';') ? copy.slice(1) : copy;
}

/** `'use server'` and its like are orders to a compiler. */
function hasToolDirective({ body }: NodeOf<'BlockStatement'>): boolean {
  return body.some(
    (statement) => isDirective(statement) && 'directive' in statement && statement.directive !== 'use strict',
  );
}

const topLevelAwaits = perTree((tree) => {
  const isInFunction = nearest((node) => isFunction(node) || undefined);
  return nodesOfType(tree, 'AwaitExpression', 'ForOfStatement').filter(
    (node) => (node.type === 'AwaitExpression' || node.await) && !isInFunction(node),
  );
});

/** One `await` outside any function makes the module load asynchronously, whether or not it runs. */
function dropsTopLevelAwait(tree: Tree, { node, text }: Target): boolean {
  const awaits = topLevelAwaits(tree);
  if (awaits.length === 0 || !awaits.every((found) => contains(node, found))) return false;
  return text.split('await').length < textOf(tree, node).split('await').length;
}
