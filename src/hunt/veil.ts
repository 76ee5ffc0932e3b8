/** Keeps function bodies out of what a black-box writer or the classifier is told of a failure. */

import { join } from 'node:path';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';
import { languageOf, languages } from '../languages/index.ts';
import { entryAt, filesBelow, projectEntry } from '../project/files.ts';
import { ignoredEntries } from '../project/git.ts';
import { roleOf } from '../project/roles.ts';
import { textOf } from '../project/source.ts';
import { type Veil, veilOver } from './veil/mask.ts';

export type { Veil };

const MOST_BYTES = 16 * 1024 * 1024;
const NOT_OWN = /\/(?:node_modules|__pycache__|\.[^/]*)$/;

/** `hunted` count as code whatever their names, and are read first, in case the project is too large to be read whole. */
export async function veilFor(project: Project, hunted: string[] = []): Promise<Veil> {
  const files = await filesOf(project);
  let veil: Veil | undefined;
  // Most hunts have nothing to repair or to class.
  return (message, test, shown) => (veil ??= veilOverFiles(project, hunted, files))(message, test, shown);
}

/** With those that git ignores, since a build or a generator writes bodies too. */
async function filesOf(project: Project): Promise<string[]> {
  const { root, git } = project;
  const ignored = (git ? await ignoredEntries(root) : []).map((entry) => entry.replace(/\/$/, ''));
  const folders = ignored.map((entry) => join(root, entry)).filter((path) => entryAt(path).kind === 'folder');
  const own = folders.filter((path) => !NOT_OWN.test(path) && !isEnvironment(path));
  const lists = await Promise.all([root, ...own].map((folder) => filesBelow(project, folder)));
  return [...lists.flat(), ...ignored];
}

function veilOverFiles(project: Project, hunted: string[], others: string[]): Veil {
  const isCode = (file: string): boolean =>
    languageOf(file) !== undefined && roleOf(project, file, languages) !== 'test';
  const sources: string[] = [];
  let [left, isWhole] = [MOST_BYTES, true];
  for (const file of new Set([...hunted, ...others.filter(isCode).toSorted()])) {
    const entry = projectEntry(project, file);
    if (entry.kind !== 'file') continue;
    if (entry.bytes > left) isWhole = false;
    else {
      left -= entry.bytes;
      sources.push(textOf(join(project.root, file)));
    }
  }
  return veilOver(sources, isWhole);
}
