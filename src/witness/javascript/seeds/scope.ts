/** What the names of a test file stand for, as far as its text tells. A wrong guess only makes a poorer seed. */

import type { Import } from '../../../core/witness.ts';
import { dottedName, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../../languages/javascript/syntax/scopes.ts';
import { accessText } from '../../../runtime/probe/literals.cts';

const UNDEFINED = { type: 'Identifier', name: 'undefined' } as Node;

/** An expression where it was written. `access` picks a part of it, as a pattern does. */
export interface Value {
  node: Node;
  scope: Scope;
  access?: string;
}

/** With neither an import nor a value, it is something that no call may use, such as a mock. */
export interface Binding {
  name: string;
  import?: Import;
  /** Whether the import is the project's own code. */
  isOwn?: boolean;
  value?: Value;
  /** Its place among the declarations and statements. */
  order: number;
}

let time = 0;

/** Puts declarations and statements in order. */
export function tick(): number {
  return time++;
}

export class Scope {
  /** Of the file that it lies in. */
  readonly text: string;
  readonly #bindings = new Map<string, Binding>();
  readonly #outer: Scope | undefined;

  constructor(text: string, outer?: Scope) {
    this.text = text;
    this.#outer = outer;
  }

  get(name: string): Binding | undefined {
    return this.#bindings.get(name) ?? this.#outer?.get(name);
  }

  set(name: string, meaning: Omit<Binding, 'name' | 'order'> = {}): void {
    this.#bindings.set(name, { name, order: tick(), ...meaning });
  }

  /** A scope inside this one, such as that of a function with these arguments. */
  within(params: Node[] = [], args?: (Value | undefined)[]): Scope {
    const inner = new Scope(this.text, this);
    for (const [at, param] of params.entries()) {
      const isLeftOut = args !== undefined && at >= args.length && param.type === 'Identifier';
      inner.bind(param, isLeftOut ? { node: UNDEFINED, scope: new Scope('') } : args?.[at]);
    }
    return inner;
  }

  adopt(binding: Binding): void {
    this.#bindings.set(binding.name, binding);
  }

  bind(pattern: Node, value: Value | undefined): void {
    if (pattern.type === 'Identifier') return this.set(pattern.name, { value });
    if (pattern.type === 'AssignmentPattern')
      return this.bind(pattern.left, value ?? { node: pattern.right, scope: this });
    for (const name of declaredNames(pattern)) this.set(name);
    if (!value) return;
    if (pattern.type === 'ArrayPattern') {
      for (const [at, element] of pattern.elements.entries()) if (element) this.bind(element, partOf(value, at));
    } else if (pattern.type === 'ObjectPattern') {
      for (const part of pattern.properties) {
        if (part.type === 'Property' && !part.computed) this.bind(part.value, partOf(value, keyName(part.key)));
      }
    }
  }
}

/** Follows names and fields to what was written for them. */
export function resolved(value: Value, depth = 0): Value {
  if (value.access || depth > 20) return value;
  const node = unwrapped(value.node);
  const next = node.type === 'Identifier' ? value.scope.get(node.name)?.value : fieldOf({ ...value, node }, depth);
  return next ? resolved(next, depth + 1) : { ...value, node };
}

/** What a member expression picks from a literal array or object. */
export function fieldOf({ node, scope }: Value, depth = 0): Value | undefined {
  if (node.type !== 'MemberExpression' || (node.computed && node.property.type !== 'Literal')) return undefined;
  return writtenPart(resolved({ node: node.object, scope }, depth + 1), keyName(node.property));
}

/** The rows of a table, each as the arguments that a callback would get. */
export function rowsOf(table: Value): Value[] | undefined {
  const { node, scope, access } = resolved(table);
  if (access) return undefined;
  if (node.type === 'ArrayExpression') {
    return node.elements.flatMap((item) => {
      if (item?.type === 'SpreadElement') return rowsOf({ node: item.argument, scope }) ?? [];
      return item ? { node: item, scope } : [];
    });
  }
  if (node.type !== 'CallExpression' || !node.arguments[0]) return undefined;
  const method = /^Object\.(entries|keys|values)$/.exec(dottedName(node.callee) ?? '')?.[1];
  const object = resolved({ node: node.arguments[0], scope });
  if (!method || object.node.type !== 'ObjectExpression') return undefined;
  return object.node.properties.flatMap((part) => {
    if (part.type !== 'Property') return [];
    const key = { ...part.key, type: 'Literal', value: keyName(part.key) } as Node;
    const pair = { ...part, type: 'ArrayExpression', elements: [key, part.value] } as Node;
    return { node: method === 'keys' ? key : method === 'values' ? part.value : pair, scope: object.scope };
  });
}

/** An object literal that no text holds. */
export function objectNode(entries: [string, Node][], parent: Node): Node {
  const properties = entries.map(([name, value]) => ({
    type: 'Property',
    kind: 'init',
    key: { type: 'Identifier', name },
    value,
  }));
  return { type: 'ObjectExpression', properties, parent } as unknown as Node;
}

export function partOf(value: Value, key: string | number): Value | undefined {
  const whole = resolved(value);
  if (!whole.access && /^(?:Array|Object)Expression$/.test(whole.node.type)) return writtenPart(whole, String(key));
  return { ...value, access: (value.access ?? '') + (typeof key === 'number' ? `[${key}]` : accessText(key)) };
}

function writtenPart({ node, scope, access }: Value, key: string): Value | undefined {
  if (access) return undefined;
  if (node.type === 'ArrayExpression') return rowsOf({ node, scope })?.[/^\d+$/.test(key) ? Number(key) : -1];
  if (node.type !== 'ObjectExpression') return undefined;
  const part = node.properties.findLast((one) => one.type === 'Property' && !one.computed && keyName(one.key) === key);
  return part?.type === 'Property' && part.kind === 'init' ? { node: part.value, scope } : undefined;
}
