/** Where every module of a package is an entry point, picks those that bear on a scope, so that not all are parsed. */

import { join, posix } from 'node:path';
import type { Project } from '../../core/project.ts';
import { textOf } from '../../project/source.ts';

/** Up to this many, reading them all is quick enough. */
const FEW = 300;
const BARREL = /(?:^|\/)(?:index|__init__)\.\w+$/;

/** What an import of it has to spell. For a barrel at the root that is a dot, so that no importer is missed. */
export function spellingOf(file: string): string {
  return BARREL.test(file) ? posix.basename(posix.dirname(file)) : posix.parse(file).name;
}

/**
 * Those in scope, those that import them directly or through private modules, and the barrels above any of these.
 * The others can only add further names for what is public already.
 */
export function entriesNear({ root }: Project, files: Record<'entries' | 'sources' | 'scoped', string[]>): string[] {
  const { entries, sources, scoped } = files;
  if (sources.length <= FEW || scoped.length > FEW) return entries;
  const isEntry = new Set(entries);
  const texts = new Map(sources.map((file) => [file, textOf(join(root, file))]));
  const near = new Set(scoped);
  const leads = new Set(scoped);
  for (const lead of leads) {
    const stem = spellingOf(lead);
    for (const [file, text] of texts) {
      const isAbove = BARREL.test(file) && lead.startsWith(file.replace(/[^/]*$/, ''));
      if (!isAbove && !text.includes(stem)) continue;
      near.add(file);
      if (!isEntry.has(file)) leads.add(file);
    }
  }
  return entries.filter((file) => near.has(file));
}
