/** Keeps the screenshot and the trace of a finding, and drops old ones. */

import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Played } from '../../../apps/browser/run.ts';
import { scrubbed } from '../../../apps/browser/trace.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { attempt, entriesOf, statsOf } from '../../../core/look.ts';
import type { Project } from '../../../core/project.ts';
import type { Scene } from '../../../core/scene.ts';
import { localPath, writeLocal } from '../../../store/local.ts';

const FOLDER = 'findings';
/** Of those from earlier hunts, the newest stay. */
export const MOST_OLD_FILES = 40;

export function keep(
  project: Project,
  id: string,
  { watched, trace }: Played,
  mask: Pick<Credentials, 'mask' | 'learn'>,
): Scene {
  const write = (ending: string, content: Uint8Array | undefined): string | undefined => {
    const name = join(FOLDER, `${id.replaceAll(/[^\w-]/g, '_')}${ending}`);
    if (!content) return undefined;
    writeLocal(project, name, content);
    return existsSync(localPath(project, name)) ? relative(project.root, localPath(project, name)) : undefined;
  };
  const picture = watched?.sights.find((sight) => sight.screenshot)?.screenshot;
  return {
    screenshot: write('.png', picture === undefined ? undefined : Buffer.from(picture, 'base64')),
    // One that cannot be read cannot be scrubbed.
    trace: write('.zip', trace && attempt(() => scrubbed(trace, mask))),
  };
}

export function dropOld(project: Project): void {
  const dir = localPath(project, FOLDER);
  const files = entriesOf(dir)
    .filter((entry) => entry.isFile() && /\.(?:png|zip)$/.test(entry.name))
    .map(({ name }) => ({ path: join(dir, name), at: statsOf(join(dir, name))?.mtimeMs ?? 0 }));
  for (const { path } of files.toSorted((a, b) => b.at - a.at).slice(MOST_OLD_FILES)) attempt(() => rmSync(path));
}
