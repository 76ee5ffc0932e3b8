/** The names that a test file takes from other modules, and the statements that add to them. */

import { once } from '../../core/once.ts';
import type { Import } from '../../core/witness.ts';
import { importsBy, importsIn } from '../../languages/javascript/syntax/loads.ts';
import type { Node } from '../../languages/javascript/syntax/parser.ts';
import { firstFree } from '../pins.ts';
import { quoted, type Quote } from './snippets.ts';

/** What a top-level statement imports or requires. */
export function importsOf(statement: Node): Import[] {
  if (statement.type === 'ImportDeclaration') return importsIn(statement);
  if (statement.type !== 'VariableDeclaration') return [];
  return statement.declarations
    .flatMap(({ id, init }) => (init && importsBy(id, init)) ?? [])
    .filter(({ isRequired }) => isRequired);
}

export class Bindings {
  readonly #known: Import[];
  readonly #taken: Set<string>;
  #added: Import[] = [];

  /** `taken` are the names that mean something else in the file, globals included. */
  constructor(known: Import[], taken: Iterable<string>) {
    this.#known = known;
    this.#taken = new Set([...taken, ...known.map(({ local }) => local)]);
  }

  /** The name under which the file has this import, adding it if need be. `avoided` are a test's own other names. */
  bind(wanted: Import, avoided: ReadonlySet<string> = new Set()): string {
    const isSame = ({ from, name, local, isRequired = false }: Import): boolean =>
      from === wanted.from &&
      name === wanted.name &&
      isRequired === (wanted.isRequired ?? false) &&
      !avoided.has(local);
    const known = [...this.#known, ...this.#added].find(isSame);
    if (known) return known.local;
    const isTaken = (name: string): boolean => this.#taken.has(name) || avoided.has(name);
    const local = firstFree(wanted.local, (number) => `${wanted.local}${number}`, isTaken);
    this.#taken.add(local);
    this.#added.push({ ...wanted, local });
    return local;
  }

  /** Gives up the named imports that were added from this module, for a statement that the file has already. */
  takeNamed(from: string, quote: Quote): string[] {
    const isNamed = (one: Import): boolean =>
      one.from === from && !one.isRequired && one.name !== '*' && one.name !== 'default';
    const taken = this.#added.filter(isNamed);
    this.#added = this.#added.filter((one) => !isNamed(one));
    return specifiersFor(taken, quote);
  }

  /** With no semicolons. Packages come first. */
  statements(quote: Quote): string[] {
    const groups = new Map<string, Import[]>();
    for (const one of this.#added) {
      const isWhole = one.name === '*' || (one.name === 'default' && !one.isRequired);
      once(groups, JSON.stringify([one.from, !one.isRequired, isWhole && one.local]), () => []).push(one);
    }
    const rank = ([first]: Import[]): number =>
      (first!.isRequired ? 3 : 0) + (first!.from.startsWith('node:') ? 0 : first!.from.startsWith('.') ? 2 : 1);
    return [...groups.values()].toSorted((a, b) => rank(a) - rank(b)).map((group) => statementFor(group, quote));
  }
}

function specifiersFor(group: Import[], quote: Quote): string[] {
  return group
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
    .map((one) => {
      const key = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(one.name) ? one.name : quoted(one.name, quote);
      return one.name === one.local ? key : `${key}${one.isRequired ? ':' : ' as'} ${one.local}`;
    });
}

function statementFor(group: Import[], quote: Quote): string {
  const { from, name, local, isRequired } = group[0]!;
  const source = quoted(from, quote);
  const list = `{ ${specifiersFor(group, quote).join(', ')} }`;
  if (isRequired) return `const ${name === '*' ? local : list} = require(${source})`;
  return `import ${name === '*' ? `* as ${local}` : name === 'default' ? local : list} from ${source}`;
}
