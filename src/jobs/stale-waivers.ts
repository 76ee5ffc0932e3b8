/** Finds the waivers whose code has changed or is gone, without reading the files that a run has no other use for. */

import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { StaleWaiver } from '../core/result.ts';
import type { Source } from '../core/source.ts';
import { languageOf } from '../languages/index.ts';
import { findBase } from '../project/base.ts';
import { entryAt } from '../project/files.ts';
import { committedChanges, uncommittedChanges } from '../project/git.ts';
import type { Waiver } from '../store/waiver-format.ts';
import { readWaivers } from '../store/waivers.ts';
import { fromCwd } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import { followWaivers, keyOf } from './waivers.ts';

/** Gives nothing for a file that is not to be looked at. */
type Reader = (file: string) => Source | Promise<Source> | undefined;

/** Those of the files that `read` gives, and of the package's files that are gone. */
export async function findStale(project: Project, read: Reader): Promise<StaleWaiver[]> {
  const stale: Waiver[] = [];
  for (const [file, waivers] of readWaivers(project)) {
    if (!isWithin(join(project.root, file), project.packageDir) && isGone(project, file)) continue;
    const followed = await followIn(project, file, read);
    if (followed) stale.push(...waivers.filter((waiver) => followed.get(waiver) === undefined));
  }
  return shown(project, stale);
}

/** As `followWaivers`, for all of a file's. `undefined` when it cannot be told, as for a file that does not parse. */
export async function followIn(
  project: Project,
  file: string,
  read: Reader,
): Promise<Map<Waiver, string | undefined> | undefined> {
  const waivers = readWaivers(project).get(file) ?? [];
  if (isGone(project, file)) return new Map(waivers.map((waiver) => [waiver, undefined]));
  const source = languageOf(file) && (await unlessUnreadable(async () => read(file)));
  return source && unlessUnreadable(() => followWaivers(source, waivers));
}

/** A change that only removes lines leaves its file out of the scope, and may yet have removed waived code. */
export async function editedWaivedFiles(project: Project, options: CheckOptions): Promise<Set<string>> {
  const { root, git, config, packageDir } = project;
  const isChange = !options.paths?.length && !options.all && options.mutants === undefined;
  if (readWaivers(project).size === 0 || !git || !isChange) return new Set();
  const [{ commit }, uncommitted] = await Promise.all([
    findBase({ root, ...git }, { flag: options.base, config: config.base }),
    uncommittedChanges(root),
  ]);
  const changes = [...(commit === undefined ? [] : await committedChanges(root, commit)), ...uncommitted];
  return new Set(changes.map(({ file }) => file).filter((file) => isWithin(join(root, file), packageDir)));
}

/** Each once, in a fixed order, with paths from the folder where the command ran. */
export function shown(project: Project, waivers: Waiver[]): StaleWaiver[] {
  const distinct = new Map(waivers.map((waiver) => [keyOf(waiver), waiver]));
  return [...distinct.keys()].toSorted().map((key) => {
    const { id, file, original, replacement, reason } = distinct.get(key)!;
    return { id, file: fromCwd(project, file), original, replacement, reason };
  });
}

export function isGone({ root }: Project, file: string): boolean {
  return entryAt(join(root, file)).kind !== 'file';
}

export async function unlessUnreadable<T>(attempt: () => Promise<T>): Promise<T | undefined> {
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof UserError || (error instanceof Error && 'syscall' in error)) return undefined;
    throw error;
  }
}
