/** Collects what a unit's façade shows: its own declarations, its bases, and the types that they refer to. */

import { type Declaration, type Definition, isError, isPython, keyOf, type Ref } from './declaration.ts';
import type { Modules } from './modules.ts';
import { linesOf } from './print.ts';
import { withTwin } from './stubs.ts';

/** Steps from the unit, and characters for all but the unit. */
const LIMITS = { depth: 3, size: 24_000 };

export interface Part {
  declarations: Declaration[];
  /** A `base` lends the unit its members. */
  role: 'unit' | 'base' | 'type';
}

export async function gather(
  modules: Modules,
  unit: Declaration[],
  known: Definition[],
): Promise<{ parts: Part[]; keys: Set<string>; omitted: string[] }> {
  const keys = new Set(known.map(keyOf));
  const queue: (Part & { depth: number })[] = [{ declarations: unit, role: 'unit', depth: 0 }];
  const parts: Part[] = [];
  const omitted: string[] = [];
  let room = LIMITS.size;
  while (queue.length > 0) {
    queue.sort((a, b) => a.depth - b.depth);
    const { declarations: whole, role, depth } = queue.shift()!;
    const declarations = role === 'unit' ? whole : [whole, undocumented(whole)].find((form) => sizeOf(form) <= room);
    if (!declarations) {
      omitted.push(whole[0]!.name);
      continue;
    }
    if (role !== 'unit') room -= sizeOf(declarations);
    parts.push({ declarations, role });
    for (const { found, isBase } of await referredBy(modules, declarations, depth < LIMITS.depth)) {
      const key = keyOf({ ...found, file: found.file.replace(/\.pyi$/, '.py') });
      if (keys.has(key)) continue;
      keys.add(key);
      queue.push({
        declarations: await expanded(modules, await withTwin(modules, found)),
        role: isBase && role !== 'type' ? 'base' : 'type',
        depth: isBase ? depth : depth + 1,
      });
    }
  }
  return { parts, keys, omitted };
}

/** Puts in the function that a name stands for or wraps, and the class that it is an instance of. */
export async function expanded(
  modules: Modules,
  all: Declaration[],
  isMember = false,
  depth = 0,
): Promise<Declaration[]> {
  const result: Declaration[] = [];
  // As in `let parse; parse = function …`.
  const isPlaceholder = ({ name, after, kind, same }: Declaration): boolean =>
    kind === 'value' && after === '' && !same && all.some((other) => other.name === name && other.kind === 'function');
  for (const one of all.filter((declaration) => !isPlaceholder(declaration))) {
    const find = async (ref?: Ref): Promise<Declaration[]> =>
      (ref && depth < 4 && (await modules.find(one.file, ref))?.declarations) || [];
    const functions = (await find(one.same)).filter(({ kind, same }) => kind === 'function' || same);
    const inner = (await expanded(modules, functions, isMember, depth + 1)).filter(({ kind }) => kind === 'function');
    const made = one.after.startsWith(':') ? undefined : (await find(one.maker)).find(({ kind }) => kind === 'class');
    if (inner.length > 0) {
      const style = (before: string): string =>
        isMember && !isPython(one.file) ? one.before + before.replace(/function |static /, '') : before;
      const own = (other: Declaration, at: number): Partial<Declaration> => ({
        name: one.name,
        before: style(other.before),
        doc: (at === 0 && one.doc) || other.doc,
        isWrapped: one.isWrapped ?? other.isWrapped,
      });
      result.push(...inner.map((other, at) => ({ ...other, ...own(other, at) })));
    } else if (made && !isMember) result.push({ ...one, after: `: ${made.name}`, bases: [one.maker!] });
    else result.push({ ...one, members: one.members && (await expanded(modules, one.members, true, depth)) });
  }
  return result;
}

export function undocumented(declarations: Declaration[]): Declaration[] {
  return declarations.map((one) => ({ ...one, doc: undefined, members: one.members && undocumented(one.members) }));
}

async function referredBy(
  modules: Modules,
  declarations: Declaration[],
  followsTypes: boolean,
): Promise<{ found: Definition; isBase: boolean }[]> {
  const result: { found: Definition; isBase: boolean }[] = [];
  // A type in a namespace names its siblings bare.
  const scope = declarations[0]!.name.split('.');
  const take = async (file: string, ref: Ref, isBase: boolean, holds: (one: Declaration) => boolean): Promise<void> => {
    const prefixes = ref.from === undefined ? [scope, scope.slice(0, -1), []] : [[]];
    // `Mode.Fast` stands for its enum.
    const paths = [ref.path.slice(0, -1), ref.path].filter(({ length }) => length > 0);
    for (const path of prefixes.flatMap((prefix) => paths.map((rest) => [...prefix, ...rest]))) {
      const found = await modules.find(file, { ...ref, path });
      const isWhole = found?.declarations?.[0]!.name === found?.name;
      if (found?.declarations?.some(holds) && isWhole) return void result.push({ found, isBase });
    }
  };
  for (const { file, bases = [] } of declarations) for (const ref of bases) await take(file, ref, true, () => true);
  for (const { file, refs, doc, before, after } of followsTypes ? everyPart(declarations) : []) {
    for (const ref of refs) {
      const isQueried = (before + after).includes(`typeof ${ref.path.join('.')}`);
      const isType = ({ kind, joint }: Declaration): boolean =>
        /^(?:type|class)$/.test(kind) || joint === '.prototype.';
      await take(file, ref, false, (one) => isQueried || isType(one));
    }
    // The errors that a doc comment names. Those that only the code names would tell of the code.
    for (const word of new Set(doc?.text.match(/\b[A-Z][a-z]+[A-Z]\w*/g))) {
      await take(doc!.file, { path: [word] }, false, (one) => one.kind === 'class' && isError(one.name + one.after));
    }
  }
  return result;
}

function sizeOf(declarations: Declaration[]): number {
  return declarations.flatMap(linesOf).join('\n').length;
}

function everyPart(declarations: Declaration[]): Declaration[] {
  return declarations.flatMap((one) => [one, ...everyPart(one.members ?? [])]);
}
