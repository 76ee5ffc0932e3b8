/** Reads the files that a job is about, and finds their mutants. */

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Mutant } from '../core/mutant.ts';
import { isWithin } from '../core/paths.ts';
import type { Project, Scope, ScopedFile } from '../core/project.ts';
import type { StaleWaiver } from '../core/result.ts';
import { LineIndex, type Lines, type Source } from '../core/source.ts';
import type { Subject } from '../engine/target.ts';
import { languageOf, languages } from '../languages/index.ts';
import { pythonPackageOf } from '../project/python/index.ts';
import { resolveScope } from '../project/scope.ts';
import { readSource } from '../project/source.ts';
import type { CheckOptions } from './options.ts';
import { isPython } from './parts.ts';
import { editsOn, readSavedReport, type SavedFile, type SavedReport } from './saved/report.ts';
import { editedWaivedFiles, findStale } from './stale-waivers.ts';
import { unmaskedEdits } from './unmasking.ts';
import { isUnsampled } from './sample.ts';
import { withWaivers } from './waivers.ts';

export async function findSubjects(
  project: Project,
  options: CheckOptions,
): Promise<{ scope: Scope; subjects: Subject[]; staleWaivers: StaleWaiver[] }> {
  const { mutants, python } = options;
  const [{ scope, subjects }, edited] = await Promise.all([
    mutants === undefined ? scopedSubjects(project, options) : savedSubjects(project, mutants, python),
    editedWaivedFiles(project, options),
  ]);
  const read = new Map(subjects.map(({ source }) => [source.file, source]));
  const staleWaivers = await findStale(project, (file) => {
    return read.get(file) ?? (edited.has(file) ? sourceOf(project, file, python) : undefined);
  });
  return { scope, subjects, staleWaivers };
}

async function scopedSubjects(project: Project, options: CheckOptions): Promise<{ scope: Scope; subjects: Subject[] }> {
  const scope = await resolveScope(project, options, languages);
  return { scope, subjects: await Promise.all(scope.sources.map((file) => subjectOf(project, file, options.python))) };
}

async function savedSubjects(
  project: Project,
  path: string,
  python?: string,
): Promise<{ scope: Scope; subjects: Subject[] }> {
  const report = await readSavedReport(resolve(project.cwd, path));
  const readSubject = async (saved: SavedFile): Promise<Subject> => {
    const subject = await savedSubject(project, report, saved, python);
    const open = report.folder === undefined ? undefined : await perhapsOnceWaived(project, subject, saved);
    for (const [at, { status, reason }] of saved.mutants.entries()) {
      const mutant = subject.mutants[at]!;
      if (status === 'Ignored' && !open?.has(mutant)) mutant.ignored = reason ?? 'ignored in the saved report';
    }
    return { ...subject, mutants: await withWaivers(project, subject.source, subject.mutants) };
  };
  const description = `the mutants of ${path}`;
  const emptyBecause = `The report ${path} has no mutants.`;
  return {
    scope: { description, emptyBecause, sources: [], changedTests: [], skipped: [] },
    subjects: await Promise.all(report.files.map(readSubject)),
  };
}

/** Of the ignored mutants of testbite's own report, those that no filter or sample accounts for. Today's waivers decide. */
async function perhapsOnceWaived(project: Project, subject: Subject, saved: SavedFile): Promise<Set<Mutant>> {
  const ignored = subject.mutants.filter((_, at) => {
    const verdict = saved.mutants[at]!;
    return verdict.status === 'Ignored' && !isUnsampled(verdict);
  });
  if (ignored.length === 0) return new Set();
  const own = await mutantsOf(project, subject.source, 'all');
  const filtered = new Set(own.filter((mutant) => mutant.ignored !== undefined).map(({ id }) => id));
  return new Set(ignored.filter(({ id }) => !filtered.has(id)));
}

/** `python` is the user's choice of interpreter. */
export async function sourceOf(project: Project, file: string, python?: string): Promise<Source> {
  if (!isPython(file)) return readSource(project, file);
  const source = { file, interpreter: (await pythonPackageOf(project, file, python)).interpreter.path };
  return { ...source, text: await languageOf(file)!.decode!(source, readFileSync(join(project.root, file))) };
}

export async function subjectOf(project: Project, { file, lines }: ScopedFile, python?: string): Promise<Subject> {
  const source = await sourceOf(project, file, python);
  const mutants = await withWaivers(project, source, await mutantsOf(project, source, lines));
  return { source, language: languageOf(file)!, lines, mutants };
}

/** Before any waiver. */
export function mutantsOf({ config }: Project, source: Source, lines: Lines): Promise<Mutant[]> {
  const { operators, callees } = config.ignore;
  return languageOf(source.file)!.mutants(source, { lines, ignoreOperators: operators, ignoreCallees: callees });
}

/** Its mutants are in the order of the report's. Throws a `UserError` when the file is gone or has changed. */
export async function savedSubject(
  project: Project,
  report: SavedReport,
  saved: SavedFile,
  python?: string,
): Promise<Subject> {
  const source = await sourceOf(project, locate(project, report, saved), python);
  const language = languageOf(source.file)!;
  const edits = editsOn(saved, source).map((edit, at) => ({ ...edit, id: saved.mutants[at]!.id }));
  // Only testbite's own reports are masked.
  const real = report.folder === undefined ? edits : await unmaskedEdits(source, edits);
  if (!real.every((edit) => edit !== undefined)) {
    throw usageError(
      `Mutant ${edits[real.indexOf(undefined)]!.id} of ${saved.file} holds a masked secret, and cannot be made again.`,
      'Use the report that it first came from, or write a new one with `testbite check`.',
    );
  }
  const mutants = await language.adopt(source, real);
  const index = new LineIndex(source.text);
  const firstLines = new Set(mutants.map(({ span }) => index.position(span.start).line));
  return { source, language, mutants, lines: [...firstLines].map((line) => ({ first: line, last: line })) };
}

function locate(project: Project, report: SavedReport, saved: SavedFile): string {
  const path = resolve(report.folder === undefined ? project.cwd : join(project.root, report.folder), saved.file);
  const real = existsSync(path) ? realpathSync(path) : undefined;
  if (real === undefined || !isWithin(real, project.root) || real.includes('/node_modules/', project.root.length)) {
    throw usageError(
      `The report names ${saved.file}, which is not a file of this project.`,
      'Run testbite in the folder where the report was made, or write a new report with `testbite check`.',
    );
  }
  if (!languageOf(real)) {
    throw usageError(
      `The report names ${saved.file}, which testbite cannot mutate.`,
      'Use a report of JavaScript, TypeScript, Vue, Svelte and Python files.',
    );
  }
  return relative(project.root, real);
}
