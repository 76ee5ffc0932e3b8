/** A folder in, its targets and their façades out. */

import { facadeOf } from '../../src/hunt/facade/index.ts';
import type { Facade } from '../../src/hunt/target.ts';
import type { HuntOptions } from '../../src/jobs/hunt/options.ts';
import { type Aim, findTargets } from '../../src/jobs/hunt/targets.ts';
import { openProject } from '../../src/project/project.ts';
import { interpreter } from '../languages/python/sources.ts';
import { type Folder, folder } from '../project/folder.ts';

export type Files = Record<string, string | object>;

export const lines = (...all: string[]): string => `${all.join('\n')}\n`;

export async function aimIn({ path }: Folder, options: HuntOptions = {}): Promise<Aim> {
  return findTargets(await openProject(path), { python: interpreter, ...options });
}

export async function facadesIn({ path }: Folder, options: HuntOptions): Promise<Facade[]> {
  const project = await openProject(path);
  const { targets } = await findTargets(project, { python: interpreter, ...options });
  return Promise.all(targets.map((target) => facadeOf(project, target)));
}

/** That of one unit of the first file. */
export async function facadeIn(files: Files, unit: string, options: HuntOptions = {}): Promise<Facade> {
  const [facade] = await facadesIn(folder(files), { paths: Object.keys(files).slice(0, 1), units: [unit], ...options });
  return facade!;
}
