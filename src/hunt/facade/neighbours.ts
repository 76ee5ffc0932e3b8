/** The other public things of a unit's module, in short. */

import { type Declaration, isDefault, isError, isPython, keyOf } from './declaration.ts';
import { expanded, undocumented } from './gather.ts';
import type { Modules } from './modules.ts';
import { linesOf } from './print.ts';
import { stubOf, withTwin } from './stubs.ts';

/** In characters. */
const ROOM = 4000;
/** How many exports are looked at. */
const MOST = 120;

/** `shown` is the façade's text. What that mentions comes first, and `keys` are what it declares already. */
export async function neighboursOf(
  modules: Modules,
  { file, dir, specs }: { file: string; dir: string; specs: string[] },
  { shown, keys }: { shown: string; keys: Set<string> },
): Promise<string> {
  const words = new Set(shown.match(/[\w$]+/g));
  const names = [...new Set((await modules.at(file)).exports.map(({ name }) => name))]
    .filter((name) => !name.startsWith('_'))
    .toSorted((a, b) => Number(words.has(b)) - Number(words.has(a)));
  const all: { text: string; rank: number }[] = [];
  for (const name of names.slice(0, MOST)) {
    const found = await modules.exported(file, [name]);
    if (!found?.declarations || keys.has(keyOf(found))) continue;
    if (found.declarations[0]!.isPrivate || found.declarations.every(({ kind }) => kind === 'type')) continue;
    const stub = isPython(file)
      ? undefined
      : await stubOf(modules, { file, dir, specs, routes: [{ file, path: [name] }] });
    const declarations = (await expanded(modules, stub?.declarations ?? (await withTwin(modules, found)))).map(
      valueless,
    );
    // In Python every variable is an export, and only one in capitals is meant as one.
    if (isPython(file) && declarations[0]!.kind === 'value' && !/^(?!TYPE_CHECKING)[A-Z]/.test(name)) continue;
    const label = isDefault(name) ? (stub ?? found).name.replace(/^exports\..*/, 'default') : name;
    const [head, ...rest] = undocumented(asExported(declarations, label)).flatMap(linesOf);
    const text = [isDefault(name) ? `${head} // the default export` : head, ...rest].join('\n');
    if (head !== undefined)
      all.push({ text, rank: words.has(name) ? 0 : isError(name) ? 1 : text.length > 300 ? 3 : 2 });
  }
  let room = ROOM;
  const fits = (text: string): boolean => text.length <= room && (room -= text.length + 1) >= -1;
  return all
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ text }) => text)
    .filter(fits)
    .join('\n');
}

/** A test that copied a constant's value would copy a mistake in it too. */
function valueless(one: Declaration): Declaration {
  if (one.kind !== 'value' || !one.after.includes(' = ')) return one;
  return one.after.startsWith(' = ')
    ? { ...one, after: isPython(one.file) ? ' = ...' : '' }
    : isPython(one.file)
      ? { ...one, after: one.after.replace(/ = .*/s, '') }
      : one;
}

/** Under its public name. The method of an exported object reads as a function. */
export function asExported(declarations: Declaration[], name: string): Declaration[] {
  return declarations.map((one) => {
    if (
      isPython(one.file) ||
      one.joint ||
      one.kind === 'type' ||
      /(?:function|class|const|namespace) /.test(one.before)
    )
      return { ...one, name };
    const keyword = one.kind === 'function' && !one.after.startsWith(':') ? 'function ' : 'const ';
    return { ...one, name, before: one.before.replace(/static |readonly /g, '').replace(/\*?$/, `${keyword}$&`) };
  });
}
