/** What a statement at the top of a module adds to a value: `exports.a = …`, `Cart.prototype.add = …` and their kin. */

import { isFunction, isString, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { type Declaration, type Ref, WHOLE } from '../declaration.ts';
import { isMarkedPrivate } from './docs.ts';
import type { Draft } from './draft.ts';
import { keyText, pathOf } from './literals.ts';
import { isPrivateName } from './members.ts';
import { bare, calleeOf, refOf, membersOf, signatureIn, valueOf } from './values.ts';

export function takeExpression(draft: Draft, expression: Node, holder: Node): void {
  const node = unwrapped(expression);
  if (node.type === 'SequenceExpression') for (const part of node.expressions) takeExpression(draft, part, part);
  if (node.type === 'CallExpression') takeCall(draft, node, holder);
  if (node.type !== 'AssignmentExpression' || node.operator !== '=') return;
  const value = bare(node.right);
  // A compiler first sets every export to `void 0`.
  if (value.type === 'UnaryExpression' && value.operator === 'void') return;
  let isWhole = false;
  for (let link: Node = node; link.type === 'AssignmentExpression'; link = unwrapped(link.right)) {
    const path = targetOf(link.left);
    if (path?.join() === WHOLE && isWhole) continue;
    isWhole ||= path?.join() === WHOLE;
    if (path) assign(draft, path, value, holder);
  }
}

/** With `WHOLE` for `module.exports` and `exports`. */
export function targetOf(node: Node | undefined): string[] | undefined {
  const path = pathOf(node);
  if (path?.[0] === 'module' && path[1] === 'exports') return [WHOLE, ...path.slice(2)];
  return path?.[0] === 'exports' ? [WHOLE, ...path.slice(1)] : path;
}

export function assign(draft: Draft, [owner, ...rest]: string[], value: Node, holder: Node): void {
  const { tree, module } = draft;
  const key = rest.at(-1);
  if (owner === WHOLE) module.format ??= 'commonjs';
  if (key === 'prototype') return merge(draft, [owner!, ...rest], value, holder);
  if (owner === WHOLE && key === undefined) {
    // Members that call each other through `this` work only on their object.
    const isList = value.type === 'ObjectExpression' && !value.properties.some(usesThis);
    return isList ? merge(draft, [WHOLE], value, holder) : draft.exportValue(WHOLE, value, holder);
  }
  if (owner === WHOLE && rest.length === 1) return draft.exportValue(key!, value, holder);
  if (key === undefined) {
    // As in `let parse; parse = function …`.
    if (draft.declares(owner!) && isFunction(value)) draft.add(valueOf(tree, { name: owner!, holder, value }), value);
    return;
  }
  const isHidden = isPrivateName(key) || isMarkedPrivate(tree, holder) || key === 'constructor';
  const isState = !isFunction(value) && !refOf(value) && value.type !== 'CallExpression';
  const members = isHidden ? [] : [valueOf(tree, { name: key, holder, value, isMember: true, isState })];
  extend(draft, [owner!, ...rest.slice(0, -1)], holder, { members });
}

function takeCall(draft: Draft, call: NodeOf<'CallExpression'>, holder: Node): void {
  const [first, second, third] = call.arguments;
  const [name, target] = [calleeOf(call), targetOf(first)];
  const from = refOf(first)?.from;
  if (/(?:^|\.)__export(?:Star)?$/.test(name) && from !== undefined) draft.module.stars.push(from);
  if (!target || !second) return;
  if (name === 'Object.assign') for (const part of call.arguments.slice(1)) merge(draft, target, bare(part), holder);
  if (/(?:^|\.)inherits$|^Object\.setPrototypeOf$/.test(name)) extend(draft, target, holder, { bases: baseOf(second) });
  if (name !== 'Object.defineProperty' || !isString(second) || third?.type !== 'ObjectExpression') return;
  if (target.join() === WHOLE) {
    const returned = descendants(third).find((node) => node.type === 'ReturnStatement');
    const ref = refOf(returned?.type === 'ReturnStatement' ? returned.argument : undefined);
    if (ref) draft.export(second.value, ref, holder);
  } else if (!isPrivateName(second.value) && !isMarkedPrivate(draft.tree, holder)) {
    extend(draft, target, holder, { members: [valueOf(draft.tree, { name: second.value, holder, isMember: true })] });
  }
}

/** `target` gets the members of `source`. */
function merge(draft: Draft, target: string[], source: Node, holder: Node): void {
  const properties = source.type === 'ObjectExpression' ? source.properties : undefined;
  if (target.join() !== WHOLE) {
    const members = membersOf(draft.tree, properties ?? []).filter(({ name }) => name !== 'constructor');
    return extend(draft, target, holder, { members, bases: baseOf(source) });
  }
  draft.module.format ??= 'commonjs';
  for (const entry of properties ?? []) {
    const from = entry.type === 'SpreadElement' ? refOf(entry.argument)?.from : undefined;
    if (from !== undefined) draft.module.stars.push(from);
    if (entry.type !== 'Property' || entry.value.type !== 'Identifier') draft.module.format = 'opaque';
    const name = entry.type === 'Property' ? keyText(entry) : undefined;
    if (entry.type === 'Property' && name !== undefined) draft.exportValue(name, entry.value, entry);
  }
}

function extend(draft: Draft, written: string[], holder: Node, more: Partial<Declaration>): void {
  // As after `const proto = Cart.prototype`.
  const alias = draft.module.links.find(({ name, to }) => name === written[0] && to.from === undefined);
  const path = alias ? [...alias.to.path, ...written.slice(1)] : written;
  const joint = path.at(-1) === 'prototype' ? '.prototype.' : '.';
  const [owner, ...rest] = joint === '.' ? path : path.slice(0, -1);
  const exported = draft.module.exports.findLast((one) => one.name === (rest[0] ?? WHOLE));
  const name = owner === WHOLE ? exported?.to.path[0] : rest.length === 0 ? owner : undefined;
  if (name === undefined || !draft.declares(name)) return;
  const hasCode = more.members?.some((member) => member.hasCode);
  const own = { name, kind: 'object', before: '', after: '', doc: undefined, joint, hasCode, ...more } as const;
  draft.add({ ...signatureIn(draft.tree).declare(holder, own), refs: [] }, holder);
}

/** `Base` in `Base.prototype`, `Object.create(Base.prototype)` and `new Base()`. */
function baseOf(node: Node): Ref[] {
  const ref = refOf(
    node.type === 'CallExpression' ? node.arguments[0] : node.type === 'NewExpression' ? node.callee : node,
  );
  return ref ? [{ ...ref, path: ref.path.filter((step) => step !== 'prototype') }] : [];
}

function usesThis(entry: Node): boolean {
  if (entry.type !== 'Property' || entry.value.type !== 'FunctionExpression') return false;
  const own = descendants(entry.value, ({ type }) => !/^(?:Function|Class)/.test(type));
  return own.some(({ type }) => type === 'ThisExpression');
}
