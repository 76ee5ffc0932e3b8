/** Writes schemas as compact types. One that has a name is written once, which also ends every cycle. */

import { once } from '../../../../core/once.ts';
import { isRecord } from '../../../../project/json.ts';
import { type Document, listOf, mappingOf, textOf } from './document.ts';
import type { Mapping } from './parse.ts';

const DEEPEST = 5;
const MOST_CHOICES = 30;
/** Of one type. Anchors in YAML can make a small text stand for a vast tree. */
const MOST_PARTS = 300;
const LONGEST_VALUE = 200;
const LONGEST_IN_PLACE = 60;

/** The keywords that narrow a value. */
export const LIMITS = [
  'minLength',
  'maxLength',
  'pattern',
  'minimum',
  'exclusiveMinimum',
  'maximum',
  'exclusiveMaximum',
  'multipleOf',
  'minItems',
  'maxItems',
  'uniqueItems',
  'minProperties',
  'maxProperties',
  'default',
  'readOnly',
  'writeOnly',
];

export class Shapes {
  /** In the order of their first mention. */
  readonly names = new Map<Mapping, string>();
  readonly #taken = new Set<string>();
  readonly #defined = new Set<string>();
  /** The names given to types that have none, by their text. */
  readonly #unnamed = new Map<string, string>();
  readonly #document: Document;
  #parts = 0;

  constructor(document: Document) {
    this.#document = document;
  }

  typeOf(schema: unknown): string {
    this.#parts = 0;
    return this.#type(schema, 0);
  }

  /** Names a long one, since a generated document may repeat it for every operation. */
  briefly(schema: unknown): string {
    const type = this.typeOf(schema);
    if (type.length <= LONGEST_IN_PLACE) return type;
    return once(this.#unnamed, type, () => this.#claim('Shape', 1));
  }

  /** Of the names that are new since the last call, and of those that they bring up, as far as there is room. */
  definitions(room: number): string[] {
    const lines: string[] = [];
    let left = room;
    const define = (name: string, write: () => string): void => {
      if (this.#defined.has(name)) return;
      this.#defined.add(name);
      lines.push(`${name} = ${left > 0 ? write() : '(left out for its size)'}`);
      left -= lines.at(-1)!.length;
    };
    for (const [type, name] of this.#unnamed) define(name, () => type);
    for (const [schema, name] of this.names) define(name, () => this.typeOf(schema));
    return lines;
  }

  #type(schema: unknown, depth: number): string {
    if (!isRecord(schema)) return schema === false ? 'never' : 'any';
    if (depth > DEEPEST || ++this.#parts > MOST_PARTS) return '…';
    const inner = (one: unknown): string => this.#type(one, depth + 1);
    const all = listOf(schema.allOf).map((one) => this.#type(one, depth + 0.5));
    const choices = [schema.oneOf, schema.anyOf].map((some) => few(listOf(some), inner)).filter(Boolean);
    const own = typeof schema.$ref === 'string' ? this.#nameOf(schema) : this.#own(schema, inner);
    const parts = [...all, own, ...choices].filter((part) => part !== '' && part !== 'any');
    const type = parts.map((part) => (parts.length > 1 && choices.includes(part) ? `(${part})` : part)).join(' & ');
    const isNullable = schema.nullable === true || schema['x-nullable'] === true;
    const example = schema.pattern === undefined ? undefined : (schema.example ?? listOf(schema.examples)[0]);
    const marks = [textOf(schema.format), ...limitsOf(schema), example !== undefined && `as in ${literal(example)}`];
    const narrowing = marks.filter(Boolean).join(', ');
    const whole = narrowing && /^[^{<]* [|&] /.test(type) ? `(${type})` : type || 'any';
    return `${whole}${narrowing && `(${narrowing})`}${isNullable ? ' | null' : ''}`;
  }

  #own(schema: Mapping, inner: (schema: unknown) => string): string {
    if ('const' in schema) return literal(schema.const);
    if (Array.isArray(schema.enum)) return few(schema.enum, literal);
    const isObject = schema.properties ?? schema.additionalProperties ?? listOf(schema.required)[0];
    const implied = isObject === undefined ? ((schema.items ?? schema.prefixItems) ? 'array' : '') : 'object';
    const types = [schema.type ?? implied].flat().map(textOf);
    const written = types.map((type) => {
      if (type === 'object') return objectOf(schema, inner);
      if (type !== 'array') return type;
      const tuple = listOf(schema.prefixItems ?? schema.items);
      return tuple.length > 0 ? `[${tuple.map(inner).join(', ')}]` : `Array<${inner(schema.items)}>`;
    });
    return written.join(' | ');
  }

  #nameOf(reference: Mapping): string {
    const schema = this.#document.resolve(reference);
    if (Object.keys(schema).length === 0) return 'any';
    if (!this.names.has(schema)) {
      const last = textOf(reference.$ref).split(/[/#]/).findLast(Boolean) ?? 'Root';
      const stem = last.replace(/\.(?:json|ya?ml)$/i, '').replaceAll(/[^\p{L}\p{N}_.-]+/gu, '_');
      this.names.set(schema, this.#claim(stem));
    }
    return this.names.get(schema)!;
  }

  #claim(stem: string, count?: number): string {
    let name = `${stem}${count ?? ''}`;
    for (let next = 2; this.#taken.has(name); next++) name = `${stem}${next}`;
    this.#taken.add(name);
    return name;
  }
}

function objectOf(schema: Mapping, inner: (schema: unknown) => string): string {
  const properties = mappingOf(schema.properties);
  const required = listOf(schema.required).map(textOf);
  const fields = [...new Set([...Object.keys(properties), ...required])].map((name) => {
    const key = /^[\w$]+$/.test(name) ? name : JSON.stringify(name);
    return `${key}${required.includes(name) ? '' : '?'}: ${inner(properties[name])}`;
  });
  const others = schema.additionalProperties;
  if (others === false) fields.push('no others');
  else if (isRecord(others)) fields.push(`[key]: ${inner(others)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : 'object';
}

export function limitsOf(schema: Mapping): string[] {
  return LIMITS.flatMap((key) => {
    const value = schema[key];
    if (key === 'default') return value === undefined ? [] : [`default ${literal(value)}`];
    if (value === true) return [key];
    if (typeof value === 'string') return [key === 'pattern' ? `pattern /${value}/` : `${key} ${value}`];
    // The bounds of a 64-bit integer have been rounded in parsing.
    return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? [`${key} ${value}`] : [];
  });
}

function few(values: unknown[], write: (value: unknown) => string): string {
  const more = values.length > MOST_CHOICES ? [`… ${values.length - MOST_CHOICES} more`] : [];
  return [...values.slice(0, MOST_CHOICES).map(write), ...more].join(' | ');
}

function literal(value: unknown): string {
  const text = JSON.stringify(value ?? null);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
