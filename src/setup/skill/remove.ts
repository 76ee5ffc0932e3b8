/** Removes what testbite wrote in a skill's folder, and nothing else. */

import { existsSync, readdirSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Bundle } from './bundle.ts';
import { isLink, linkRecordOf, MANIFEST } from './manifest.ts';
import { NEWER, refused, type Verdict } from './outcome.ts';
import { type Copy, isAbsent, survey } from './survey.ts';

export function uninstall(folder: string, bundle: Bundle): Verdict {
  const found = survey(folder, bundle);
  if (found.kind === 'link') {
    removeLink(folder);
    return { status: 'removed' };
  }
  if (isAbsent(found)) {
    // The record outlives a link that was deleted by hand.
    rmSync(linkRecordOf(folder), { force: true });
    return { status: 'absent' };
  }
  if (found.kind !== 'copy' || found.manifest === 'none') {
    return { status: 'absent', notes: ['What is there was not written by testbite, and stays.'] };
  }
  if (found.manifest === 'newer') return NEWER;
  if (found.manifest === 'damaged') {
    return refused(
      `${MANIFEST} is damaged, so testbite cannot tell which files it wrote.`,
      'Nothing was removed. Delete the folder yourself.',
    );
  }
  removeCopy(folder, found);
  const kept = existsSync(folder) ? contentsOf(folder) : [];
  return { status: 'removed', notes: kept.length > 0 ? [`Kept what you added or edited: ${kept.join(', ')}.`] : [] };
}

export function removeLink(folder: string): void {
  unlinkSync(folder);
  rmSync(linkRecordOf(folder));
}

export function removeCopy(folder: string, copy: Copy): void {
  for (const name of untouchedFiles(copy)) removeFile(folder, name);
  rmSync(join(folder, MANIFEST), { force: true });
  if (!isLink(folder)) removeIfEmpty(folder);
}

/** Those that testbite wrote, and that nobody has changed. */
export function untouchedFiles({ files, written }: Copy): string[] {
  return files
    .filter(({ name, state }) => written.has(name) && state !== 'missing' && state !== 'edited')
    .map(({ name }) => name);
}

/** With the folders that it leaves empty. */
export function removeFile(folder: string, name: string): void {
  unlinkSync(join(folder, name));
  for (let parent = dirname(name); parent !== '.'; parent = dirname(parent)) removeIfEmpty(join(folder, parent));
}

/** Files, links and empty folders, by their paths in the folder. No link is followed. */
export function contentsOf(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const inner = entry.isDirectory() ? contentsOf(join(folder, entry.name)) : [];
      return inner.length > 0 ? inner.map((name) => `${entry.name}/${name}`) : [entry.name];
    })
    .toSorted();
}

function removeIfEmpty(folder: string): void {
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}
