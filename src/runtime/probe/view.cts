/** Looks at a result as its caller could: through public fields, getters and iteration. */

import { types } from 'node:util';
import { accessText, keyText, primitiveText } from './literals.cts';
import { type Order, SPREAD, type View } from './protocol.cts';

const MOST_OBJECTS = 120;
/** As so many objects, since it may have many getters. */
const INSTANCE_COUNTS = 15;
const MOST_ITEMS = 200;
const DEEPEST = 7;
const UNSEEN: View = { kind: 'unseen', text: '…', isLiteral: false };
const PRIVATE = /^[_~$]|^(?:constructor|stack)$/;

type Bag = Record<string | symbol, unknown>;

export interface Sight extends Pick<Order, 'runsGetters' | 'hidden'> {
  /** That of the tests. Strict equality tells its arrays and objects from another's. */
  realm: Pick<typeof globalThis, 'Object' | 'Array'>;
}

export function viewOf(result: unknown, { realm, runsGetters, hidden }: Sight): View {
  const above: unknown[] = [];
  let left = MOST_OBJECTS;

  function look(value: unknown): View {
    const kind = value === null ? 'null' : typeof value;
    if (kind === 'function') return { kind, text: '[Function]', isLiteral: false };
    if (kind === 'symbol') return { kind, text: String(value), isLiteral: false };
    if (kind !== 'object') return { kind, text: primitiveText(value as string), isLiteral: true };
    if (above.includes(value) || above.length > DEEPEST || left-- <= 0) return UNSEEN;
    above.push(value);
    const view = Array.isArray(value) ? lookAtArray(value) : lookAtObject(value as Bag);
    above.pop();
    return view;
  }

  function lookAtArray(array: unknown[]): View {
    const items = Array.from({ length: Math.min(array.length, MOST_ITEMS) }, (_, at) => look(array[at]));
    const parts: Record<string, View> = { '.length': look(array.length) };
    for (const [at, item] of items.entries()) parts[`[${at}]`] = item;
    const isBare =
      array.length <= MOST_ITEMS &&
      Object.getPrototypeOf(array) === realm.Array.prototype &&
      Reflect.ownKeys(array).length === array.length + 1 &&
      items.every((_, at) => at in array);
    const text = `[${items.map((item) => item.text).join(', ')}]`;
    return { kind: 'array', text, isLiteral: isBare && items.every((item) => item.isLiteral), parts };
  }

  function lookAtObject(object: Bag): View {
    const prototype = Object.getPrototypeOf(object) as Bag | null;
    const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
    if (!isPlain) left -= INSTANCE_COUNTS;
    const items = isPlain ? undefined : itemsOf(object);
    if (items) return standIn(object, SPREAD, lookAtArray(realm.Array.from(items)));
    if (types.isDate(object)) return standIn(object, '.toJSON()', look(Date.prototype.toJSON.call(object)));
    if (types.isRegExp(object)) return standIn(object, '.toString()', look(RegExp.prototype.toString.call(object)));

    const own = ArrayBuffer.isView(object) ? [] : isPlain ? Object.keys(object) : Object.getOwnPropertyNames(object);
    const isData = isPlain && own.every((key) => 'value' in Object.getOwnPropertyDescriptor(object, key)!);
    const inherited = types.isNativeError(object) || 'stack' in object ? ['name', 'message'] : [];
    const keys = [...new Set([...own, ...inherited, ...(isPlain ? [] : gettersOf(prototype))])];
    const entries = keys
      .slice(0, MOST_ITEMS)
      .filter((key) => isData || !(PRIVATE.test(key) || (!isPlain && hidden.includes(key))))
      .map((key): [string, View] => [key, lookAtField(object, key)]);
    const isLiteral =
      isData &&
      prototype === realm.Object.prototype &&
      Reflect.ownKeys(object).length === entries.length &&
      entries.every(([, view]) => view.isLiteral);
    const shown = entries.filter(
      ([key, { kind }]) => isLiteral || (!PRIVATE.test(key) && (isPlain || kind !== 'function')),
    );
    const inner = shown.map(([key, { text }]) => `${keyText(key)}: ${text}`).join(', ');
    return {
      kind: isPlain ? 'plain' : 'object',
      text: `${isPlain ? '' : `${classOf(object)} `}${inner ? `{ ${inner} }` : '{}'}`,
      isLiteral,
      parts: Object.fromEntries(shown.map(([key, view]) => [accessText(key), view])),
    };
  }

  function lookAtField(object: Bag, key: string): View {
    if (!runsGetters && !('value' in (descriptorOf(object, key) ?? {}))) return UNSEEN;
    let value: unknown;
    try {
      value = object[key];
    } catch {
      return UNSEEN;
    }
    return look(value);
  }

  /** Nothing for what does not end soon. */
  function itemsOf(object: Bag): unknown[] | undefined {
    const isBuiltIn = types.isMap(object) || types.isSet(object) || types.isTypedArray(object);
    if (!(isBuiltIn || (runsGetters && typeof object[Symbol.iterator] === 'function'))) return undefined;
    const items: unknown[] = [];
    for (const item of object as unknown as Iterable<unknown>) if (items.push(item) > MOST_ITEMS) return undefined;
    return items;
  }

  return look(result);
}

export function classOf(object: object): string {
  const name = (object as { constructor?: { name?: unknown } }).constructor?.name;
  return typeof name === 'string' && name ? name : 'Object';
}

function standIn(object: object, step: string, view: View): View {
  return { kind: 'object', text: `${classOf(object)}(${view.text})`, isLiteral: false, parts: { [step]: view } };
}

function descriptorOf(object: object | null, key: string): PropertyDescriptor | undefined {
  if (!object) return undefined;
  return Object.getOwnPropertyDescriptor(object, key) ?? descriptorOf(Object.getPrototypeOf(object) as object, key);
}

const knownGetters = new WeakMap<object, string[]>();

function gettersOf(prototype: object | null): string[] {
  if (!prototype || Object.getPrototypeOf(prototype) === null) return [];
  let getters = knownGetters.get(prototype);
  if (!getters) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([key, { get }]) =>
      get ? key : [],
    );
    knownGetters.set(prototype, (getters = [...own, ...gettersOf(Object.getPrototypeOf(prototype) as object)]));
  }
  return getters;
}
