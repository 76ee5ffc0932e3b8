/** Code that build tools read without running it, and that a switch or a probe would hide from them. */

import { isModulePath } from '../candidates.ts';
import { compilerOf } from '../components/index.ts';
import { dottedName, FUNCTIONS, isExpression, isFunction, nearest, wrapped } from '../syntax/nodes.ts';
import type { FunctionNode } from '../syntax/nodes.ts';
import { descendants } from '../syntax/parser.ts';
import type { Node } from '../syntax/parser.ts';
import { nodesOfType, perTree } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';

export interface StaticCode {
  /** The part around a node that has to stay as it is written. */
  frozenAround(node: Node): Node | undefined;
  /** Whether an edit to the node can matter as soon as the file loads, even if the node never runs. */
  actsAtLoad(node: Node): boolean;
  /** Whether a probe on the node would hide nothing. */
  takesProbe(node: Node): boolean;
}

/** Calls that a tool lifts to the top of the file, or turns into imports. */
const LIFTED = [
  /^(?:vi|vitest)\.(?:mock|unmock|hoisted)$/,
  /^jest(?:\.(?:mock|unmock|deepUnmock|(?:en|dis)ableAutomock|unstable_(?:un)?mockModule))+$/,
  /^(?:import\.meta\.(?:glob\w*|hot\.accept)|require\.context)$/,
];

/** Calls whose callbacks get Vitest's fixtures. */
const TAKES_FIXTURES = /^(?:it|test|(?:before|after|around)(?:Each|All))(?:\.|$)|\.(?:extend|scoped|override)$/;

export const staticCodeOf = perTree((tree): StaticCode => {
  const compiler = compilerOf(tree);
  const frozen = new Set<Node>([...enumConstants(tree), ...(compiler?.frozen ?? [])]);
  const atLoad = new Set<Node>();
  const lifted = new Set<Node>();
  for (const node of nodesOfType(tree, 'CallExpression', 'NewExpression')) {
    const [first] = node.arguments;
    const callee = (node.type === 'CallExpression' && dottedName(node.callee)) || '';
    if (LIFTED.some((pattern) => pattern.test(callee))) {
      frozen.add(node);
      lifted.add(node);
      for (let up: Node | null | undefined = node; up && !atLoad.has(up); up = up.parent) atLoad.add(up);
    } else if (first && (isModulePath(first) || isAssetPath(first))) frozen.add(first);
  }
  for (const { source, options } of nodesOfType(tree, 'ImportExpression')) frozen.add(source).add(options ?? source);
  for (const node of nodesOfType(tree, ...FUNCTIONS)) if (takesFixtures(node)) frozen.add(node.params[0]!);
  const exportStarts = new Set(nodesOfType(tree, 'AssignmentExpression').flatMap(commonJsExportStarts));
  const nearestFrozen = nearest((node) => (frozen.has(node) ? node : undefined));
  const isLifted = nearest((node) => lifted.has(node) || undefined);
  const frozenAround = (node: Node): Node | undefined => {
    const inner = frozen.size > 0 ? nearestFrozen(node) : undefined;
    return inner && (frozenAround(inner.parent!) ?? inner);
  };
  return {
    frozenAround,
    actsAtLoad: (node) =>
      exportStarts.has(node.start) ||
      atLoad.has(node) ||
      (lifted.size > 0 && !!isLifted(node)) ||
      !!compiler?.isHoisted(node),
    // A statement's probe stands before it, and not around it.
    takesProbe: (node) => !frozenAround(node) && !(isExpression(node) && compiler?.isPinned(node)),
  };
});

/** Enum initialisers, and those of the constants that they are computed from. */
function enumConstants(tree: Tree): Node[] {
  const constants: Node[] = [];
  const used = new Set<string>();
  if (!tree.byType.has('TSEnumMember')) return constants;
  const add = (initialiser: Node): void => {
    constants.push(initialiser);
    for (const node of descendants(initialiser)) if (node.type === 'Identifier') used.add(node.name);
  };
  for (const node of nodesOfType(tree, 'TSEnumMember', 'VariableDeclarator').toReversed()) {
    if (node.type === 'TSEnumMember' && node.initializer) add(node.initializer);
    if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier' || !used.has(node.id.name)) continue;
    if (node.init && !isFunction(node.init)) add(node.init);
  }
  return constants;
}

/** The first argument of `new URL('…', import.meta.url)`. */
function isAssetPath(node: Node): boolean {
  const { parent } = node;
  if (parent?.type !== 'NewExpression' || parent.arguments[0] !== node || !parent.arguments[1]) return false;
  return dottedName(parent.callee) === 'URL' && dottedName(parent.arguments[1]) === 'import.meta.url';
}

/** Vitest learns which fixtures a function needs from the text of its first parameter. */
function takesFixtures(node: FunctionNode): boolean {
  const [first, second] = node.params;
  if (first?.type !== 'ObjectPattern') return false;
  if (second?.type === 'Identifier' && second.name === 'use') return true;
  let holder = wrapped(node).parent!;
  while (holder.type === 'Property' || holder.type === 'ObjectExpression' || holder.type === 'ArrayExpression') {
    holder = holder.parent!;
  }
  return holder.type === 'CallExpression' && TAKES_FIXTURES.test(dottedName(holder.callee) ?? '');
}

/**
 * Node.js finds the named exports of a CommonJS file in the text of `module.exports = { … }`,
 * and stops at a value that does not start with a word.
 */
function commonJsExportStarts(node: Node): number[] {
  if (node.type !== 'AssignmentExpression' || node.right.type !== 'ObjectExpression') return [];
  if (dottedName(node.left) !== 'module.exports') return [];
  const starts = [node.right.start];
  for (const property of node.right.properties) {
    if (property.type !== 'Property') continue;
    starts.push(property.value.start);
    if (property.value.type !== 'Identifier' && property.value.type !== 'Literal') break;
  }
  return starts;
}
