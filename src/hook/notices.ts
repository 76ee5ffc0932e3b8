/** The loopholes of a change that the user has yet to see, made fit to show. */

import { join } from 'node:path';
import { digestOfAll } from '../core/digest.ts';
import { pathFrom } from '../project/folders.ts';
import { type Layout, openProject } from '../project/project.ts';
import type { FileChange } from './change.ts';
import { type Loophole, loopholesIn } from './loopholes.ts';

/** Masked, and with paths from the agent's folder. `shown` are the keys of those to leave out. */
export async function noticesOf(
  layout: Layout,
  changes: FileChange[],
  shown: string[],
): Promise<(Loophole & { key: string })[]> {
  const seen = new Map<string, number>();
  const keyed = loopholesIn(layout, changes).map((one) => {
    // A second comment that reads the same has a key of its own.
    const digest = digestOfAll(one.kind, one.file, one.text).slice(0, 12);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return { ...one, key: `${digest} ${seen.get(digest)}` };
  });
  const fresh = keyed.filter(({ key }) => !shown.includes(key));
  if (fresh.length === 0) return [];

  const { secretsIn } = await import('../project/secrets.ts');
  // A broken config must not hide them.
  const { config } = await openProject(layout.cwd).catch(() => ({ config: {} }));
  const secrets = secretsIn(
    { ...layout, config },
    fresh.map(({ file }) => file),
  );
  return fresh.map((one) => ({
    ...one,
    file: pathFrom(layout.cwd, join(layout.root, one.file)),
    text: secrets.redact(one.text),
  }));
}
