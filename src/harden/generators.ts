/** What property tests need of a project: its library for them, and any generators of its own. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { Suites } from '../core/runner.ts';
import { projectEntry } from '../project/files.ts';
import { pathFrom, upwards } from '../project/folders.ts';
import { textOf } from '../project/source.ts';
import type { Secrets } from '../secrets/index.ts';
import type { Quoted } from './dossier.ts';

const MOST_BYTES = 30_000;

/** A delivered test may use only what the project has. */
export function hasPropertyLibrary({ root }: Project, { dir, python }: Suites): boolean {
  const folders = python?.sites ?? upwards(join(root, dir), '/').map((folder) => join(folder, 'node_modules'));
  return folders.some((folder) => existsSync(join(folder, python ? 'hypothesis' : 'fast-check')));
}

/** The `cause` completes a sentence about the mode. Neither ends in a full stop. */
export function propertyLibraryRemedy({ dir, python }: Suites): { cause: string; remedy: string } {
  return {
    cause: `needs ${python ? 'Hypothesis' : 'fast-check'}, which ${dir || 'the project'} does not have`,
    remedy: `Add it with \`${python ? `${python.path} -m pip install hypothesis` : 'npm install -D fast-check'}\``,
  };
}

/** The files that the config names, from the project's root. */
export function generatorFiles(project: Project): string[] {
  return project.config.generators.map((path) => {
    const file = pathFrom(project.root, path);
    const entry = isWithin(path, project.root) ? projectEntry(project, file) : undefined;
    if (entry?.kind === 'file' && entry.bytes <= MOST_BYTES) return file;
    throw usageError(
      `"generators" in testbite.config.json names ${relative(project.cwd, path)}, which is ${entry?.kind === 'file' ? `larger than ${MOST_BYTES / 1000} kB` : 'not a file of the project'}.`,
      'Name a module that exports fast-check arbitraries or Hypothesis strategies. Its whole text goes into each request.',
    );
  });
}

export function quoteGenerators(project: Project, secrets: Secrets): Quoted[] {
  return generatorFiles(project).map((file) => {
    const text = secrets.redact(textOf(join(project.root, file)), file);
    return { file, text: text.replaceAll('\r\n', '\n').trimEnd() };
  });
}
