/** An import, a new name or removed code leaves nothing to mutate, but may break tests. A probe is in scope only to make them run. */

import { dirname, join, posix } from 'node:path';
import type { Project } from '../core/project.ts';
import { holdsCode, instrumentAll, type Subject } from '../engine/target.ts';
import { sourceOf } from '../jobs/subjects.ts';
import { languageOf, languages } from '../languages/index.ts';
import { filesBelow } from '../project/files.ts';
import { roleOf } from '../project/roles.ts';
import { chooseFound } from '../project/selection.ts';
import { textOf } from '../project/source.ts';
import type { FileChange } from './change.ts';
import { holdsSettings } from './watched.ts';

const MOST_TRIED = 20;

/** A probe stands in for any subject of the same file. `runsTests` says that the change has test files, which run by themselves. */
export async function probesFor(
  project: Project,
  changes: FileChange[],
  subjects: Subject[],
  runsTests: boolean,
): Promise<Subject[]> {
  const running = new Set<string>();
  for (const subject of subjects) if (await runs(subject)) running.add(subject.source.file);
  const inScope = new Set(subjects.map(({ source }) => source.file));
  const mayBreak = ({ file, cuts, now }: FileChange): boolean => {
    const role = roleOf(project, file, languages);
    if (inScope.has(file) || (role === 'source' && cuts.length > 0)) return true;
    // A test file that is gone may have been a helper.
    return !runsTests && (holdsSettings(file) || (role === 'test' && now.lines.length === 0));
  };
  const idle = changes.filter((change) => !running.has(change.file) && mayBreak(change));

  const probes: Subject[] = [];
  /** Whether this file makes the tests run, if need be as a new probe. */
  const serves = async (file: string): Promise<boolean> => {
    if (running.has(file)) return true;
    const probe = await probeOf(project, file);
    if (!probe) return false;
    probes.push(probe);
    running.add(file);
    return true;
  };
  let all: string[] | undefined;
  for (const { file } of idle) {
    if (await serves(file)) continue;
    all ??= await filesBelow(project, project.cwd);
    for (const other of nearest(project, file, all)) if (await serves(other)) break;
  }
  return probes;
}

async function runs(subject: Subject): Promise<boolean> {
  return subject.mutants.length > 0 || [...(await instrumentAll([subject]))].some(([, target]) => holdsCode(target));
}

async function probeOf(project: Project, file: string): Promise<Subject | undefined> {
  if (textOf(join(project.root, file)).trim() === '') return undefined;
  const choices = await chooseFound(project, { files: [file], top: project.cwd }, languages);
  if (choices.get(file)?.kind !== 'source') return undefined;
  const probe: Subject = {
    source: await sourceOf(project, file),
    language: languageOf(file)!,
    lines: 'all',
    mutants: [],
  };
  return (await runs(probe)) ? probe : undefined;
}

/** For a runner's config, and a file that is gone or only passes on what others export. */
function nearest(project: Project, file: string, all: string[]): string[] {
  const distance = (other: string): number => {
    const steps = posix.relative(dirname(file), other).split('/');
    return steps.length + 100 * steps.filter((step) => step === '..').length;
  };
  return all
    .filter((other) => languageOf(other) === languageOf(file) && roleOf(project, other, languages) === 'source')
    .toSorted((a, b) => distance(a) - distance(b))
    .slice(0, MOST_TRIED);
}
