/** Matches the name that a user gives to a unit, and says what is wrong with one that fits none. */

import { distance } from '../../../core/distance.ts';
import { usageError, type UserError } from '../../../core/errors.ts';
import type { Scope } from '../../../core/project.ts';
import { overlaps } from '../../../core/source.ts';
import type { Modules } from '../../../hunt/facade/modules.ts';
import type { Target } from '../../../hunt/target.ts';
import { listFiles } from '../../../project/scope-draft.ts';

/** A unit's own name beats another of its names, which beats the bare name of a member. 0 when none fits. */
export function fitOf({ name, aliases, local, routes = [] }: Target, wanted: string): number {
  const dotted = wanted.replace(/#|\.prototype\./, '.');
  if (name === dotted) return 3;
  if (routes.some(({ path }) => path.join('.') === dotted) || aliases.includes(dotted) || local === dotted) return 2;
  return Number(aliases.includes(`${name}.${dotted}`));
}

export async function unexported(modules: Modules, wanted: string, { sources }: Scope): Promise<UserError | undefined> {
  for (const { file, lines } of sources) {
    const { declarations } = await modules.at(file);
    if (!declarations.some((one) => one.name === wanted && one.kind !== 'type' && overlaps(lines, one.lines))) continue;
    return usageError(
      `"${wanted}" in ${listFiles(modules.project, [file])} is not exported, so no test can call it.`,
      'Name a public unit that uses it, or give its lines as a path, as in file:10-40, to hunt them all.',
    );
  }
  return undefined;
}

export function unknownUnit(wanted: string, known: Target[], { description }: Scope): UserError {
  const farness = (name: string): number =>
    distance(wanted.toLowerCase(), name.toLowerCase()) / Math.max(wanted.length, name.length);
  const [nearest] = known
    .flatMap(({ name, aliases }) => [name, ...aliases])
    .toSorted((a, b) => farness(a) - farness(b));
  const names = [...new Set(known.map(({ name }) => name))].toSorted((a, b) => farness(a) - farness(b));
  const others = names.length > 0 ? `Those there are ${few(names)}.` : 'Name the file that exports it.';
  return usageError(
    `There is no public unit "${wanted}" in ${description}.`,
    nearest !== undefined && farness(nearest) <= 0.5 ? `Did you mean "${nearest}"?` : others,
  );
}

export function few(names: string[]): string {
  return names.slice(0, 8).join(', ') + (names.length > 8 ? ` and ${names.length - 8} more` : '');
}
