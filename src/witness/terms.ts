/** A call as a tree, so that one search can vary and shrink the inputs of any language. */

import type { CallText } from '../core/witness.ts';

export type Term = Literal | Choice | List | Code;

export type Literal =
  /** A float stays one, as `2.0`. An integer becomes a fraction only where it is not `isWhole`. */
  | { kind: 'number'; value: number; isFloat?: boolean; isWhole?: boolean }
  | { kind: 'string'; value: string; isBytes?: boolean; isKey?: boolean }
  | { kind: 'boolean'; value: boolean };

/** One of several, as a declared union, an enum or an optional argument allows. */
export interface Choice {
  kind: 'choice';
  chosen: Term;
  among: Term[];
  /**
   * Far-fetched ones, such as values of another type. They are tried late, and simplify only each other.
   * `alternativesOf` leaves them out, so with no sandbox they must be plain data.
   */
  remote?: Term[];
  /** Whether the chosen one is far-fetched. */
  isRemote?: boolean;
}

/** Items that may be dropped, repeated, swapped or added to. Commas join them. */
export interface List {
  kind: 'list';
  open: string;
  close: string;
  items: Term[];
  /** What could be added, besides more of the same. */
  spare: Term[];
  /** The entries of an object or a dictionary are neither repeated nor swapped. */
  isKeyed?: boolean;
  areStatements?: boolean;
  /** The whole text when it has no items, and its end when it has one, where those differ: `set()`, `,)`. */
  whenEmpty?: string;
  closeOne?: string;
}

/** Source text that stays as it is, around terms that may vary. */
export interface Code {
  kind: 'code';
  parts: (string | Term)[];
}

export interface Call extends Pick<CallText, 'beside' | 'imports'> {
  /** Statements. Any of them may be dropped or repeated. */
  setup: Term[];
  /** Statements that could be added. */
  spare?: Term[];
  expression: Term;
}

/** Writes a literal as source text of a language. */
export type Notation = (literal: Literal) => string;

/** The places of the children that lead from a call to one of its terms. */
export type Path = number[];

export interface Change {
  path: Path;
  to: Term;
}

export function code(...parts: (string | Term)[]): Code {
  return { kind: 'code', parts };
}

export function printTerm(term: Term, notation: Notation): string {
  switch (term.kind) {
    case 'choice':
      return printTerm(term.chosen, notation);
    case 'code':
      return term.parts.map((part) => (typeof part === 'string' ? part : printTerm(part, notation))).join('');
    case 'list': {
      const { items, open, close, whenEmpty, closeOne = close } = term;
      if (items.length === 0) return whenEmpty ?? `${open}${close}`;
      const inner = items.map((item) => printTerm(item, notation)).join(', ');
      return `${open}${inner}${items.length === 1 ? closeOne : close}`;
    }
    case 'number':
    case 'string':
    case 'boolean':
      return notation(term);
  }
}

export function printCall({ beside, imports, setup, expression }: Call, notation: Notation): CallText {
  const print = (term: Term): string => printTerm(term, notation);
  return { beside, imports, setup: setup.map(print), expression: print(expression) };
}

/** Every term of a call, outer ones first. Its statements are one list, so they change as any list does. */
export function termsOf(call: Call): { path: Path; term: Term }[] {
  const found: { path: Path; term: Term }[] = [];
  const visit = (term: Term | string, path: Path): void => {
    if (typeof term === 'string') return;
    if (term.kind !== 'code') found.push({ path, term });
    for (const [at, child] of childrenOf(term).entries()) visit(child, [...path, at]);
  };
  visit(rootOf(call), []);
  return found;
}

/** No change may lie inside another. */
export function changed(call: Call, ...changes: Change[]): Call {
  const root = changes.reduce<Term>((term, { path, to }) => replace(term, path, to), rootOf(call));
  const [setup, expression] = (root as Code).parts as [List, Term];
  return { ...call, setup: setup.items, expression };
}

/** The change, made wherever the same literal stands: a key is often given twice, once to store and once to look up. */
export function everywhere(terms: { path: Path; term: Term }[], term: Term, to: Term): Change[] {
  if (!('value' in term && 'value' in to)) return [];
  const same = terms.filter((other) => 'value' in other.term && other.term.value === term.value);
  return same.map((other) => ({ path: other.path, to: { ...other.term, value: to.value } as Term }));
}

export function areApart(a: Path, b: Path): boolean {
  return a.some((place, depth) => depth < b.length && place !== b[depth]);
}

/** The call itself, and one for each alternative in it. Together they hold all the code that a search can make of it. */
export function alternativesOf(call: Call): Call[] {
  const within = (term: Term | string): Term[] => {
    if (typeof term === 'string') return [];
    const own = term.kind === 'choice' ? term.among : [];
    const added = term.kind === 'list' ? term.spare.map((item): Term => ({ ...term, items: [item] })) : [];
    const inner = childrenOf(term).flatMap((child, at) => within(child).map((to) => replace(term, [at], to)));
    return [...[...own, ...added].flatMap((other) => [other, ...within(withoutSpare(other, term))]), ...inner];
  };
  return [call, ...within(rootOf(call)).map((to) => changed(call, { path: [], to }))];
}

function withoutSpare(other: Term, from: Term): Term {
  return from.kind === 'list' && other.kind === 'list' ? { ...other, spare: [] } : other;
}

function rootOf({ setup, spare = [], expression }: Call): Code {
  return code({ kind: 'list', open: '', close: '', items: setup, spare, areStatements: true }, expression);
}

function childrenOf(term: Term): (Term | string)[] {
  if (term.kind === 'choice') return [term.chosen];
  if (term.kind === 'list') return term.items;
  return term.kind === 'code' ? term.parts : [];
}

function replace(term: Term, [at, ...rest]: Path, to: Term): Term {
  if (at === undefined) return to;
  const child = replace(childrenOf(term)[at] as Term, rest, to);
  if (term.kind === 'choice') return { ...term, chosen: child };
  if (term.kind === 'list') return { ...term, items: term.items.with(at, child) };
  return code(...(term as Code).parts.with(at, child));
}
