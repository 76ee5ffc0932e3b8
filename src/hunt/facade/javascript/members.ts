/** The public members of a class, an object, an interface or an enum. */

import { isFunction, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';
import type { Declaration } from '../declaration.ts';
import { enumValue, keyText } from './literals.ts';
import type { Signature } from './signature.ts';

export interface Binding {
  name: string;
  holder: Node;
  value?: Node | null;
  /** Its annotation. */
  type?: Node | null;
  isMember?: boolean;
  /** Nothing of the value is shown but the type of a literal. */
  isState?: boolean;
}

export function isPrivateName(name: string): boolean {
  return /^['"]?[#_]/.test(name);
}

/** Marks each function that follows its own overloads. */
export function withOverloads(all: Declaration[]): Declaration[] {
  return all.map((one, at) => {
    const previous = all[at - 1];
    const isImplementation = one.hasCode && previous?.isOverload && previous.name === one.name;
    return isImplementation ? { ...one, isImplementation } : one;
  });
}

/** `valueOf` declares one that is given a value, which may have members of its own. */
export function memberOf(
  signature: Signature,
  node: Node,
  valueOf: (binding: Binding) => Declaration,
): Declaration | undefined {
  const declare = (name: string, before: string, after: string, more?: Partial<Declaration>): Declaration =>
    signature.declare(node, { name, kind: 'function', before, after, ...more });
  switch (node.type) {
    case 'TSCallSignatureDeclaration':
      return declare('', '', signature.call(node));
    case 'TSConstructSignatureDeclaration':
      return declare('new', '', ` ${signature.call(node)}`);
    case 'TSIndexSignature': {
      const key = signature.call({ params: node.parameters }).slice(1, -1);
      return declare('', '', `[${key}]${signature.annotation(node.typeAnnotation)}`, { kind: 'value' });
    }
    case 'TSEnumMember': {
      const [name, value] = [keyText({ key: node.id, computed: false }), enumValue(node.initializer)];
      if (name === undefined || isPrivateName(name)) return undefined;
      return declare(name, '', value === undefined ? '' : ` = ${value}`, { kind: 'value' });
    }
    default:
  }
  if (!('key' in node) || !('computed' in node)) return undefined;
  const name = keyText(node);
  if (name === undefined || isPrivateName(name)) return undefined;
  if ('accessibility' in node && (node.accessibility ?? 'public') !== 'public') {
    // Without it, the class would seem to have the default one.
    return name === 'constructor' ? declare(name, 'private ', '()', { doc: undefined, refs: [] }) : undefined;
  }
  const has = (flag: string): boolean => Reflect.get(node, flag) === true;
  const kind = 'kind' in node && (node.kind === 'get' || node.kind === 'set') ? `${node.kind} ` : '';
  const abstract = node.type.startsWith('TSAbstract') ? 'abstract ' : '';
  const before = `${has('static') ? 'static ' : ''}${abstract}${has('readonly') ? 'readonly ' : ''}${kind}`;
  const optional = has('optional') ? '?' : '';
  if (node.type === 'TSMethodSignature') return declare(name, before, optional + signature.call(node));
  const value = 'value' in node ? node.value : undefined;
  if (value?.type === 'TSEmptyBodyFunctionExpression') {
    return declare(name, before, optional + signature.call(value), { isOverload: true });
  }
  const type = 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  // What a field starts out as is the implementation's affair, unless it is a function.
  const isState =
    node.type !== 'Property' &&
    value &&
    !isFunction(unwrapped(value)) &&
    !(has('static') && (has('readonly') || value.type !== 'Literal'));
  const made = valueOf({ name, holder: node, value, type, isMember: true, isState: Boolean(isState) });
  return { ...made, before: made.before.replace(/^(?:@\S.*\) |@\S+ )*/, `$&${before}`), after: optional + made.after };
}
