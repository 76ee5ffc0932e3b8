/** Makes a digest's paths lead from the repository's root, from which a code host reads them. */

import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin } from '../core/paths.ts';
import { pathFrom, upwards } from '../project/folders.ts';
import { findRepository } from '../project/git.ts';
import { openProject } from '../project/project.ts';
import type { Digest, Remark } from '../reports/digest.ts';
import type { Site } from '../reports/sarif.ts';

const ANCHORS = ['testbite.config.json', 'package.json', 'pyproject.toml', 'setup.py', 'setup.cfg', 'README.md'];

/** `folder` is absolute: the one from which they lead now. */
export async function fromRepository(digest: Digest, folder: string): Promise<{ digest: Digest; site: Site }> {
  const root = await rootHere();
  const paths = new Map<string, string>();
  const moved = ({ place, ...remark }: Remark): Remark => {
    if (!place) return remark;
    if (!paths.has(place.file)) paths.set(place.file, realPath(resolve(folder, place.file), root));
    const path = paths.get(place.file)!;
    if (isWithin(path, root)) return { ...remark, place: { ...place, file: pathFrom(root, path) } };
    // No path from the root leads there.
    const where = { label: 'At', text: `${place.file}:${place.line}`, language: 'text' };
    return { ...remark, details: [where, ...remark.details] };
  };
  const home = isWithin(folder, root) ? folder : root;
  const anchor = upwards(home, root)
    .flatMap((dir) => ANCHORS.map((name) => join(dir, name)))
    .find((path) => existsSync(path));
  return {
    digest: { ...digest, remarks: digest.remarks.map(moved) },
    site: { folder: pathFrom(root, home), anchor: pathFrom(root, anchor ?? home) || '.' },
  };
}

/** A report is owed even where git or the config is what has failed. */
async function rootHere(): Promise<string> {
  const cwd = realpathSync.native('.');
  try {
    return (await findRepository(cwd))?.root ?? (await openProject(cwd)).root;
  } catch {
    return cwd;
  }
}

/** GitHub follows no link. The files of a saved report need not be there. */
function realPath(path: string, root: string): string {
  const real = existsSync(path) ? realpathSync.native(path) : path;
  return isWithin(real, root) ? real : path;
}
