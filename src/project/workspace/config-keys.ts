/** Makes sure that each key under `packages` in the config means a package: a mistyped one would turn a gate off unseen. */

import { basename, dirname, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { filesBelow } from '../files.ts';
import { pathFrom } from '../folders.ts';
import { type Member, memberIn, workspaceAround } from './workspace.ts';

const PYTHON_MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|manage\.py|tox\.ini|\.?pytest\.(?:ini|toml))$/;
const MOST_NAMED = 10;

export async function refuseUnmatchedPackages(project: Project): Promise<void> {
  const { packages, dir } = project.config;
  if (packages.length === 0) return;
  const unmatchedAmong = (known: Member[]): string | undefined =>
    packages.find(({ matches }) => !known.some(matches))?.key;
  const workspaces = [await workspaceAround(project, dir, 'javascript'), await workspaceAround(project, dir, 'python')];
  const members = workspaces.flatMap((workspace) => workspace?.members ?? []);
  if (unmatchedAmong(members) === undefined) return;

  const others = (await filesBelow(project, project.root)).flatMap((file) => {
    const ecosystem =
      basename(file) === 'package.json' ? 'javascript' : PYTHON_MANIFEST.test(basename(file)) ? 'python' : undefined;
    return ecosystem ? [memberIn(project, dirname(join(project.root, file)), ecosystem)] : [];
  });
  const key = unmatchedAmong([...members, ...others]);
  if (key === undefined) return;
  const folders = [...new Set((members.length > 0 ? members : others).map(({ path }) => pathFrom(dir, path) || '.'))];
  throw usageError(
    `"${key}" under "packages" in ${join(dir, 'testbite.config.json')} matches no package.`,
    `Give a package's name, or its folder from that file: ${folders.slice(0, MOST_NAMED).join(', ')}${folders.length > MOST_NAMED ? ' and others' : ''}.`,
  );
}
