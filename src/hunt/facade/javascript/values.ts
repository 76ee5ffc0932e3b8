/** Declares a name by the value that it is given: a function, a class, an object, or something opaque. */

import { requiredBy } from '../../../languages/javascript/syntax/loads.ts';
import { type FunctionNode, isFunction, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import type { Tree } from '../../../languages/javascript/syntax/tree.ts';
import type { Declaration, Ref } from '../declaration.ts';
import { isMarkedPrivate } from './docs.ts';
import { pathOf, shortLiteral, WITHHELD } from './literals.ts';
import { type Binding, memberOf, withOverloads } from './members.ts';
import { Signature } from './signature.ts';

/** These call the function that they are given, and do not give back another that stands for it. */
const CALLS_BACK =
  /(?:^|\.)(?:map|flatMap|filter|reduce\w*|find\w*|some|every|sort|toSorted|from|then|catch|replace\w*|refine|transform|set(?:Timeout|Interval)|lazy|computed)$/;

export function signatureIn(tree: Tree): Signature {
  return new Signature(tree, (nodes) => membersOf(tree, nodes));
}

export function membersOf(tree: Tree, nodes: Node[]): Declaration[] {
  const shown = nodes.filter((node) => !isMarkedPrivate(tree, node));
  return withOverloads(
    shown.flatMap((node) => memberOf(signatureIn(tree), node, (binding) => valueOf(tree, binding)) ?? []),
  );
}

export function valueOf(tree: Tree, binding: Binding): Declaration {
  const { name, holder, isMember } = binding;
  const signature = signatureIn(tree);
  const node = binding.value ? bare(binding.value) : undefined;
  const constant = (after: string, more?: Partial<Declaration>): Declaration =>
    signature.declare(holder, { name, kind: 'value', before: isMember ? '' : 'const ', after, ...more });
  const callable = (fn: FunctionNode, isWrapped?: boolean): Declaration => {
    const before = `${fn.async ? 'async ' : ''}${isMember ? '' : 'function '}${fn.generator ? '*' : ''}`;
    return constant(signature.call(fn), { kind: 'function', before, hasCode: true, isWrapped });
  };

  const type = binding.type ?? assertedType(binding.value);
  if (type) {
    const inner = type.type === 'TSTypeAnnotation' ? type.typeAnnotation : type;
    const { kind, hasCode, maker } = valueOf(tree, { name, holder, value: node });
    const facts = { kind: inner.type === 'TSFunctionType' ? 'function' : kind, hasCode, maker } as const;
    if (inner.type === 'TSTypeLiteral') return constant(':', { ...facts, members: membersOf(tree, inner.members) });
    // The type may only be a name, and the docs of an object's members stand in the object.
    const members = node?.type === 'ObjectExpression' && hasCode ? membersOf(tree, node.properties) : undefined;
    return constant(signature.annotation(type) + (members ? ' =' : ''), { ...facts, members });
  }
  if (isFunction(node)) return callable(node);
  if (binding.isState || !node) return constant(node?.type === 'Literal' ? typeOfLiteral(node) : '');
  if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') return classOf(tree, binding, node);

  const literal = shortLiteral(node, isMember ? undefined : 200);
  if (literal !== undefined && literal !== '{}') return constant(`${isMember ? ':' : ' ='} ${literal}`);
  if (node.type === 'ObjectExpression') {
    const members = membersOf(tree, node.properties);
    const bases = node.properties.flatMap((one) => (one.type === 'SpreadElement' ? (refOf(one.argument) ?? []) : []));
    const hasCode = members.some((member) => member.hasCode);
    return constant(isMember ? ':' : ' =', { kind: 'object', members, bases, hasCode });
  }
  if (node.type === 'ConditionalExpression' || node.type === 'LogicalExpression') {
    const options = node.type === 'LogicalExpression' ? [node.left, node.right] : [node.consequent, node.alternate];
    const fn = options.map(bare).find(isFunction);
    return fn ? callable(fn) : constant('', { same: options.map(refOf).find(Boolean) });
  }
  if (refOf(node)) return constant('', { same: refOf(node) });
  if (node.type === 'NewExpression') return constant('', { maker: refOf(node.callee) });
  if (node.type !== 'CallExpression') return constant('');
  const inner = wrappedIn(node);
  if (isFunction(inner)) return callable(inner, true);
  const isIife = isFunction(bare(node.callee));
  return constant('', { same: refOf(inner), isWrapped: true, maker: refOf(node.callee), hasCode: isIife });
}

/** A name, or a part of what is required. */
export function refOf(expression: Node | null | undefined): Ref | undefined {
  if (!expression) return undefined;
  const node = unwrapped(expression);
  const from = requiredBy(node);
  if (from !== undefined) return { from, path: [] };
  if (
    node.type === 'CallExpression' &&
    /^_+(?:import(?:Default|Star)|interop|toESM)/.test(pathOf(node.callee)?.[0] ?? '')
  )
    return refOf(node.arguments[0]);
  if (node.type === 'Identifier') return node.name === 'undefined' ? undefined : { path: [node.name] };
  if (node.type !== 'MemberExpression' || node.computed || node.property.type !== 'Identifier') return undefined;
  const owner = refOf(node.object);
  return owner && { ...owner, path: [...owner.path, node.property.name] };
}

/** Inside brackets, casts, chained assignments and `Object.freeze`. */
export function bare(expression: Node): Node {
  const node = unwrapped(expression);
  if (node.type === 'AssignmentExpression' && node.operator === '=') return bare(node.right);
  const isSame = node.type === 'CallExpression' && /^Object\.(?:freeze|seal|assign)$/.test(calleeOf(node));
  return isSame && node.arguments[0] ? bare(node.arguments[0]) : node;
}

export function calleeOf({ callee }: NodeOf<'CallExpression'>): string {
  return pathOf(callee)?.join('.') ?? '';
}

function classOf(tree: Tree, binding: Binding, node: NodeOf<'ClassDeclaration' | 'ClassExpression'>): Declaration {
  const signature = signatureIn(tree);
  const { superClass: base, implements: contracts = [] } = node;
  const after = [
    signature.type(node.typeParameters),
    base ? ` extends ${pathOf(base)?.join('.') ?? WITHHELD}${signature.type(node.superTypeArguments)}` : '',
    contracts.length > 0 ? ` implements ${contracts.map((one) => signature.type(one)).join(', ')}` : '',
  ];
  return signature.declare(binding.holder, {
    name: binding.name,
    kind: 'class',
    before: node.abstract ? 'abstract class ' : 'class ',
    after: after.join(''),
    members: membersOf(tree, node.body.body),
    bases: basesOf(base),
    hasCode: node.body.body.some((member) => 'value' in member && isFunction(member.value)),
  });
}

/** A mixin is taken to extend the classes that it is given. */
function basesOf(base: Node | null): Ref[] {
  const ref = refOf(base);
  return ref ? [ref] : base?.type === 'CallExpression' ? base.arguments.flatMap(basesOf) : [];
}

function wrappedIn(call: NodeOf<'CallExpression'>): Node | undefined {
  const { callee, arguments: given } = call;
  const method = callee.type === 'MemberExpression' && callee.property.type === 'Identifier' && callee.property.name;
  if (callee.type === 'MemberExpression' && method === 'bind') return given.length < 2 ? callee.object : undefined;
  if (CALLS_BACK.test(method || calleeOf(call)) || isFunction(bare(callee))) return undefined;
  const first = given[0] && bare(given[0]);
  return first?.type === 'CallExpression' && !refOf(first) ? wrappedIn(first) : first;
}

function assertedType(node: Node | null | undefined): Node | undefined {
  if (node?.type !== 'TSAsExpression' || isFunction(unwrapped(node))) return undefined;
  const { typeAnnotation: type } = node;
  return type.type === 'TSTypeReference' && pathOf(type.typeName)?.[0] === 'const' ? undefined : type;
}

function typeOfLiteral({ value }: NodeOf<'Literal'>): string {
  return typeof value === 'object' ? '' : `: ${typeof value}`;
}
