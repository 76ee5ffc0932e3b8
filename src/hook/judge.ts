/** Runs `check` on the lines of a change, once for each config that governs some of them. */

import { basename, dirname, join } from 'node:path';
import { usageError, UserError } from '../core/errors.ts';
import { groupBy } from '../core/group.ts';
import type { Project, Scope } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { overlaps } from '../core/source.ts';
import { examine } from '../jobs/check.ts';
import { sourceOf, subjectOf } from '../jobs/subjects.ts';
import { languageOf, languages } from '../languages/index.ts';
import { firstWith, pathFrom, upwards } from '../project/folders.ts';
import { type Layout, openProject } from '../project/project.ts';
import { type Decision, listFiles, toScope } from '../project/scope-draft.ts';
import { secretsOf } from '../project/secrets.ts';
import { chooseFound } from '../project/selection.ts';
import { textOf } from '../project/source.ts';
import type { FileChange } from './change.ts';
import { type Concern, concernsIn, refusalAsConcern } from './concerns.ts';
import { probesFor } from './probes.ts';
import { CONFIG } from './watched.ts';

export interface Judgement {
  concerns: Concern[];
  /** Sentences for the user on what could not be judged. They are masked. */
  gaps: string[];
  isOutOfTime: boolean;
  faults: unknown[];
}

/** `deadline` is in milliseconds since 1970. */
export async function judge({ root, cwd }: Layout, changes: FileChange[], deadline: number): Promise<Judgement> {
  const judgement: Judgement = { concerns: [], gaps: [], isOutOfTime: false, faults: [] };
  const groups = groupBy(changes, ({ file }) => firstWith(CONFIG, upwards(dirname(join(root, file)), root)) ?? root);
  for (const [folder, group] of groups) {
    let project: Project | undefined;
    try {
      project = await openProject(folder);
      const below = group.map((change) => ({ ...change, file: pathFrom(project!.root, join(root, change.file)) }));
      const result = await checkChange(project, below, deadline);
      if (!result) continue;
      judgement.concerns.push(...concernsIn(result, (file) => pathFrom(cwd, join(folder, file))));
      judgement.gaps.push(...gapsIn(result));
      judgement.isOutOfTime ||= result.stopped !== undefined;
    } catch (error) {
      const problem = project && error instanceof UserError && (await secretsOf(project)).redactData(error.problem);
      const concern = problem ? refusalAsConcern(problem) : undefined;
      if (concern) judgement.concerns.push(concern);
      else judgement.faults.push(error);
    }
  }
  return judgement;
}

async function checkChange(
  project: Project,
  changes: FileChange[],
  deadline: number,
): Promise<CheckResult | undefined> {
  const scope = await scopeOf(project, changes);
  const files = [...scope.sources, ...scope.changedTests].map(({ file }) => file);
  const conflicted = files.filter((file) => /^<{7} [^]*^>{7} /m.test(textOf(join(project.root, file))));
  if (conflicted.length > 0) {
    const cause = `There are unresolved merge conflicts in ${listFiles(project, conflicted)}.`;
    throw usageError(cause, 'Resolve them, then run `testbite check`.');
  }

  const written = await Promise.all(scope.sources.map((file) => subjectOf(project, file)));
  const added = await probesFor(project, changes, written, scope.changedTests.length > 0);
  const probes = added.map(({ source }) => source.file);
  if (files.length + probes.length + scope.skipped.length === 0) return undefined;
  const subjects = [...written.filter(({ source }) => !probes.includes(source.file)), ...added];

  const maxTime = Math.max(deadline - Date.now(), 1) / 1000;
  const found = Promise.resolve({ scope, subjects, staleWaivers: [] });
  const { result, secrets } = await examine(project, { maxTime }, undefined, () => found);
  const fromRoot = (file: string): string => pathFrom(project.root, join(project.cwd, file));
  const tests = [];
  for (const test of result.placebos?.tests ?? [])
    if (await isEdited(project, scope, fromRoot(test.file), test.line)) tests.push(test);
  const judged = result.files.filter(({ source }) => !probes.includes(fromRoot(source.file)));
  // Where the agent wrote code, the rest of what its tests run is someone else's work.
  const own = judged.map((file) => ({
    ...file,
    mutants: file.mutants.filter(({ viaTests }) => !viaTests || scope.sources.length === 0),
  }));
  const edited = scope.changedTests.map(({ file }) => basename(file));
  const gaps = (result.placebos?.gaps ?? []).filter((gap) => edited.some((name) => gap.includes(name)));
  return secrets.redactData({ ...result, files: own, placebos: { tests, gaps } });
}

async function scopeOf(project: Project, changes: FileChange[]): Promise<Scope> {
  const choices = await chooseFound(project, { files: changes.map(({ file }) => file), top: project.cwd }, languages);
  const decisions = changes.flatMap(({ file, written, cuts }): Decision[] => {
    const choice = choices.get(file)!;
    const around = choice.kind === 'test' ? cuts.map((line) => ({ first: Math.max(line, 1), last: line + 1 })) : [];
    const lines = [...written.map((line) => ({ first: line, last: line })), ...around];
    return lines.length > 0 ? [{ file, choice, lines }] : [];
  });
  return toScope(project, decisions, { description: "the agent's change", whyEmpty: (passedOver) => passedOver });
}

/** Whether the change touches the test that is declared on this line. */
async function isEdited(project: Project, { changedTests }: Scope, file: string, line: number): Promise<boolean> {
  const edited = changedTests.find((test) => test.file === file);
  if (!edited) return false;
  const { tests } = await languageOf(file)!.outline(await sourceOf(project, file));
  return overlaps(
    edited.lines,
    tests.findLast(({ first, last }) => first <= line && line <= last) ?? { first: line, last: line },
  );
}

function gapsIn({ skipped, files, stopped, setAside, placebos }: CheckResult): string[] {
  const open = files
    .flatMap(({ mutants }) => mutants)
    .filter(({ verdict, viaTests }) => !viaTests && ['Pending', 'RuntimeError'].includes(verdict.status));
  const isExplained = stopped !== undefined || setAside.some(({ kind }) => kind === 'failing');
  return [
    ...(placebos?.gaps ?? []).map((gap) => `a placebo test may have been missed, because ${gap}.`),
    ...skipped.map(({ file, reason }) => `${file} was not checked: ${reason}.`),
    ...(open.length > 0 && !isExplained
      ? [`${open.length} of the change's mutants got no verdict. \`testbite check\` tells why.`]
      : []),
  ];
}
