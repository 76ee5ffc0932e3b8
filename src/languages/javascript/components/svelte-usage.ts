/**
 * Svelte compiles a variable by how the whole file uses it: whether anything assigns to it, whether a store or a rune
 * is mentioned at all, and what each `$:` statement mentions. Code behind a switch still counts there.
 */

import { parseFragment } from '../syntax/fragment.ts';
import { dottedName, nearest, unwrapped, wrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { shadowsIn } from '../syntax/scopes.ts';
import { compiledNodes } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { ownKey } from './compiler.ts';

interface Usage {
  isWritten(name: string): boolean;
  /** As a `Compiler`'s. */
  changeBy(node: Node, copy: string): string | undefined;
}

/** A mention of a top-level or global variable. */
interface Mention {
  name: string;
  use: 'read' | 'reassigned' | 'mutated';
  /** Written with a plain `=`, which does not make a `$:` statement depend on it. */
  isOverwritten: boolean;
}

const EVERY_NAME = { has: () => true };

export function isReactiveStatement(node: Node): node is NodeOf<'LabeledStatement'> {
  return node.type === 'LabeledStatement' && node.label.name === '$' && node.parent!.type === 'Program';
}

export function usageOf(tree: Tree): Usage {
  const isLocal = shadowsIn(tree.nodes, EVERY_NAME, tree.program);
  const isReactive = nearest((node) => isReactiveStatement(node) || undefined);
  const ownMentions = (nodes: Node[]): Mention[] => mentionsIn(nodes, isLocal);
  const total = countFacts(ownMentions(tree.nodes));

  function changeBy(node: Node, copy: string): string | undefined {
    const nodes = compiledNodes(node);
    const root = parseFragment(copy, node, tree.grammar)?.root;
    const copied = root ? compiledNodes(root) : [];
    const isCopysOwn = shadowsIn(copied, EVERY_NAME);
    const before = ownMentions(nodes);
    const after = mentionsIn(copied, (at, name) => isCopysOwn(at, name) || isLocal(node.parent!, name));
    // Even the order of the mentions counts, as it can decide that of the statements.
    if (isReactive(node) && JSON.stringify(before) !== JSON.stringify(after)) return ownKey(node, copy);
    if (nodes.filter(declaresField).length !== copied.filter(declaresField).length) return ownKey(node, copy);
    const kept = countFacts(after);
    const lost = [...countFacts(before)].filter(([fact, count]) => count === total.get(fact) && !kept.has(fact));
    const gained = [...kept].filter(([fact]) => !total.has(fact));
    return [...lost, ...gained].map(([fact]) => fact).join() || undefined;
  }

  return { isWritten: (name) => total.has(`reassigned ${name}`) || total.has(`mutated ${name}`), changeBy };
}

/** `this.a = $state()` in a constructor makes a field of the class reactive. */
function declaresField(node: Node): boolean {
  const value = node.type === 'AssignmentExpression' ? unwrapped(node.right) : undefined;
  return value?.type === 'CallExpression' && /^\$(?:state|derived)\b/.test(dottedName(value.callee) ?? '');
}

/** What the compiler notes of the whole file, and how often each is said. */
function countFacts(mentions: Mention[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name, use } of mentions) {
    const facts = [...(use === 'read' ? [] : [`${use} ${name}`]), ...(name.startsWith('$') ? [name] : [])];
    for (const fact of facts) counts.set(fact, (counts.get(fact) ?? 0) + 1);
  }
  return counts;
}

function mentionsIn(nodes: Node[], isLocal: (at: Node, name: string) => boolean): Mention[] {
  return nodes.flatMap((node) => (node.type === 'Identifier' && !isLocal(node, node.name) ? [mentionOf(node)] : []));
}

function mentionOf(identifier: NodeOf<'Identifier'>): Mention {
  const whole = wrapped(identifier);
  let reference = whole;
  while (reference.parent?.type === 'MemberExpression' && reference.parent.object === reference) {
    reference = wrapped(reference.parent);
  }
  let target = reference;
  while (isPartOfPattern(target)) target = target.parent!;
  const holder = target.parent;
  const isAssigned = holder?.type === 'AssignmentExpression' && holder.left === target;
  const isWritten = isAssigned || holder?.type === 'UpdateExpression';
  return {
    name: identifier.name,
    use: isWritten ? (reference === whole ? 'reassigned' : 'mutated') : 'read',
    isOverwritten: isAssigned && holder.operator === '=',
  };
}

function isPartOfPattern(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'Property') return parent.value === node && parent.parent!.type === 'ObjectPattern';
  if (parent?.type === 'AssignmentPattern') return parent.left === node;
  return parent?.type === 'ArrayPattern' || parent?.type === 'ObjectPattern' || parent?.type === 'RestElement';
}
