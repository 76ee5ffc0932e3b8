/** Lays out both versions of a planted bug. */

import { cpSync } from 'node:fs';
import type { Unit } from '../../src/jobs/benchmark/corpus.ts';
import { type Folder, folder } from '../project/folder.ts';

/** The correct one comes first. */
export function versionsOf({ planted: own }: Unit): Folder[] {
  return [{}, Object.fromEntries(own!.files)].map((edits) => {
    const made = folder();
    cpSync(own!.dir, made.path, { recursive: true });
    return made.write(edits);
  });
}
