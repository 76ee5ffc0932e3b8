/** Lets a buggy version of a program use the answers of the correct one, and keep only those that are its own. */

import { cpSync, existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { storing } from '../../models/folders.ts';
import { removeTree } from '../../process/remove-tree.ts';
import { Scratch } from '../../process/scratch.ts';
import { COST_FILE } from './contenders.ts';
import { digestOfFolder } from './memo.ts';

/**
 * `work` gets one store with the answers of both, and what it adds or removes is carried over to `own`. In a common
 * folder, one version's repair would stand in for another's, and each answer would have all versions hunted again.
 */
export async function withSharedAnswers<T>(
  own: string,
  shared: string | undefined,
  work: (store: string) => Promise<T>,
): Promise<T> {
  if (shared === undefined) return work(own);
  const scratch = new Scratch();
  const both = join(scratch.dir, basename(own));
  const borrowed = namesIn(shared).filter((name) => name !== COST_FILE);
  const earlier = namesIn(own);
  try {
    copy(borrowed, shared, both);
    copy(earlier, own, both);
    const before = digestOfFolder(both);
    return await work(both).finally(() => {
      // A recording may lie where nothing can be written.
      if (digestOfFolder(both) === before) return;
      const kept = namesIn(both).filter((name) => !borrowed.includes(name));
      storing(() => copy(kept, both, own));
      for (const name of earlier) if (!existsSync(join(both, name))) removeTree(join(own, name));
    });
  } finally {
    scratch.close();
  }
}

function namesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir) : [];
}

function copy(names: string[], from: string, to: string): void {
  for (const name of names) cpSync(join(from, name), join(to, name), { recursive: true });
}
