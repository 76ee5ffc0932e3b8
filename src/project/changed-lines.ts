/** The lines of each file that differ from a commit, numbered as in its `Source`. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutLoneReturns } from '../core/source.ts';
import { patchBetween, patchSince, textAt } from './git.ts';
import { type FilePatch, parsePatch } from './patch.ts';

/** Git ends lines only at line feeds, so a file with a lone carriage return is compared again without any. */
export async function changedLinesSince(
  root: string,
  base: string,
  files: string[],
  deleted: string[],
): Promise<Map<string, FilePatch>> {
  const printed = await patchSince(root, base, files, deleted);
  const patches = parsePatch(printed);
  const mayHaveHadAny = hasLoneReturn(printed);
  for (const [file, patch] of patches) {
    if (patch.isNew) continue;
    const now = readFileSync(join(root, file), 'utf8');
    if (!mayHaveHadAny && !hasLoneReturn(now)) continue;
    const before = await textAt(root, base, patch.renamedFrom ?? file);
    const [own] = parsePatch(await patchBetween(withoutLoneReturns(before), withoutLoneReturns(now))).values();
    patches.set(file, { ...patch, written: own?.written ?? [], cuts: own?.cuts ?? [] });
  }
  return patches;
}

function hasLoneReturn(text: string): boolean {
  return withoutLoneReturns(text) !== text;
}
