/**
 * Lets each seed borrow from the others: the entries and calls that tests hand to the same function, and the methods
 * that they call on what it returns. A part that served in the same place is likely to have the right type.
 */

import { once } from '../../../core/once.ts';
import { type Call, type Choice, type Code, code, printTerm, type Term } from '../../terms.ts';
import { notation } from '../notation.ts';
import { ANYTHING, NOTHING } from './shapes.ts';

const LARGEST_POOL = 80;
/** Of those that could be added for one variable. */
const MOST_STATEMENTS = 8;
/** In characters. */
const LONGEST_PART = 160;

/** A call of the project's code. */
export interface Invocation extends Code {
  callee: string;
  /** For a method: its parts are the receiver, a dot, the name and the rest. Those with one `signature` may swap. */
  method?: { signature: string };
}

export class Crossing {
  readonly #pools = new Map<string, Term[]>();
  readonly #known = new Set<string>();
  /** Of the seed at hand: for each variable, the call that made it. */
  #variables = new Map<string, string | undefined>();

  /** `tail` is a call of a method, from its dot. */
  offer(maker: string, tail: Term): void {
    this.#add(`after ${maker}`, tail);
    if (printTerm(tail, notation).endsWith('()')) this.#add(`observing ${maker}`, tail);
  }

  /** What it returns gains more to borrow with each later seed. */
  cross(seed: Call): Call {
    this.#variables = new Map();
    const setup = seed.setup.map((statement) => {
      const [start, value] = statement.kind === 'code' ? statement.parts : [];
      const name = typeof start === 'string' ? /^const (\S+) = $/.exec(start)?.[1] : undefined;
      if (name) this.#variables.set(name, this.#makerOf(value!));
      return name ? code(start!, this.#observed(value as Term, '')) : this.#term(statement, '');
    });
    const expression = this.#observed(seed.expression, '');
    const spare = [...this.#variables].flatMap(([name, maker]) =>
      this.#add(`after ${maker}`)
        .slice(0, MOST_STATEMENTS)
        .map((tail) => code(name, tail)),
    );
    return { ...seed, setup, spare, expression };
  }

  /** With room for one more method at its end. */
  #observed(term: Term, place: string): Term {
    const maker = this.#makerOf(term);
    const crossed = this.#term(term, place);
    if (maker === undefined) return crossed;
    return code(crossed, this.#slot(`after ${maker}`, NOTHING, [NOTHING, ...this.#add(`observing ${maker}`)]));
  }

  #term(term: Term, place: string): Term {
    if (term.kind === 'choice') {
      if (!term.remote) return { ...term, chosen: this.#term(term.chosen, place) };
      const role = `any of ${place.replace(/^any of /, '')}`;
      this.#add(role, ...ANYTHING);
      return this.#slot(role, this.#term(term.chosen, role), []);
    }
    if (term.kind === 'list') {
      const items = term.items.map((item) => this.#inner(item, place));
      // A declared type knows better.
      if (term.spare.length > 0 && !place.startsWith('any of ')) return { ...term, items };
      const role = `${term.open} in ${place}`;
      return { ...term, items, spare: place ? this.#add(role, ...term.spare, ...items) : [] };
    }
    if (term.kind !== 'code') return term;
    if ('callee' in term) return this.#invocation(term as Invocation);
    return code(...term.parts.map((part) => (typeof part === 'string' ? part : this.#inner(part, place))));
  }

  #inner(term: Term, place: string): Term {
    if (!('callee' in term) || !place) return this.#term(term, place);
    return this.#slot(`call in ${place}`, this.#observed(term, place), []);
  }

  #invocation({ callee, method, parts }: Invocation): Term {
    const [start, ...rest] = parts as [Term, ...(Term | string)[]];
    const inArguments = (part: Term | string): Term | string =>
      typeof part === 'string' ? part : this.#inner(part, callee);
    const maker = this.#makerOf(start);
    const receiver = this.#term(start, '');
    if (!method) return code(receiver, ...rest.map(inArguments));
    const name = code(callee);
    const among = method.signature ? this.#add(`like ${method.signature}`, name) : [];
    const tail = code(rest[0]!, { kind: 'choice', chosen: name, among }, ...rest.slice(2).map(inArguments));
    return code(receiver, maker === undefined ? tail : this.#slot(`after ${maker}`, tail, [NOTHING]));
  }

  #makerOf(term: Term | string): string | undefined {
    if (typeof term === 'string') return this.#variables.get(term);
    if ('callee' in term) return (term as Invocation).callee;
    const parts = term.kind === 'code' ? term.parts.filter((part) => part !== '') : [];
    return parts.length === 1 ? this.#makerOf(parts[0]!) : undefined;
  }

  #slot(role: string, chosen: Term, among: Term[]): Choice {
    return { kind: 'choice', chosen, among, remote: this.#add(role, chosen) };
  }

  /** Returns the pool. What names a variable of its own seed stays out. */
  #add(role: string, ...terms: Term[]): Term[] {
    const pool = once(this.#pools, role, () => []);
    for (const term of pool.length < LARGEST_POOL ? terms : []) {
      const text = printTerm(term, notation);
      // Parts that differ only in their values count as one.
      const key = `${role} ${text.replace(/'(?:[^'\\]|\\.)+'/g, "'a'").replace(/\d+/g, '1')}`;
      const isBound = text.match(/[\w$]+/g)?.some((word) => this.#variables.has(word));
      if (!text || text.length > LONGEST_PART || isBound || this.#known.has(key)) continue;
      this.#known.add(key);
      pool.push(term);
    }
    return pool;
  }
}
