/** The other public things of a unit's module, in short. */

import { type Declaration, isDefault, isPython, keyOf } from './declaration.ts';
import { expanded, undocumented } from './gather.ts';
import type { Modules } from './modules.ts';
import { linesOf } from './print.ts';
import { stubOf, withTwin } from './stubs.ts';

/** In characters. */
const ROOM = 4000;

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
  const kept: string[] = [];
  let room = ROOM;
  for (const name of names) {
    if (room < 40) break;
    const found = await modules.exported(file, [name]);
    if (!found?.declarations || keys.has(keyOf(found)) || found.declarations.every(({ kind }) => kind === 'type'))
      continue;
    const stub = isPython(file)
      ? undefined
      : await stubOf(modules, { file, dir, specs, routes: [{ file, path: [name] }] });
    const declarations = await expanded(modules, stub?.declarations ?? (await withTwin(modules, found)));
    const label = isDefault(name) ? (stub ?? found).name.replace(/^exports\..*/, 'default') : name;
    const lines = undocumented(asExported(declarations, label)).flatMap(linesOf);
    const remark = isDefault(name) ? ' // the default export' : '';
    const text = [lines[0] + remark, ...lines.slice(1)].join('\n');
    if (lines.length === 0 || text.length > Math.min(room, ROOM / 2)) continue;
    room -= text.length + 1;
    kept.push(text);
  }
  return kept.join('\n');
}

/** Under its public name. The method of an exported object reads as a function. */
export function asExported(declarations: Declaration[], name: string): Declaration[] {
  return declarations.map((one) => {
    const isMethod = !isPython(one.file) && one.before === '' && !one.joint && one.kind !== 'type';
    return { ...one, name, before: isMethod ? (one.after.startsWith(':') ? 'const ' : 'function ') : one.before };
  });
}
