/** Finds the public units that a scope touches, package by package. */

import { join, posix } from 'node:path';
import { entriesOf } from '../../../core/look.ts';
import { once } from '../../../core/once.ts';
import type { Scope } from '../../../core/project.ts';
import { type LineRange, type Lines, overlaps } from '../../../core/source.ts';
import { isDefault, isPython, isStub } from '../../../hunt/facade/declaration.ts';
import { entriesOnDisk } from '../../../hunt/facade/entries.ts';
import type { Modules } from '../../../hunt/facade/modules.ts';
import { textOf } from '../../../project/source.ts';
import { sourcesOf } from '../../claims/interface.ts';
import { entriesNear } from '../../claims/nearby.ts';
import { callersOf } from './callers.ts';
import { withDoc } from './lines.ts';
import { exportsOf, hasBehaviour, type Unit } from './units.ts';

export interface Reach {
  /** `via` is the private helper that brought it in. */
  touched: (Unit & { via?: string })[];
  /** Exports in scope that only `--unit` makes targets of: those with no code in sight, or marked private. */
  spare: Unit[];
  notes: string[];
}

/** The exports of the files that `isOpen` holds for are public, whatever the entry points say. */
export async function reachOf(modules: Modules, scope: Scope, isOpen: (file: string) => boolean): Promise<Reach> {
  const packages = new Map<string, { dir: string; scoped: Map<string, Lines> }>();
  for (const { file, lines } of scope.sources) {
    await modules.at(file);
    if (modules.unread.get(file)) throw modules.unread.get(file)!;
    const dir = await modules.readerOf(file).packageOf(file);
    once(packages, `${isPython(file)} ${dir}`, () => ({ dir, scoped: new Map() })).scoped.set(file, lines);
  }
  const reach: Reach = { touched: [], spare: [], notes: [] };
  for (const { dir, scoped } of packages.values()) {
    const files = [...scoped.keys()];
    const reader = modules.readerOf(files[0]!);
    const sources = [...(await sourcesOf(modules.project, { reader }, dir, files))];
    const open = files.filter(isOpen);
    const units = await publicUnits(modules, { dir, sources, scoped: files, open }, reach.notes);
    const inScope = (file: string, lines?: LineRange): boolean =>
      lines !== undefined && overlaps(scoped.get(file) ?? [], lines);
    const targets = new Map<string, Unit>();
    for (const [key, unit] of units) {
      if (unit.declarations.every(({ kind }) => kind === 'type') || unit.dir !== dir) continue;
      const isShown = unit.routes.some(({ path }) => !path.at(-1)!.startsWith('_')) && !unit.declarations[0]!.isPrivate;
      const isTarget = isShown && (await hasBehaviour(modules, unit));
      if (isTarget) targets.set(key, unit);
      const isTouched =
        unit.declarations.some((one) => inScope(one.file, withDoc(one))) ||
        unit.routes.some(({ file, lines }) => inScope(file, lines) || (isOpen(file) && scoped.get(file) === 'all'));
      if (isTouched) (isTarget ? reach.touched : reach.spare).push(unit);
    }
    if ([...targets.values()].every((unit) => reach.touched.includes(unit))) continue;
    // A file that is named whole stands for its own exports, and not for all that use its constants.
    const helpers = [...scoped].filter(([file, lines]) => !(isOpen(file) && lines === 'all'));
    for (const [unit, via] of await callersOf(modules, helpers, targets, sources)) {
      if (!reach.touched.includes(unit)) reach.touched.push({ ...unit, via });
    }
  }
  return reach;
}

async function publicUnits(
  modules: Modules,
  { dir, sources, scoped, open }: Record<'sources' | 'scoped' | 'open', string[]> & { dir: string },
  notes: string[],
): Promise<Map<string, Unit>> {
  const { project } = modules;
  const points = await modules.readerOf(scoped[0]!).entriesOf(dir, sources);
  const near = (entries: string[]): string[] => entriesNear(project, { entries, sources, scoped });
  let entries = points.isOpen ? near(points.files) : points.files;
  const exportsSome = ({ exports, stars }: { exports: unknown[]; stars: unknown[] }): boolean =>
    exports.length + stars.length > 0;
  // An entry point that exports nothing only starts a program.
  if (!points.isOpen && !(await Promise.all(entries.map((file) => modules.at(file)))).some(exportsSome))
    entries = near(sources);
  if (open.length < scoped.length)
    notes.push(...points.notes, ...points.gaps.map(({ file, reason }) => `In ${file}, ${reason}.`));
  // Built code gets its names from the built entry point, and not from the sources.
  const isBuilt = open.some((file) => !isPython(file) && /(?:^|\/)(?:dist|build|out|lib)\b/.test(file));
  const built = isBuilt ? entriesOnDisk(project, dir)[0]!.code.filter((file) => !sources.includes(file)) : [];
  const chunks = await Promise.all(open.map((file) => importersOfChunk(modules, file)));
  return exportsOf(modules, [...entries, ...open, ...chunks.flat(), ...built]);
}

/** A bundler's chunk exports letters, and the files beside it give them their names. */
async function importersOfChunk(modules: Modules, file: string): Promise<string[]> {
  const { exports } = await modules.at(file);
  if (isPython(file) || !exports.some(({ name }) => name.length <= 2 && !isDefault(name))) return [];
  const [{ root }, folder] = [modules.project, posix.dirname(file)];
  return entriesOf(join(root, folder))
    .map(({ name }) => posix.join(folder, name))
    .filter((other) => other.endsWith(posix.extname(file)) && !isStub(other))
    .filter((other) =>
      textOf(join(root, other))
        .replace(/\bimport ?['"][^'"]*/g, '')
        .includes(`./${posix.basename(file)}`),
    );
}
