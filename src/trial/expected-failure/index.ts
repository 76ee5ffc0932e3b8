/** Marks a failing test so that the suite is green while it fails, and red once it passes. */

import type { Source } from '../../core/source.ts';
import type { Unreadable } from '../drafts/draft.ts';
import { changedInStyle } from '../drafts/reading.ts';

/** The whole file, with the last test of that name marked. `runner` is its name, where that is known. */
export async function markedToFail(source: Source, name: string, runner?: string): Promise<string | Unreadable> {
  const { mark } = await (source.file.endsWith('.py') ? import('./python.ts') : import('./javascript.ts'));
  const bom = source.text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = source.text.slice(bom.length);
  const insertions = await mark({ ...source, text }, name, runner);
  return Array.isArray(insertions) ? bom + changedInStyle(text, insertions) : insertions;
}
