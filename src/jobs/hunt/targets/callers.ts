/** Follows a change in private code out to the public units that it bears on. */

import { join } from 'node:path';
import { once } from '../../../core/once.ts';
import { type Lines, overlaps } from '../../../core/source.ts';
import { isDefault, isPython, keyOf } from '../../../hunt/facade/declaration.ts';
import type { Modules } from '../../../hunt/facade/modules.ts';
import { textOf } from '../../../project/source.ts';
import { spellingOf } from '../../claims/nearby.ts';
import type { Unit } from './units.ts';

/** The public units that use a private definition in scope, directly or through other private ones. */
export async function callersOf(
  modules: Modules,
  scoped: [string, Lines][],
  targets: Map<string, Unit>,
  sources: string[],
): Promise<Map<Unit, string>> {
  const texts = new Map<string, string>();
  const callers = new Map<Unit, string>();
  const helpers = new Map<string, { file: string; name: string; via: string }>();
  for (const [file, lines] of scoped) {
    for (const { name, kind, lines: own } of (await modules.at(file)).declarations) {
      const isHelper = kind !== 'type' && overlaps(lines, own) && !targets.has(keyOf({ file, name }));
      if (isHelper) helpers.set(keyOf({ file, name }), { file, name, via: name.replace(/^exports\./, '') });
    }
  }
  for (const [key, helper] of helpers) {
    const exported = (await modules.at(helper.file)).exports.filter(({ to }) => to.path[0] === helper.name);
    const words = exported.map(({ name }) => (isDefault(name) ? spellingOf(helper.file) : name));
    if (isPython(helper.file)) words.push(helper.name);
    const mentions = (file: string): boolean =>
      words.some((word) => once(texts, file, () => textOf(join(modules.project.root, file))).includes(word));
    for (const file of new Set([helper.file, ...sources.filter(mentions)])) {
      const { declarations, links } = await modules.at(file);
      const heads = new Set([helper.name, ...words, ...links.map(({ name }) => name)]);
      const isHelper = new Map<string, Promise<boolean>>();
      const leadsThere = (use: string): Promise<boolean> =>
        once(isHelper, use, async () => {
          const found = heads.has(use.split('.')[0]!) ? await modules.find(file, { path: use.split('.') }) : undefined;
          return found?.declarations !== undefined && keyOf(found) === key;
        });
      for (const { name, uses = [], kind } of declarations) {
        if (kind === 'type' || !(await Promise.all(uses.map(leadsThere))).includes(true)) continue;
        const user = keyOf({ file, name });
        const unit = targets.get(user);
        if (unit) once(callers, unit, () => helper.via);
        else once(helpers, user, () => ({ file, name, via: helper.via }));
      }
    }
  }
  return callers;
}
