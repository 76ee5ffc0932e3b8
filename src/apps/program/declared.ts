/** The programs that a project's manifests declare. */

import { join } from 'node:path';
import { attempt } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { firstWith, upwards } from '../../project/folders.ts';
import { isRecord, readJsonObject } from '../../project/json.ts';
import { tableIn } from '../../project/python/folders.ts';

/** Its paths are absolute. */
export type Declared = { name: string } & ({ file: string } | { dir: string; module: string; callable: string });

const SCRIPT = /^[ \t]*["']?([\w.-]+)["']?[ \t]*=[ \t]*["']([\w.]+) ?: ?([\w.]+)/gm;

export function manifestOf({ packageDir }: Project): Record<string, unknown> {
  return attempt(() => readJsonObject(join(packageDir, 'package.json'))) ?? {};
}

export function declaredIn(project: Project): Declared[] {
  const { name, bin } = manifestOf(project);
  const bins = isRecord(bin) ? bin : typeof name === 'string' ? { [name.split('/').at(-1)!]: bin } : {};
  const files = Object.entries(bins).flatMap(([own, file]) =>
    typeof file === 'string' ? [{ name: own, file: join(project.packageDir, file) }] : [],
  );
  const dir = firstWith('pyproject.toml', upwards(project.cwd, project.root));
  if (!dir) return files;
  const table = tableIn(dir, 'project.scripts') || tableIn(dir, 'tool.poetry.scripts');
  const scripts = [...table.matchAll(SCRIPT)].map((one) => ({
    name: one[1]!,
    dir,
    module: one[2]!,
    callable: one[3]!,
  }));
  return [...files, ...scripts];
}

/** The first, if all the others are only further names for it. */
export function onlyOne(declared: Declared[]): Declared | undefined {
  const targets = new Set(declared.map((one) => ('file' in one ? one.file : `${one.module}:${one.callable}`)));
  return targets.size === 1 ? declared[0] : undefined;
}
