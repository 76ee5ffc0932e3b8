/** What a statement at the top of a module adds to a value: `exports.a = …`, `Cart.prototype.add = …` and their kin. */

import type { Slot, Thing, Value } from '../../claims/shape.ts';
import { dottedName, isFunction, isString, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { isPrivate, nameOfKey, slotOf, valueOf, WHOLE } from './values.ts';

/** Further slots for the module's locals. */
export function additionsIn(tree: Tree, expression: Node): Slot[] {
  const node = unwrapped(expression);
  if (node.type === 'CallExpression') return addedByCall(tree, node);
  if (node.type !== 'AssignmentExpression') return [];
  return [...assigned(tree, node), ...additionsIn(tree, node.right)];
}

function assigned(tree: Tree, node: NodeOf<'AssignmentExpression'>): Slot[] {
  const target = unwrapped(node.left);
  const whole = valueOf(tree, target);
  if (whole?.kind === 'local') {
    const name = whole.name === WHOLE ? undefined : whole.name;
    return [slotOf(tree, whole.name, valueOf(tree, node.right, { name, holder: node }), node)];
  }
  if (target.type !== 'MemberExpression') return [];
  const key = nameOfKey(tree, target.property, target.computed);
  const value = valueOf(tree, node.right, { holder: node });
  if (key === 'prototype') return merged(whole, value);
  return added(valueOf(tree, target.object), [
    { ...slotOf(tree, key, value, node), isPrivate: isPrivate(tree, key, node) },
  ]);
}

function addedByCall(tree: Tree, call: NodeOf<'CallExpression'>): Slot[] {
  const [first, ...rest] = call.arguments;
  const name = dottedName(call.callee) ?? '';
  if (name === 'Object.assign') return rest.flatMap((part) => merged(valueOf(tree, first), valueOf(tree, part)));
  if (name === 'Object.defineProperty' && isString(rest[0]) && rest[1]) {
    const key = rest[0].value;
    const slots = describedBy(tree, rest[1]).map((value) => ({ name: key, value, isPrivate: key.startsWith('_') }));
    return added(valueOf(tree, first), slots);
  }
  if (!/(?:^|\.)inherits$|^Object\.setPrototypeOf$/.test(name)) return [];
  const [child, base] = [valueOf(tree, first), valueOf(tree, rest[0])].map((value) => classWith(value) ?? value);
  return base ? addedTo(child, { kind: 'object', bases: [base] }) : [];
}

function describedBy(tree: Tree, descriptor: Node): Value[] {
  return (descriptor.type === 'ObjectExpression' ? descriptor.properties : []).flatMap((entry): Value[] => {
    if (entry.type !== 'Property') return [];
    const value = valueOf(tree, entry.value, { holder: entry });
    if (value?.kind !== 'function' || !isFunction(entry.value)) return value ? [value] : [];
    const role = nameOfKey(tree, entry.key, entry.computed) === 'set' ? 'setter' : undefined;
    return [{ ...value, body: { ...value.body!, role } }];
  });
}

/** `target` gets the members of `source`. */
function merged(target: Value | undefined, source: Value | undefined): Slot[] {
  if (!source) return [];
  const owner = classWith(target);
  if (!owner) return addedTo(target, { kind: 'object', spreads: [{ value: source }] });
  if (source.kind === 'object') return added(target, source.slots ?? []);
  // As in `Child.prototype = Object.create(Base.prototype)`.
  const base =
    source.kind === 'wrapped' ? classWith(source.of) : source.kind === 'instance' ? source.of : classWith(source);
  return base ? addedTo(owner, { kind: 'object', bases: [base] }) : [];
}

function added(target: Value | undefined, slots: Slot[]): Slot[] {
  const owner = classWith(target);
  if (!owner) return addedTo(target, { kind: 'object', slots });
  const instanceSlots = slots.filter(({ name }) => name !== 'constructor');
  return addedTo(owner, {
    kind: 'object',
    name: 'name' in owner && owner.name !== WHOLE ? owner.name : undefined,
    instanceSlots,
  });
}

function addedTo(target: Value | undefined, part: Thing): Slot[] {
  if (target?.kind === 'local') return [{ name: target.name, value: part }];
  return target?.kind === 'member'
    ? added(target.of, [{ name: target.name, value: part, isPrivate: target.name.startsWith('_') }])
    : [];
}

/** `Cart` for `Cart.prototype`. */
function classWith(prototype: Value | undefined): Value | undefined {
  return prototype?.kind === 'member' && prototype.name === 'prototype' ? prototype.of : undefined;
}
