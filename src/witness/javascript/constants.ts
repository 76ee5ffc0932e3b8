/** The literals that a search tries first for a mutant. */

import type { Mutant } from '../../core/mutant.ts';
import { isFunction, keyName } from '../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../languages/javascript/syntax/parser.ts';
import { compiledNodes, nodesOfType, perTree, type Tree } from '../../languages/javascript/syntax/tree.ts';
import type { Literal } from '../terms.ts';
import { holderOf, surroundingsOf } from './marks.ts';

const MOST_CONSTANTS = 24;
/** In characters: how long a constant's value may be, and how far from the mutant a literal. */
const [LONGEST_VALUE, FARTHEST] = [400, 3000];

const valuesOf = perTree((tree) => {
  const values = new Map<string, Node>();
  for (const { id, init } of nodesOfType(tree, 'VariableDeclarator')) {
    const isData = init && !isFunction(init) && init.end - init.start < LONGEST_VALUE;
    if (id.type === 'Identifier' && isData) values.set(id.name, init);
  }
  return values;
});

/** Those in and around it, nearest first. A constant of the file counts where it is named. */
export function constantsNear(tree: Tree, mutant: Mutant): Literal[] {
  const { span } = mutant;
  const distance = (node: Node): number => Math.max(0, span.start - node.end, node.start - span.end);
  const [holder, around] = [holderOf(tree, mutant), surroundingsOf(tree, mutant)];
  const isNear = (node: Node): boolean => distance(node) < FARTHEST;
  const nodes = [...(holder ? compiledNodes(holder).filter(isNear) : []), ...around.flatMap(compiledNodes)]
    .filter(({ type }) => /^(?:Identifier|Literal|TemplateElement|Property)$/.test(type))
    .toSorted((a, b) => distance(a) - distance(b));
  const literals = nodes.flatMap((node) => {
    const value = node.type === 'Identifier' && valuesOf(tree).get(node.name);
    return (value ? compiledNodes(value) : [node]).flatMap(literalsOf);
  });
  return [...new Map(literals.map((literal) => [literal.value, literal])).values()].slice(0, MOST_CONSTANTS);
}

function literalsOf(node: Node): Literal[] {
  if (node.type === 'TemplateElement' && node.value.cooked) return [{ kind: 'string', value: node.value.cooked }];
  const isTable = node.type === 'Property' && !node.computed && node.parent!.parent?.type === 'VariableDeclarator';
  if (isTable) return [{ kind: 'string', value: keyName(node.key) }];
  if (node.type !== 'Literal') return [];
  if ('regex' in node) {
    const pieces = node.regex.pattern.replace(/\\[a-z]|\(\?[:=!<]+|[\\^$*+?()[\]{}|]/gi, ' ').match(/\w+|\S/g) ?? [];
    return pieces.slice(0, 6).map((value) => ({ kind: 'string', value }));
  }
  const { value } = node;
  if (typeof value === 'string') return value.length < 40 ? [{ kind: 'string', value }] : [];
  if (typeof value !== 'number') return [];
  const isNegated = node.parent?.type === 'UnaryExpression' && node.parent.operator === '-';
  return [{ kind: 'number', value: isNegated ? 0 - value : value }];
}
