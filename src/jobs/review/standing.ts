/** Whether an item may be written at all, and whether its proof still holds. */

import { join, posix } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { languageOf, languages } from '../../languages/index.ts';
import { entryAt } from '../../project/files.ts';
import { upwards } from '../../project/folders.ts';
import { roleOf } from '../../project/roles.ts';
import { textOf } from '../../project/source.ts';
import { hasMask } from '../../secrets/index.ts';
import { type Change, currentText } from '../../store/changes.ts';
import { type Item, stampOf } from '../../store/proposals.ts';
import { fromCwd } from '../file-results.ts';
import { isGone, unlessUnreadable } from '../stale-waivers.ts';
import { sourceOf } from '../subjects.ts';

const OFF_LIMITS = /(?:^|\/)(?:\.git|\.testbite|node_modules|site-packages)\/|(?:^|\/)(?:conftest|__init__)\.py$/i;
const DECLARES_TEST = /^\s*(?:(?:async )?def test|(?:it|test|specify)(?:\.\w+)*\()/m;

/** Why its file is no place for a test. The store is only a file, which anyone may have written. */
export function misplacement(project: Project, { file, outside }: Item): string | undefined {
  const [path, name] = [join(project.root, file), fromCwd(project, file)];
  if (isBehindLink(project, path)) return `${name} is a link, or lies behind one`;
  // A test command may name files that nothing else marks as tests.
  const isTest = (): boolean => roleOf(project, file, languages) === 'test' || DECLARES_TEST.test(textOf(path));
  // The tests of a running program are named so that the usual test command passes them by.
  const isNew = outside !== undefined && file.includes('/') && entryAt(path).kind === 'missing';
  const isPlace = languageOf(file) && !OFF_LIMITS.test(file) && entryAt(path).kind !== 'folder' && (isNew || isTest());
  return isPlace ? undefined : `${name} is not known to be a test file`;
}

/** Those that are missing, and held no secret. Only the test's folder and those above it, short of the root, may get one. */
export function companionsFor({ root }: Project, items: Item[]): Change[] {
  const near = items.flatMap(({ file, outside }) =>
    Object.entries(outside?.companions ?? {}).filter(([one]) => file.startsWith(`${posix.dirname(one)}/`)),
  );
  return [...new Map(near.filter(([, text]) => !hasMask(text)))].flatMap(([file, text]) =>
    entryAt(join(root, file)).kind === 'missing' ? { file, text } : [],
  );
}

export function isBehindLink({ root }: Project, path: string): boolean {
  return upwards(path, root).some((one) => entryAt(one).kind === 'link');
}

/** What has changed since its trial, if anything has. */
export async function outdating(project: Project, { file, proof, outside }: Item): Promise<string | undefined> {
  if (outside) return undefined;
  const changed = (one: string): string => `${fromCwd(project, one)} has changed since its trial`;
  for (const [source, stamp] of Object.entries(proof.sources)) {
    if (isGone(project, source)) return changed(source);
    if (stampOf(textOf(join(project.root, source))) === stamp) continue;
    // Python need not be saved as UTF-8.
    const decoded = await unlessUnreadable(() => sourceOf(project, source));
    if (stampOf(decoded?.text) !== stamp) return changed(source);
  }
  try {
    return stampOf(currentText(project, file)) === proof.file ? undefined : changed(file);
  } catch (error) {
    if (error instanceof UserError) return changed(file);
    throw error;
  }
}
