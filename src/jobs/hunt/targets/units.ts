/** Walks from entry points to the units that they export, and names each as its users do. */

import { join, posix } from 'node:path';
import { entriesOf } from '../../../core/look.ts';
import { once } from '../../../core/once.ts';
import type { LineRange } from '../../../core/source.ts';
import {
  type Definition,
  isDefault,
  isError,
  isPython,
  isStub,
  keyOf,
  WHOLE,
} from '../../../hunt/facade/declaration.ts';
import { entriesOnDisk, manifestOf, nameAfter } from '../../../hunt/facade/entries.ts';
import type { Modules } from '../../../hunt/facade/modules.ts';
import { stubOf } from '../../../hunt/facade/stubs.ts';
import type { Route, Target } from '../../../hunt/target.ts';
import { textOf } from '../../../project/source.ts';
import { codeOf } from './lines.ts';

export interface Unit extends Definition {
  dir: string;
  routes: (Route & { lines?: LineRange })[];
}

/** Every definition that the entry points export, by its key. Namespaces are looked into, and objects are not. */
export async function exportsOf(modules: Modules, entries: string[]): Promise<Map<string, Unit>> {
  const units = new Map<string, Unit>();
  const walk = async (entry: string, file: string, above: string[]): Promise<void> => {
    for (const [name, lines] of await namesIn(modules, file, new Set())) {
      const found = await modules.exported(file, [name]);
      const path = [...above, name];
      if (!found || isStub(found.file)) continue;
      if (found.declarations) {
        const dir = await modules.readerOf(found.file).packageOf(found.file);
        const { routes } = once(units, keyOf(found), () => ({ ...found, dir, routes: [] }));
        routes.push({ file: entry, path, lines: file === entry ? lines : undefined });
      } else if (path.length < 3 && !isPython(file) && found.file !== file) await walk(entry, found.file, path);
    }
  };
  for (const entry of new Set(entries)) await walk(entry, entry, []);
  return units;
}

async function namesIn(modules: Modules, file: string, seen: Set<string>): Promise<Map<string, LineRange | undefined>> {
  const { exports, stars } = await modules.at(file);
  const names = new Map(exports.map(({ name, lines }) => [name, lines]));
  seen.add(file);
  for (const star of stars) {
    const other = await modules.fileOf(star, file);
    if (other === undefined || seen.has(other)) continue;
    for (const name of (await namesIn(modules, other, seen)).keys()) {
      if (!isDefault(name) && !names.has(name)) names.set(name, undefined);
    }
  }
  return names;
}

/** Whether there is code behind it to test. A constant, an enum or a class of bare fields has none. */
export async function hasBehaviour(
  modules: Modules,
  { file, name, declarations }: Definition,
  depth = 0,
): Promise<boolean> {
  for (const { kind, hasCode, same, maker, bases = [], members = [] } of declarations) {
    if (kind === 'type') continue;
    if (hasCode || (kind === 'function' && hasCode === undefined)) return true;
    // In capitals, what a call has made is a table or a setting.
    const sources = [same, /^[A-Z\d_]+$/.test(name) ? undefined : maker, ...members.map((member) => member.same)];
    for (const ref of depth < 3 ? [...sources, ...(isError(name) ? [] : bases)] : []) {
      const found = ref && (await modules.find(file, ref));
      if (found?.declarations && (await hasBehaviour(modules, found, depth + 1))) return true;
    }
  }
  return false;
}

export async function targetOf(modules: Modules, unit: Unit, specs: string[]): Promise<Target> {
  const { file, dir, declarations } = unit;
  const all = unit.routes.map(({ file: entry, path }) => ({ file: entry, path }));
  const names = await namesOf(modules, unit, specs);
  const name = names[0]!;
  const callings = [...names, ...all.flatMap((route) => spellingsOf(modules, dir, route))];
  const members = declarations.flatMap(({ members: list = [] }) => list.map((member) => member.name)).filter(isNamed);
  const isTheDefault = all.some(({ path }) => path.length === 1 && isDefault(path[0]));
  const aliases = [...callings, ...(isTheDefault ? ['default'] : []), ...members.map((member) => `${name}.${member}`)];
  return {
    file,
    name,
    aliases: [...new Set(aliases)].filter((alias) => alias !== name),
    lines: codeOf(await modules.at(file), unit),
    dir,
    interpreter: modules.interpreters.get(file),
    specs,
    local: unit.name,
    routes: all.toSorted((a, b) => awkwardness(a, file, name) - awkwardness(b, file, name)),
  };
}

/** The best first: as an entry point exports it, as its own module does, and as it is declared. */
async function namesOf(modules: Modules, { file, dir, name, routes }: Unit, specs: string[]): Promise<string[]> {
  const own = name.replace(/.*\./, '');
  const namesBy = (some: Route[]): string[] => some.map(({ path }) => path.at(-1)).filter(isNamed);
  const ownFirst = (names: string[]): string[] => (names.includes(own) ? [own, ...names] : names);
  const exported = [...ownFirst(namesBy(routes.filter((route) => route.file !== file))), ...ownFirst(namesBy(routes))];
  const stub = exported.length > 0 ? undefined : await stubOf(modules, { file, dir, specs, routes });
  // A minifier's names are a letter or two long.
  const real = [...exported, own, stub?.name].filter(isNamed).filter(({ length }) => length > 2);
  const best = exported.find((one) => real.includes(one)) ?? exported[0] ?? real[0];
  return [best ?? nameAfter(modules.project, dir, file), ...real];
}

function isNamed(name: string | undefined): name is string {
  return /^[\p{L}_$][\p{L}\d_$]*$/u.test(name ?? '') && !isDefault(name);
}

/** The unit's own module is the lightest to load, and has its neighbours. */
function awkwardness({ file, path }: Route, home: string, name: string): number {
  const isRenamed = path.at(-1) !== name && !isDefault(path.at(-1));
  const isHidden = isPython(file) && /(?:^|\/)_(?!_init__\.py$)/.test(file);
  return 8 * Number(isRenamed) + 4 * path.length + 2 * Number(isHidden) + Number(file !== home);
}

/** `geometry.area`, and for what the package itself stands for, the names that its README imports it under. */
function spellingsOf({ project }: Modules, dir: string, { file, path }: Route): string[] {
  if (isPython(file)) return [`${posix.basename(file.replace(/(?:\/__init__)?\.py$/, ''))}.${path[0]}`];
  if (!isDefault(path[0])) return path.length > 1 ? [path.join('.')] : [];
  const owners: string[] = [];
  if (entriesOnDisk(project, dir)[0]!.code.includes(file) || /(?:^|\/)index\.\w+$/.test(file)) {
    owners.push(nameAfter(project, dir, file));
    const readme = entriesOf(join(project.root, dir)).find((entry) => /^readme\b/i.test(entry.name));
    const text = readme ? textOf(join(project.root, dir, readme.name)) : '';
    for (const [, local, from] of text.matchAll(/([\w$]+)(?: from |\s*=\s*require\()['"]([^'"]+)['"](?!\)\.)/g)) {
      if (from === manifestOf(project, dir).name) owners.push(local!);
    }
  }
  return owners.map((owner) => [owner, ...path.slice(1)].filter((step) => step !== WHOLE).join('.'));
}
