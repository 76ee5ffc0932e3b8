/** Follows imports, re-exports and base classes to the definitions that a value stands for. */

import { once } from '../../core/once.ts';
import type { LineRange } from '../../core/source.ts';
import type { Shape, Slot, Thing, Value } from './shape.ts';

export interface Modules {
  /** `undefined` for a file that cannot be read. */
  shapeOf(file: string): Promise<Shape | undefined>;
  resolve(specifier: string, from: string): Promise<string[]>;
  isInScope(file: string, lines: LineRange): boolean;
}

interface Origin {
  file: string;
  /** A line in scope has handed it on. */
  isTouched: boolean;
}

export interface Found extends Origin {
  thing: Thing;
  isInstance?: boolean;
  /** Set when the thing is a module's exports. */
  shape?: Shape;
}

export interface Member extends Origin {
  slot: Slot;
  owner: Thing;
  isInherited?: boolean;
}

/** The values that are being worked out. One that needs itself stands for nothing more. */
type Trail = readonly object[];

/** The things that have been spread into one value, untouched and touched. Many ways may lead to each. */
type Spread = [Set<Thing>, Set<Thing>];

type ByName = Map<string, Member[]>;

export class Linker {
  readonly #modules: Modules;
  readonly #shapes = new Map<string, Promise<Shape | undefined>>();
  readonly #targets = new Map<Value, Promise<string[]>>();
  /** For origins that are not touched, and for those that are. */
  readonly #indexes = [new WeakMap<object, ByName>(), new WeakMap<object, ByName>()];
  #cuts = 0;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  async moduleAt(file: string, trail: Trail = []): Promise<Found[]> {
    const shape = await this.#shapeOf(file);
    if (!shape) return [];
    const whole = await this.evaluate(shape.whole, { file, isTouched: false }, trail);
    return [{ file, isTouched: false, thing: shape.exports, shape }, ...whole];
  }

  async evaluate(value: Value | undefined, { file, isTouched }: Origin, before: Trail = []): Promise<Found[]> {
    if (!value) return [];
    if (before.includes(value)) {
      this.#cuts++;
      return [];
    }
    const trail = [...before, value];
    const inner = (of: Value): Promise<Found[]> => this.evaluate(of, { file, isTouched }, trail);
    switch (value.kind) {
      case 'function':
      case 'class':
      case 'object':
        return [{ file, isTouched, thing: value }];
      case 'local':
        return this.#local({ file, isTouched }, value.name, trail);
      case 'module': {
        const files = await once(this.#targets, value, () => this.#modules.resolve(value.specifier, file));
        const found = await flatMap(files, (other) => this.moduleAt(other, trail));
        return found.map((one) => ({ ...one, isTouched: one.isTouched || isTouched }));
      }
      case 'member':
        return this.#member(await inner(value.of), value.name, trail);
      case 'instance':
        return (await inner(value.of))
          .filter(({ thing, isInstance }) => !isInstance && (thing.instanceSlots ?? thing.bases))
          .map((found) => ({ ...found, isInstance: true }));
      case 'wrapped':
        return (await inner(value.of)).filter(({ thing }) => thing.kind === 'function');
      case 'each':
        return flatMap(value.of, inner);
      case 'first':
        return (await Promise.all(value.of.map(inner))).find((found) => found.length > 0) ?? [];
    }
  }

  valueOf({ slot, ...origin }: Pick<Member, 'slot' | keyof Origin>, trail: Trail = []): Promise<Found[]> {
    return this.evaluate(slot.value, this.#past(origin, slot.lines), trail);
  }

  /** `parts` make up one value. Each name comes from the nearest class that has it. */
  async membersOf(
    parts: Found[],
    side: 'slots' | 'instanceSlots',
    trail: Trail = [],
    spread?: Spread,
  ): Promise<Member[]> {
    let members: Member[] = [];
    for (const [depth, layer] of (await this.#lineage(parts, trail)).entries()) {
      const own = layer.flatMap(({ file, isTouched, thing }) =>
        (thing[side] ?? [])
          .filter((slot) => spread !== undefined || !slot.isBorrowed)
          .map((slot) => ({ file, isTouched, slot, owner: thing })),
      );
      const seen = spread ?? [new Set(parts.map(({ thing }) => thing)), new Set()];
      const taken = side === 'slots' ? await flatMap(layer, (found) => this.#spreadInto(found, trail, seen)) : [];
      for (const more of [own, taken]) {
        const names = new Set(members.map(({ slot }) => slot.name));
        const added = more.filter(({ slot }) => !names.has(slot.name));
        members = members.concat(depth > 0 ? added.map((one) => ({ ...one, isInherited: true })) : added);
      }
    }
    return members;
  }

  /** A value, then its bases. One that is reached twice comes at its last place, as in Python's own order. */
  async #lineage(parts: Found[], trail: Trail): Promise<Found[][]> {
    const bases = await flatMap(parts, (found) =>
      flatMap(found.thing.bases ?? [], async (base) => {
        const above = await this.evaluate(base, found, trail);
        return above.length === 0 ? [] : this.#lineage(above, [...trail, base]);
      }),
    );
    const isLast = ([first]: Found[], at: number): boolean =>
      bases.findLastIndex(([other]) => other!.thing === first!.thing) === at;
    return [parts, ...bases.filter(isLast)];
  }

  #spreadInto(found: Found, trail: Trail, spread: Spread): Promise<Member[]> {
    return flatMap(found.thing.spreads ?? [], async ({ value, lines }) => {
      if (!value) return [];
      const sources = await this.evaluate(value, this.#past(found, lines), trail);
      return this.#starred(sources, [...trail, value], spread);
    });
  }

  /** What `export *` and `import *` take. */
  async #starred(sources: Found[], trail: Trail, spread: Spread = [new Set(), new Set()]): Promise<Member[]> {
    const fresh = sources.filter(({ thing, isTouched }) => !spread[isTouched ? 1 : 0].has(thing));
    for (const { thing, isTouched } of fresh) spread[isTouched ? 1 : 0].add(thing);
    return (await this.membersOf(fresh, 'slots', trail, spread)).filter(({ slot }) => slot.name !== 'default');
  }

  async #local(origin: Origin, name: string, trail: Trail): Promise<Found[]> {
    const { locals, wildcards = [] } = (await this.#shapeOf(origin.file))!;
    const own = locals.filter((slot) => slot.name === name);
    if (own.length > 0) return flatMap(own, (slot) => this.valueOf({ ...origin, slot }, trail));
    const starred = await this.#byName(wildcards, origin, async () => {
      const members = new Map<string, Member[]>();
      // A later import hides an earlier one.
      for (const wildcard of wildcards) {
        const sources = await this.evaluate(wildcard, origin, trail);
        for (const entry of grouped(await this.#starred(sources, [...trail, wildcard]))) members.set(...entry);
      }
      return members;
    });
    return flatMap(starred.get(name) ?? [], (member) => this.valueOf(member, trail));
  }

  async #member(owners: Found[], name: string, trail: Trail): Promise<Found[]> {
    const [first] = owners;
    if (first?.shape?.wildcards) return this.#local(first, name, trail);
    const list = async (): Promise<ByName> =>
      new Map([
        ...grouped(await this.membersOf(owners, 'instanceSlots', trail)),
        ...grouped(await this.membersOf(owners, 'slots', trail)),
      ]);
    const members = await (first?.shape && owners.length === 1 ? this.#byName(first.shape, first, list) : list());
    const named = members.get(name);
    if (named) return flatMap(named, (member) => this.valueOf(member, trail));
    return name === 'default' ? owners.filter(({ shape }) => !shape) : [];
  }

  /** A barrel is asked for many names. What was cut short by a cycle holds only for its own trail, and is not kept. */
  async #byName(key: object, { isTouched }: Origin, list: () => Promise<ByName>): Promise<ByName> {
    const known = this.#indexes[Number(isTouched)]!;
    const cuts = this.#cuts;
    const members = known.get(key) ?? (await list());
    if (this.#cuts === cuts) known.set(key, members);
    return members;
  }

  #past({ file, isTouched }: Origin, lines: LineRange | undefined): Origin {
    return { file, isTouched: isTouched || (lines !== undefined && this.#modules.isInScope(file, lines)) };
  }

  #shapeOf(file: string): Promise<Shape | undefined> {
    return once(this.#shapes, file, () => this.#modules.shapeOf(file));
  }
}

export function grouped(members: Member[]): ByName {
  const byName: ByName = new Map();
  for (const member of members) once(byName, member.slot.name, () => []).push(member);
  return byName;
}

async function flatMap<T, Result>(items: T[], work: (item: T) => Promise<Result[]>): Promise<Result[]> {
  const results: Result[][] = [];
  for (const item of items) results.push(await work(item));
  return results.flat();
}
