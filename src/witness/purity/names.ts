/** Follows a name through aliases, imports and re-exports, to all that it may stand for. */

import { once } from '../../core/once.ts';
import type { Span } from '../../core/source.ts';
import { type Binding, type Code, type Facts, type Mention, type Reader, SELF } from './facts.ts';

export interface Module {
  file: string;
  facts: Facts;
  bindings: Map<string, Binding[]>;
  exports: Map<string, Binding[]>;
}

export type Meaning =
  | { kind: 'external'; path: string[]; isStandard: boolean }
  /** `rest` are the members that are read from it. */
  | { kind: 'code'; module: Module; code: Code; bases?: Mention[]; rest: string[] }
  | { kind: 'unknown' };

const UNKNOWN: Meaning = { kind: 'unknown' };
/** A name that is an alias of its own member, as after `node = node.next`, would grow for ever. */
const LONGEST_PATH = 24;

export function moduleOf(file: string, facts: Facts): Module {
  const byName = (pairs: [string, Binding][]): Map<string, Binding[]> => {
    const found = new Map<string, Binding[]>();
    for (const [name, binding] of pairs) once(found, name, () => []).push(binding);
    return found;
  };
  return { file, facts, bindings: byName(facts.bindings), exports: byName(facts.exports ?? facts.bindings) };
}

export class Names {
  readonly #reader: Reader;
  readonly #mutatedIn: (file: string) => Span[];
  readonly #modules = new Map<string, Promise<Module | undefined>>();

  constructor(reader: Reader, mutatedIn: (file: string) => Span[]) {
    this.#reader = reader;
    this.#mutatedIn = mutatedIn;
  }

  module(file: string): Promise<Module | undefined> {
    return once(this.#modules, file, async () => {
      const facts = await this.#reader.read(file, this.#mutatedIn(file));
      return facts && moduleOf(file, facts);
    });
  }

  /** Empty only for an optional name that does not exist. */
  async meaningsOf(module: Module, mention: Mention): Promise<Meaning[]> {
    const found = await this.#follow(module, mention, new Set());
    return found.length > 0 || mention.isOptional ? found : [UNKNOWN];
  }

  isHarmless(path: string[]): boolean {
    return path.some((_, at) => this.#reader.harmless.has(path.slice(0, at + 1).join('.')));
  }

  async #follow(module: Module, { from, path, isOptional }: Mention, seen: Set<string>): Promise<Meaning[]> {
    if (path.length > LONGEST_PATH) return [UNKNOWN];
    if (seen.size === seen.add(JSON.stringify([module.file, from, path])).size) return [];
    if (from === SELF) return this.#exported(module, path, seen);
    if (from !== undefined) return this.#imported(module, from, path, seen);
    const own = module.bindings.get(path[0]!);
    const found = await this.#bound(module, own ?? [], path.slice(1), seen);
    if (!module.facts.exports) found.push(...(await this.#starred(module, path, seen)));
    if (own || found.length > 0 || (isOptional && !this.#reader.isBuiltin?.(path[0]!))) return found;
    return [{ kind: 'external', path: [this.#reader.builtins, ...path], isStandard: true }];
  }

  async #imported(importer: Module, from: string, path: string[], seen: Set<string>): Promise<Meaning[]> {
    const resolved = this.#reader.resolve(importer.file, from);
    if (!resolved) return [UNKNOWN];
    const { files, external, isStandard = false } = resolved;
    const found: Meaning[] = [];
    const members = importer.facts.exports && path[0] === 'default' ? path.slice(1) : path;
    if (external !== undefined) found.push({ kind: 'external', path: [external, ...members], isStandard });
    for (const file of files) {
      const module = await this.module(file);
      found.push(...(module ? await this.#follow(module, { from: SELF, path }, seen) : [UNKNOWN]));
    }
    const inner = path.length > 0 && resolved.holdsModules ? this.#reader.submodule?.(from, path[0]!) : undefined;
    const isModule = inner !== undefined && this.#isProjects(importer, inner);
    // With no source to be found, it may be a compiled extension.
    if (!isModule) return files.length > 0 || external !== undefined ? found : [UNKNOWN];
    // A folder with no `__init__.py` could not be told from an installed package by its own name.
    const outer = found.filter((meaning) => meaning.kind !== 'external' || meaning.isStandard);
    return [...outer, ...(await this.#imported(importer, inner, path.slice(1), seen))];
  }

  #isProjects(importer: Module, specifier: string): boolean {
    const { files = [], holdsModules = false } = this.#reader.resolve(importer.file, specifier) ?? {};
    return files.length > 0 || holdsModules;
  }

  async #exported(module: Module, path: string[], seen: Set<string>): Promise<Meaning[]> {
    const { exports, facts } = module;
    const [name, ...rest] = path;
    // A Python module has members that no line of it names.
    if (name === undefined && !facts.exports) return [UNKNOWN];
    if (name === undefined) {
      const found = await this.#bound(module, [...exports.values()].flat(), [], seen);
      for (const from of facts.stars) found.push(...(await this.#follow(module, { from, path }, seen)));
      return [...found, { kind: 'code', module, code: { mentions: [], escapes: false }, rest: [] }];
    }
    // To an ES module, the default export of a CommonJS one is all of it.
    if (name === 'default' && facts.exports && !exports.has(name)) return this.#exported(module, rest, seen);
    return [
      ...(await this.#bound(module, exports.get(name) ?? [], rest, seen)),
      ...(await this.#bound(module, exports.get('*') ?? [], path, seen)),
      ...(await this.#starred(module, path, seen)),
    ];
  }

  async #starred(module: Module, path: string[], seen: Set<string>): Promise<Meaning[]> {
    const found: Meaning[] = [];
    for (const from of module.facts.stars) found.push(...(await this.#follow(module, { from, path }, seen)));
    // What a standard module has besides its harmless names stays unresolved.
    return found.filter((meaning) => {
      const isGuess = meaning.kind === 'external' && meaning.isStandard && meaning.path[1] === path[0];
      return !isGuess || !module.facts.stars.includes(meaning.path[0]!) || this.isHarmless(meaning.path);
    });
  }

  async #bound(module: Module, bindings: Binding[], rest: string[], seen: Set<string>): Promise<Meaning[]> {
    const found: Meaning[] = [];
    for (const binding of bindings) {
      if ('code' in binding) found.push({ kind: 'code', module, ...binding, rest });
      else
        found.push(...(await this.#follow(module, { ...binding.alias, path: [...binding.alias.path, ...rest] }, seen)));
    }
    return found;
  }
}
