/** Terms that stay within a declared type however they vary, since a witness becomes a test that has to compile. */

import { keyText } from '../../../runtime/probe/literals.cts';
import { type Choice, type Code, code, type List, printTerm, type Term } from '../../terms.ts';
import { notation } from '../notation.ts';

export type Shape =
  /** `any` takes every value. Of an `opaque` type nothing is known. */
  | { kind: 'string' | 'number' | 'boolean' | 'any' | 'opaque' }
  /** A literal type, `null`, or a value that stands for a type such as `Date`. */
  | { kind: 'exactly'; text: string }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'array' | 'record'; item: Shape }
  | { kind: 'tuple'; items: Shape[] }
  | { kind: 'object'; fields: Field[] }
  | { kind: 'enum'; name: string; members: string[] };

export interface Field {
  name: string;
  shape: Shape;
  isOptional: boolean;
}

export const NOTHING = code();
export const ANYTHING: Term[] = [
  { kind: 'number', value: 1 },
  { kind: 'string', value: 'a' },
  code('undefined'),
  code('null'),
  objectOf([]),
  arrayOf([]),
  { kind: 'boolean', value: true },
];

export function arrayOf(items: Term[], spare: Term[] = []): List {
  return { kind: 'list', open: '[', close: ']', items, spare };
}

export function objectOf(items: Term[], spare: Term[] = []): List {
  return { kind: 'list', open: '{ ', close: ' }', whenEmpty: '{}', items, spare, isKeyed: true };
}

export function entryOf(key: string, value: Term): Code {
  return code(key, ': ', value);
}

/** Adds an entry, or those of an object that is spread. A later value takes the place of an earlier one. */
export function spreadInto(entries: Term[], added: Term): Term[] {
  return (added.kind === 'list' ? added.items : [added]).reduce((all, entry) => {
    const at = all.findIndex((other) => keyOf(other) !== undefined && keyOf(other) === keyOf(entry));
    return at < 0 ? [...all, entry] : all.with(at, entry);
  }, entries);
}

export function joined(terms: Term[]): Term {
  return code(...terms.flatMap((term, at) => (at === 0 ? [term] : [', ', term])));
}

/** Those that are `given` are kept, and the rest made up. Nothing where one that is needed cannot be. */
export function argumentsFor(params: Field[], given: Term[]): Term | undefined {
  const from = (at: number): Term | undefined => {
    const [param, own] = [params[at], given[at]];
    if (!param) return code(...given.slice(at).flatMap((term, more) => (at + more === 0 ? [term] : [', ', term])));
    const term = own ? fitted(own, param.shape) : exampleOf(param.shape);
    const rest = from(at + 1);
    const present = term && rest && code(at === 0 ? '' : ', ', term, rest);
    if (!param.isOptional) return present;
    return present ? choiceOf(own ? present : NOTHING, [NOTHING, present]) : NOTHING;
  };
  return from(0);
}

function exampleOf(shape: Shape): Term | undefined {
  switch (shape.kind) {
    case 'number':
      return { kind: 'number', value: 1 };
    case 'string':
      return { kind: 'string', value: 'a' };
    case 'boolean':
      return { kind: 'boolean', value: true };
    case 'exactly':
      return code(shape.text);
    case 'any':
      return { kind: 'choice', chosen: ANYTHING[0]!, among: ANYTHING, isRemote: true };
    case 'union': {
      const among = examplesOf(shape.options);
      return among[0] && choiceOf(among[0], among);
    }
    case 'array':
      return arrayOf(examplesOf([shape.item]), examplesOf([shape.item]));
    case 'record':
      return objectOf(entriesOf(['a'], shape.item), entriesOf(['a', 'b'], shape.item));
    case 'tuple':
      return shape.items.every(exampleOf) ? code('[', joined(examplesOf(shape.items)), ']') : undefined;
    case 'object':
      return withFields([], shape.fields);
    case 'enum':
      return membersOf(shape.name, shape.members, shape.members[0]!);
    case 'opaque':
      return undefined;
  }
}

/** The same text, which now varies as its type allows. */
function fitted(term: Term, shape: Shape): Term {
  const text = printTerm(term, notation);
  const isArray = term.kind === 'list' && !term.isKeyed;
  const isObject = term.kind === 'list' && term.isKeyed === true;
  switch (shape.kind) {
    case 'any':
      return loosened(term);
    case 'exactly':
      return text === shape.text ? code(text) : term;
    case 'union': {
      const own = shape.options.find((option) => suits(term, text, option));
      const chosen = own ? fitted(term, own) : term;
      return choiceOf(chosen, [chosen, ...examplesOf(shape.options.filter((option) => option !== own))]);
    }
    case 'array':
      return isArray
        ? arrayOf(
            term.items.map((item) => fitted(item, shape.item)),
            examplesOf([shape.item]),
          )
        : term;
    case 'tuple':
      return isArray
        ? code('[', joined(term.items.map((item, at) => fitted(item, shape.items[at] ?? { kind: 'opaque' }))), ']')
        : term;
    case 'record':
      return isObject
        ? objectOf(
            term.items.map((item) => withValue(item, (value) => fitted(value, shape.item))),
            entriesOf(['b'], shape.item),
          )
        : term;
    case 'object':
      return (isObject && term.items.every(keyOf) && withFields(term.items, shape.fields, true)) || term;
    case 'enum': {
      const [, owner, member] = /^([\w$.]+)\.([\w$]+)$/.exec(text) ?? [];
      return owner && shape.members.includes(member!) ? membersOf(owner, shape.members, member!) : term;
    }
    default:
      return term;
  }
}

/** Where any value will do, one of another type is tried once the likelier ones have failed. */
function loosened(term: Term): Term {
  let chosen = term;
  if (term.kind === 'list' && term.isKeyed) {
    const items = term.items.map((item) => withVaryingKey(withValue(item, loosened)));
    chosen = objectOf(items, [withVaryingKey(entryOf('extra', loosened(ANYTHING[0]!)))]);
  } else if (term.kind === 'list') chosen = arrayOf(term.items.map(loosened), [loosened(ANYTHING[0]!)]);
  return { kind: 'choice', chosen, among: [], remote: ANYTHING };
}

function withVaryingKey(entry: Term): Term {
  const key = keyOf(entry);
  if (key === undefined || !/^(?!__proto__)[\w$]+$/.test(key)) return entry;
  return code({ kind: 'string', value: key, isKey: true }, ...(entry as Code).parts.slice(1));
}

/** A field that is required cannot be dropped. `isGiven` entries may lack one, as a test of bad input does. */
function withFields(entries: Term[], fields: Field[], isGiven = false): Term | undefined {
  const fieldOf = (entry: Term): Field | undefined => fields.find(({ name }) => keyText(name) === keyOf(entry));
  const given = entries.map((entry) =>
    withValue(entry, (value) => fitted(value, fieldOf(entry)?.shape ?? { kind: 'opaque' })),
  );
  const made = (some: Field[]): Term[] => some.flatMap(({ name, shape }) => entriesOf([name], shape));
  const needed = fields.filter(({ isOptional }) => !isOptional);
  const required = isGiven ? given.filter((entry) => fieldOf(entry)?.isOptional === false) : made(needed);
  if (!isGiven && required.length < needed.length) return undefined;
  const optional = objectOf(
    given.filter((entry) => !required.includes(entry)),
    made(fields.filter(({ isOptional }) => isOptional)),
  );
  return required.length === 0 ? optional : code('{ ', joined(required), { ...optional, open: ', ', whenEmpty: ' }' });
}

function suits(term: Term, text: string, shape: Shape): boolean {
  if (shape.kind === 'exactly') return text === shape.text;
  if (term.kind !== 'list')
    return term.kind === shape.kind || (shape.kind === 'enum' && text.includes(`${shape.name}.`));
  if (!term.isKeyed) return shape.kind === 'array' || shape.kind === 'tuple';
  if (shape.kind !== 'object') return shape.kind === 'record';
  return shape.fields.every(({ name, shape: own, isOptional }) => {
    const entry = term.items.find((item) => keyOf(item) === keyText(name));
    return entry ? own.kind !== 'exactly' || printTerm(entry, notation).endsWith(`: ${own.text}`) : isOptional;
  });
}

function membersOf(owner: string, members: string[], member: string): Term {
  const among = members.map((name) => code(`${owner}.${name}`));
  return choiceOf(among[members.indexOf(member)]!, among);
}

function choiceOf(chosen: Term, among: Term[]): Choice | Term {
  return among.length > 1 ? { kind: 'choice', chosen, among } : chosen;
}

function examplesOf(shapes: Shape[]): Term[] {
  return shapes.flatMap((shape) => exampleOf(shape) ?? []);
}

function entriesOf(names: string[], shape: Shape): Term[] {
  return names.flatMap((name) => examplesOf([shape]).map((value) => entryOf(keyText(name), value)));
}

function keyOf(entry: Term): string | undefined {
  return entry.kind === 'code' && entry.parts[1] === ': ' ? (entry.parts[0] as string) : undefined;
}

function withValue(entry: Term, change: (value: Term) => Term): Term {
  const key = keyOf(entry);
  return key === undefined ? entry : entryOf(key, change((entry as Code).parts[2] as Term));
}
