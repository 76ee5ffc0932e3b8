/** Marks a failing test so that the suite is green while it fails, and red once it passes. */

import type { Source } from '../../core/source.ts';
import type { Unreadable } from '../drafts/draft.ts';

/** The whole file, with the last test of that name marked. `runner` is its name, where that is known. */
export async function markedToFail(source: Source, name: string, runner?: string): Promise<string | Unreadable> {
  const { mark } = await (source.file.endsWith('.py') ? import('./python.ts') : import('./javascript.ts'));
  const bom = source.text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = source.text.slice(bom.length);
  const insertions = await mark({ ...source, text }, name, runner);
  if (!Array.isArray(insertions)) return insertions;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const marked = insertions
    .toSorted(([a], [b]) => a - b)
    .reduceRight((all, [at, added]) => all.slice(0, at) + added.replaceAll('\n', lineEnd) + all.slice(at), text);
  return bom + marked;
}
