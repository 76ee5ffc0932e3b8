/** `.testbite/waivers.jsonl`, at the project's root: the one file of waivers, which a team commits. */

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../core/group.ts';
import type { Project } from '../core/project.ts';
import { writeChanges } from './changes.ts';
import { readLines, sharedChanges } from './line-file.ts';
import { type Waiver, WAIVERS } from './waiver-format.ts';

/** From the project's root. */
export const WAIVER_FILE = WAIVERS.file;

type ByFile = ReadonlyMap<string, Waiver[]>;

/** Every file of a run asks, and a watcher must see a change. */
let latest: { stamp: string; byFile: ByFile } | undefined;

export function readWaivers(project: Project): ByFile {
  const path = join(project.root, WAIVER_FILE);
  if (!existsSync(path)) return new Map();
  const { ino, size, ctimeNs } = statSync(path, { bigint: true });
  const stamp = `${path} ${ino} ${size} ${ctimeNs}`;
  if (latest?.stamp === stamp) return latest.byFile;
  const byFile = groupBy(readLines(project, WAIVERS).entries, ({ file }) => file);
  latest = { stamp, byFile };
  return byFile;
}

/** `change` is asked again if another command has written meanwhile. */
export async function updateWaivers(project: Project, change: (waivers: Waiver[]) => Waiver[]): Promise<void> {
  await writeChanges(project, () => sharedChanges(project, WAIVERS, change));
  latest = undefined;
}
