/**
 * Code can do only what it can get hold of. If all that a call names is harmless, and so is all that runs as its
 * modules load, then nothing that runs ever holds a thing with an effect, whatever its inputs and branches.
 */

import { join } from 'node:path';
import { once } from '../../core/once.ts';
import type { Span } from '../../core/source.ts';
import type { CallText } from '../../core/witness.ts';
import { type Binding, type Code, ESCAPING, type Gate, type Mention, type Reader } from './facts.ts';
import { type Meaning, type Module, moduleOf, Names } from './names.ts';

/** That this code is pure, or else that loading the module is. */
interface Claim {
  module: Module;
  code?: Code;
}

export class Proof {
  readonly #reader: Reader;
  readonly #names: Names;
  readonly #known = new Map<Code | Module, boolean>();
  /** What each claim rests on. `undefined` when it fails by itself. */
  readonly #premises = new Map<Code | Module, Promise<Claim[] | undefined>>();

  constructor(reader: Reader, mutatedIn: (file: string) => Span[]) {
    this.#reader = reader;
    this.#names = new Names(reader, mutatedIn);
  }

  /** Takes it that these files have been loaded. All that their impure code can reach may then hold anything. */
  async assumeLoaded(files: string[]): Promise<void> {
    const modules = new Set(await Promise.all(files.map((file) => this.#names.module(file))));
    const reached = new Map<Code, Module>();
    for (const module of modules) {
      if (!module || (await this.#holds({ module }))) continue;
      const { imports, runs, gates } = module.facts;
      for (const code of [...runs, ...gates.map((gate) => gate.code)]) reached.set(code, module);
      const loads = imports.flatMap((specifier) => this.#reader.resolve(module.file, specifier)?.loads ?? []);
      for (const file of loads) modules.add(await this.#names.module(file));
    }
    for (const [{ mentions }, module] of reached) {
      for (const mention of mentions) {
        const meanings = await this.#names.meaningsOf(module, mention);
        for (const meaning of meanings) if (meaning.kind === 'code') reached.set(meaning.code, meaning.module);
      }
    }
    this.#known.clear();
    for (const code of reached.keys()) this.#known.set(code, false);
  }

  async ofCalls(root: string, calls: CallText[]): Promise<boolean[]> {
    const codes = await this.#reader.readCalls(calls);
    const modules = new Map<string, Module>();
    const answers = new Map<string, Promise<boolean>>();
    const pure: boolean[] = [];
    for (const [at, { beside, imports }] of calls.entries()) {
      const [code, setting] = [codes[at]!, JSON.stringify([beside, imports])];
      const module = once(modules, setting, () => this.#moduleOfCall(join(root, beside), imports));
      const prove = async (): Promise<boolean> => (await this.#holds({ module })) && this.#holds({ module, code });
      pure.push(await once(answers, setting + JSON.stringify(code), prove));
    }
    return pure;
  }

  #moduleOfCall(beside: string, imports: CallText['imports']): Module {
    const bindings = imports.map(({ from, name, local }): [string, Binding] => [
      local,
      { alias: { from, path: name === '*' ? [] : [name] } },
    ]);
    const inner = imports.flatMap(({ from, name }) =>
      name === '*' ? [] : (this.#reader.submodule?.(from, name) ?? []),
    );
    const loaded = [...imports.map(({ from }) => from), ...inner];
    const exports = this.#reader.submodule ? undefined : [];
    // It is not the test file, which a module might import.
    return moduleOf(`${beside}.call`, { bindings, exports, stars: [], imports: loaded, runs: [], gates: [] });
  }

  async #holds(first: Claim): Promise<boolean> {
    const claims = new Map([[first.code ?? first.module, first]]);
    for (const [key, claim] of claims) {
      const known = this.#known.get(key);
      const premises = known === undefined ? await once(this.#premises, key, () => this.#restsOn(claim)) : [];
      if (known === false || !premises) {
        this.#known.set(first.code ?? first.module, false);
        return false;
      }
      for (const premise of premises) claims.set(premise.code ?? premise.module, premise);
    }
    for (const key of claims.keys()) this.#known.set(key, true);
    return true;
  }

  async #restsOn({ module, code }: Claim): Promise<Claim[] | undefined> {
    if (!code) return this.#loading(module);
    if (code.escapes) return undefined;
    const imported = [...(code.imports ?? []), ...code.mentions.flatMap(({ from }) => from || [])];
    const premises = await this.#importing(module, imported);
    if (!premises) return undefined;
    for (const mention of code.mentions) {
      for (const meaning of await this.#names.meaningsOf(module, mention)) {
        if (meaning.kind === 'code') premises.push(meaning, { module: meaning.module });
        else if (meaning.kind === 'unknown' || !this.#names.isHarmless(meaning.path)) return undefined;
      }
    }
    return premises;
  }

  async #loading(module: Module): Promise<Claim[] | undefined> {
    const { imports, runs, gates } = module.facts;
    const premises = await this.#importing(module, imports);
    premises?.push(...runs.map((code) => ({ module, code })));
    for (const gate of gates) {
      if (!(await this.#runsNothing(module, gate.via, gate.use))) premises?.push({ module, code: gate.code });
    }
    return premises;
  }

  /** Loading an installed package is taken to do nothing. */
  async #importing(importer: Module, specifiers: string[]): Promise<Claim[] | undefined> {
    const premises: Claim[] = [];
    for (const specifier of specifiers) {
      const resolved = this.#reader.resolve(importer.file, specifier);
      if (!resolved) return undefined;
      for (const file of resolved.loads) {
        const module = await this.#names.module(file);
        if (!module) return undefined;
        premises.push({ module });
        // Python asks a module's `__getattr__` for a name that it lacks.
        const name = specifier.slice(specifier.lastIndexOf('.') + 1);
        const isLacking = file === resolved.loads.at(-1) && resolved.files.length === 0 && !module.bindings.has(name);
        for (const binding of (isLacking && module.bindings.get('__getattr__')) || []) {
          premises.push({ module, code: 'code' in binding ? binding.code : ESCAPING });
        }
      }
    }
    return premises;
  }

  async #runsNothing(module: Module, via: Mention, use: Gate['use'], seen = new Set<Code>()): Promise<boolean> {
    const isPassive = async (meaning: Meaning): Promise<boolean> => {
      if (meaning.kind === 'unknown') return false;
      if (meaning.kind === 'external') {
        if (use === 'call') return this.#reader.passive.has(meaning.path.join('.'));
        // An enumeration makes its members at once.
        return use === 'read' || (meaning.isStandard && meaning.path[0] !== 'enum');
      }
      if (meaning.rest.length > 0 || use === 'call') return false;
      if (use === 'read' || seen.size === seen.add(meaning.code).size) return true;
      const bases = meaning.bases?.map((base) => this.#runsNothing(meaning.module, base, use, seen));
      return bases !== undefined && (await Promise.all(bases)).every(Boolean);
    };
    return (await Promise.all((await this.#names.meaningsOf(module, via)).map(isPassive))).every(Boolean);
  }
}
