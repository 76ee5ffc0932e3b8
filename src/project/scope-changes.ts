/** The default scope: the lines that differ between the merge base and the files on disk. */

import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Language } from '../core/language.ts';
import { isWithin } from '../core/paths.ts';
import type { Project, Scope } from '../core/project.ts';
import { findBase } from './base.ts';
import { changedLinesSince } from './changed-lines.ts';
import { projectEntry } from './files.ts';
import { pathFrom } from './folders.ts';
import { committedChanges, uncommittedChanges, type Change } from './git.ts';
import type { FilePatch } from './patch.ts';
import { listFiles, toScope, type Decision } from './scope-draft.ts';
import { chooseFound, isCode, leftOut, type Choice } from './selection.ts';
import { readSource } from './source.ts';

export async function changesScope(project: Project, flag: string | undefined, languages: Language[]): Promise<Scope> {
  const { root, packageDir } = project;
  if (!project.git) {
    throw usageError(
      `There are no changes to find: ${root} is not tracked by git, or git is not installed.`,
      'Name the files or folders to judge, as in "testbite check src", or pass --all.',
    );
  }
  const [{ commit, since }, uncommitted] = await Promise.all([
    findBase({ root, ...project.git }, { flag, config: project.config.base }),
    uncommittedChanges(root),
  ]);
  const committed = commit === undefined ? [] : await committedChanges(root, commit);
  // A file's latest state comes last, and wins.
  const states = new Map([...committed, ...uncommitted].map(({ file, state }) => [file, state]));
  const touched = [...states.keys()].toSorted();
  const inside = touched.filter((file) => isWithin(join(root, file), packageDir));
  const outside = touched.filter((file) => !isWithin(join(root, file), packageDir));

  const choices = await chooseFound(project, { files: inside, top: packageDir }, languages);
  for (const file of inside) if (states.get(file) === 'removed') choices.set(file, leftOut('deleted'));
  const files = inside.filter((file) => !('reason' in choices.get(file)!));
  refuseConflicts(project, files, states);

  let decisions = [...choices].map(([file, choice]): Decision => ({ file, choice, lines: 'all' }));
  if (commit !== undefined && files.length > 0) {
    const isGone = (file: string): boolean =>
      states.get(file) === 'removed' || projectEntry(project, file).kind === 'missing';
    const deleted = touched.filter((file) => isCode(file, languages) && isGone(file));
    const patches = await changedLinesSince(root, commit, files, deleted);
    const renamed = new Set([...patches.values()].map(({ renamedFrom }) => renamedFrom));
    decisions = decisions
      .filter(({ file }) => !renamed.has(file))
      .map(({ file, choice }) => ({ file, ...changedLines(choice, patches.get(file)) }));
  }

  function whyEmpty(passedOver: string): string {
    const elsewhere = `outside ${pathFrom(root, packageDir)}: ${listFiles(project, outside)}. Run testbite there to judge them.`;
    if (inside.length === 0) {
      return outside.length === 0 ? `There are no changes ${since}.` : `All changes ${since} lie ${elsewhere}`;
    }
    const rest = outside.length === 0 ? '' : ` Other changes lie ${elsewhere}`;
    return `The changes ${since} hold nothing to mutate: ${passedOver}.${rest}`;
  }
  return toScope(project, decisions, { description: `changes ${since}`, whyEmpty });
}

function changedLines(choice: Choice, patch: FilePatch | undefined): Omit<Decision, 'file'> {
  const nothing = (reason: string): Omit<Decision, 'file'> => ({ choice: leftOut(reason), lines: [] });
  if ('reason' in choice || patch?.isNew) return { choice, lines: 'all' };
  if (patch === undefined) return nothing('no line differs, line endings aside');
  // Removing a line of code leaves nothing to mutate, but removing one from a test changes what it checks.
  const cuts = choice.kind === 'test' ? patch.cuts.map((line) => ({ first: Math.max(line, 1), last: line + 1 })) : [];
  const lines = [...patch.written, ...cuts];
  if (lines.length > 0) return { choice, lines };
  if (patch.cuts.length > 0) return nothing('lines were only removed');
  return nothing(patch.renamedFrom === undefined ? 'no line differs, line endings aside' : 'only renamed');
}

/** A conflict that is resolved on disk but not staged yet is ordinary work. */
function refuseConflicts(project: Project, files: string[], states: Map<string, Change['state']>): void {
  const conflicted = files.filter(
    (file) => states.get(file) === 'unmerged' && /^<{7,} /m.test(readSource(project, file).text),
  );
  if (conflicted.length === 0) return;
  throw usageError(
    `There are unresolved merge conflicts in ${listFiles(project, conflicted)}.`,
    'Resolve them, then run testbite again.',
  );
}
