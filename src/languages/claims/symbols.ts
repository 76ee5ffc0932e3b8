/** Walks from a package's entry points to every function that its users can call, and lists each once. */

import { once } from '../../core/once.ts';
import { type Found, grouped, type Linker, type Member } from './linker.ts';
import type { Body, Thing } from './shape.ts';

export interface PublicSymbol {
  file: string;
  body: Body;
  name: string;
  aliases: string[];
  /** The words that mention it: anywhere, and only as a member. `owners` are the classes of what syntax calls. */
  words: { free: string[]; members: string[]; owners: string[] };
  /** Its users may import it, or its class, under any name. */
  isDefault: boolean;
  /** A line in scope exports it. */
  isTouched: boolean;
}

/** One way in which a value can be reached. */
interface Route {
  parts: Found[];
  path: string[];
  /** The path that its definition spells, where that is known. */
  defined?: string[];
  isMethod?: boolean;
  isDefault?: boolean;
  /** Through a subclass or an instance. */
  isIndirect?: boolean;
}

interface Arrival extends Omit<Route, 'parts'> {
  found: Found;
  suffix: string;
}

const CONSTRUCTOR = /^(?:constructor|__init__|__new__)$/;
/** Syntax calls these, so that no test has a reason to spell them. */
const IMPLICIT = /^(?:constructor|__\w+__|\[.*\])$/;

export function keyOf(file: string, { at }: Body): string {
  return `${at} ${file}`;
}

export async function publicSymbols(linker: Linker, entries: string[]): Promise<PublicSymbol[]> {
  const routes: Route[] = [];
  for (const file of entries) routes.push({ parts: await linker.moduleAt(file), path: [], isDefault: true });
  const arrivals = new Map<string, Arrival[]>();
  const seen = new Map<Thing, Set<string>>();
  // Breadth first, so that the shortest path to a value is the one that goes on.
  for (const route of routes) {
    const { parts, path, isIndirect } = route;
    for (const found of parts) {
      const { file, thing } = found;
      if (thing.body && !found.isInstance)
        once(arrivals, keyOf(file, thing.body), () => []).push(arrivalOf(route, found));
    }
    const isNew = ({ thing, isTouched, isInstance }: Found): boolean => {
      const [known, manner] = [
        once(seen, thing, () => new Set()),
        [path.at(-1), isTouched, isInstance, isIndirect].join(),
      ];
      return !known.has(manner) && Boolean(known.add(manner));
    };
    if (parts.filter(isNew).length > 0) routes.push(...(await onwardFrom(linker, route)));
  }
  return [...arrivals.values()].map(symbolOf);
}

/** The keys of the functions that run when the default export of these modules is called. */
export async function defaultsOf(linker: Linker, specifier: string, file: string): Promise<string[]> {
  const value = { kind: 'member', of: { kind: 'module', specifier }, name: 'default' } as const;
  const parts = await linker.evaluate(value, { file, isTouched: false });
  for (const member of await linker.membersOf(parts, 'instanceSlots')) {
    if (IMPLICIT.test(member.slot.name)) parts.push(...(await linker.valueOf(member)));
  }
  return parts.flatMap((found) => (found.thing.body ? [keyOf(found.file, found.thing.body)] : []));
}

async function onwardFrom(linker: Linker, route: Route): Promise<Route[]> {
  const { parts, path } = route;
  const instances = parts.filter(({ isInstance }) => isInstance);
  const plain = parts.filter(({ isInstance }) => !isInstance);
  const ofInstances = await linker.membersOf(instances, 'instanceSlots');
  const sides: [Member[], { isMethod?: boolean; isIndirect?: boolean }][] = [
    [await linker.membersOf(plain, 'slots'), {}],
    [await linker.membersOf(plain, 'instanceSlots'), { isMethod: true }],
    [ofInstances.filter(({ slot }) => !CONSTRUCTOR.test(slot.name)), { isMethod: true, isIndirect: true }],
  ];
  const onward: Route[] = [];
  for (const [members, manner] of sides) {
    for (const [name, namesakes] of grouped(members.filter(({ slot }) => !slot.isPrivate))) {
      const [{ owner, isInherited }] = namesakes as [Member];
      const held = (await Promise.all(namesakes.map((member) => linker.valueOf(member)))).flat();
      // A class is not made public by being kept in a field.
      const isNested = ({ thing }: Found): boolean => namesakes.some(({ slot }) => slot.value === thing);
      const values = manner.isMethod ? held.filter((one) => one.thing.kind === 'function' || isNested(one)) : held;
      const isMethod = manner.isMethod ?? owner.kind === 'class';
      onward.push({
        parts: values,
        // What `module.exports` is set to has no name but its own.
        path: [...(isMethod && path.length === 0 ? [nameOf(parts)] : path), name === 'default' ? nameOf(values) : name],
        defined: isMethod && owner.name !== undefined ? [owner.name, name] : undefined,
        isMethod,
        isDefault: name === 'default' || (route.isDefault === true && IMPLICIT.test(name)),
        isIndirect: [route.isIndirect, manner.isIndirect, isInherited].includes(true),
      });
    }
  }
  return onward;
}

function nameOf(parts: Found[]): string {
  return parts.find(({ thing }) => thing.name !== undefined)?.thing.name ?? 'default';
}

function arrivalOf({ parts, ...route }: Route, found: Found): Arrival {
  const { name, body } = found.thing;
  const path = route.path.length > 0 ? route.path : [nameOf([found])];
  const defined = name === undefined ? route.defined : [...(route.defined?.slice(0, -1) ?? []), name];
  return { ...route, found, path, defined, suffix: body!.role && parts.length > 1 ? ` (${body!.role})` : '' };
}

function symbolOf(all: Arrival[]): PublicSymbol {
  const direct = all.filter(({ isIndirect }) => !isIndirect);
  const own = direct.length > 0 ? direct : all;
  const { found, path, suffix } = own.find((one) => spell(one.path) === spell(one.defined ?? [])) ?? own[0]!;
  const free = new Set<string>();
  const members = new Set<string>();
  const owners = new Set<string>();
  for (const { isMethod, ...arrival } of all) {
    for (const names of [arrival.path, arrival.defined ?? arrival.path]) {
      const last = names.at(-1)!;
      if (!isMethod) free.add(last);
      else if (CONSTRUCTOR.test(last)) free.add(names.at(-2) ?? last);
      else members.add(last);
      if (isMethod && IMPLICIT.test(last)) owners.add(names.at(-2) ?? last);
    }
  }
  for (const words of [free, owners]) words.delete('default');
  const names = new Set([spell(path), ...own.flatMap((one) => [spell(one.path), spell(one.defined ?? one.path)])]);
  return {
    file: found.file,
    body: found.thing.body!,
    name: spell(path) + suffix,
    aliases: [...names].slice(1),
    words: { free: [...free], members: [...members], owners: [...owners] },
    isDefault: all.some(({ isDefault }) => isDefault),
    isTouched: own.some((one) => one.found.isTouched),
  };
}

function spell(path: string[]): string {
  return path.join('.').replaceAll('.[', '[');
}
