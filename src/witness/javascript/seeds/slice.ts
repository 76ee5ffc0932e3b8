/** Cuts one expression out of a test, with just the declarations and statements that it needs. */

import type { Import } from '../../../core/witness.ts';
import { isFunction, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { type Call, code, type Term } from '../../terms.ts';
import type { Binding, Value } from './scope.ts';
import { type Names, type Source, Translator, UNFIT } from './translator.ts';

const MOST_STATEMENTS = 14;
const MOST_NAMES = 400;

/** A statement that may have changed the variables that it names. */
export interface Effect extends Value {
  order: number;
  changes: Set<Binding>;
}

export type Slice = Omit<Call, 'beside'>;

/** Nothing where it needs what only the test has, or runs none of the project's code. */
export function sliceOf(value: Value, trail: Effect[], source: Source): Slice | undefined {
  const census = new Census(source);
  try {
    census.translator.term(value);
  } catch (error) {
    if (error === UNFIT) return undefined;
    throw error;
  }
  const effects: Effect[] = [];
  for (let known = -1; known < effects.length;) {
    known = effects.length;
    for (const effect of trail) {
      const bears = !effects.includes(effect) && [...effect.changes].some((binding) => census.uses.has(binding));
      if (bears && effects.length < MOST_STATEMENTS && census.admits(effect)) effects.push(effect);
    }
  }
  if (![...census.uses.keys()].some(({ isOwn }) => isOwn)) return undefined;

  const changed = new Set(effects.flatMap(({ changes }) => [...changes]));
  const names = new Namer((binding) => {
    const { node, access } = binding.value!;
    const isConstant = !access && /^(?:Literal|TemplateLiteral|Identifier|UnaryExpression)$/.test(unwrapped(node).type);
    const isNeeded = census.uses.get(binding)! > 1 || changed.has(binding) || node.type === 'ClassDeclaration';
    return isConstant || !isNeeded;
  }, source);
  try {
    const expression = names.translator.term(value);
    const statements = effects.map((effect): [number, Term] => [effect.order, names.translator.term(effect)]);
    const setup = [...names.declarations, ...statements].toSorted(([a], [b]) => a - b).map(([, term]) => term);
    return { imports: names.imports, setup, expression };
  } catch (error) {
    if (error === UNFIT) return undefined;
    throw error;
  }
}

/** The first pass counts how often each name is used. */
class Census implements Names {
  uses = new Map<Binding, number>();
  readonly translator: Translator;
  readonly #open = new Set<Binding>();

  constructor(source: Source) {
    this.translator = new Translator(source, this);
  }

  refer(binding: Binding, isInFunction: boolean): Term {
    const count = this.uses.get(binding) ?? 0;
    // What a callback uses may be used many times.
    const isShared = isInFunction && binding.value && !isFunction(binding.value.node);
    if (this.uses.size > MOST_NAMES || (!binding.import && !binding.value)) throw UNFIT;
    if (count === 0 && binding.value) {
      if (this.#open.has(binding) && !isInFunction) throw UNFIT;
      this.uses.set(binding, 0.5);
      this.#open.add(binding);
      try {
        this.translator.term(binding.value);
      } catch (error) {
        this.uses.delete(binding);
        throw error;
      } finally {
        this.#open.delete(binding);
      }
    }
    this.uses.set(binding, Math.floor(this.uses.get(binding) ?? 0) + (isShared || this.#open.has(binding) ? 2 : 1));
    return code();
  }

  attempt(translate: (translator: Translator) => Term): Term | undefined {
    const before = new Map(this.uses);
    try {
      return translate(this.translator);
    } catch (error) {
      if (error !== UNFIT) throw error;
      this.uses = before;
      return undefined;
    }
  }

  admits(effect: Effect): boolean {
    return this.attempt(() => this.translator.term(effect)) !== undefined;
  }
}

/** The second writes each value in its place, or declares it under a name of its own. */
class Namer implements Names {
  readonly imports: Import[] = [];
  readonly declarations: [number, Term][] = [];
  readonly translator: Translator;
  readonly #names = new Map<Binding, string>();
  readonly #isInline: (binding: Binding) => boolean;
  readonly #source: Source;

  constructor(isInline: (binding: Binding) => boolean, source: Source) {
    this.#isInline = isInline;
    this.#source = source;
    this.translator = new Translator(source, this);
  }

  refer(binding: Binding): Term | Value {
    if (binding.import) {
      // A helper may import the same name as the test does.
      const known = this.imports.find(({ local }) => local === binding.name);
      if (!known) this.imports.push(binding.import);
      else if (known.name !== binding.import.name) throw UNFIT;
      return code(binding.name);
    }
    if (this.#isInline(binding)) return binding.value!;
    if (!this.#names.has(binding)) {
      const taken = new Set(this.#names.values());
      let name = binding.name;
      for (let suffix = 2; taken.has(name); suffix++) name = `${binding.name}${suffix}`;
      this.#names.set(binding, name);
      const value = this.translator.term(binding.value!);
      const isDeclaration = binding.value!.node.type.endsWith('Declaration') && name === binding.name;
      this.declarations.push([binding.order, isDeclaration ? value : code(`const ${name} = `, value)]);
    }
    return code(this.#names.get(binding)!);
  }

  /** A trial run comes first, so that what fails declares nothing. */
  attempt(translate: (translator: Translator) => Term): Term | undefined {
    const census = new Census(this.#source);
    return census.attempt(translate) && translate(this.translator);
  }
}
