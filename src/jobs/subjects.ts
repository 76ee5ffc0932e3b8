/** Reads the files that a job is about, and finds their mutants. */

import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project, ScopedFile } from '../core/project.ts';
import { LineIndex } from '../core/source.ts';
import type { Subject } from '../engine/target.ts';
import { languageOf } from '../languages/index.ts';
import { readSource } from '../project/source.ts';
import { editsOn, type SavedFile, type SavedReport } from './saved-report.ts';

export async function subjectOf(project: Project, { file, lines }: ScopedFile): Promise<Subject> {
  const language = languageOf(file)!;
  const source = readSource(project, file);
  const { operators, callees } = project.config.ignore;
  const mutants = await language.mutants(source, { lines, ignoreOperators: operators, ignoreCallees: callees });
  return { source, language, lines, mutants };
}

/** Its mutants are in the order of the report's. Throws a `UserError` when the file is gone or has changed. */
export async function savedSubject(project: Project, report: SavedReport, saved: SavedFile): Promise<Subject> {
  const path = resolve(report.folder === undefined ? project.cwd : join(project.root, report.folder), saved.file);
  const real = existsSync(path) ? realpathSync(path) : undefined;
  const language = languageOf(path);
  if (real === undefined || !isWithin(real, project.root) || real.includes('/node_modules/', project.root.length)) {
    throw usageError(
      `The report names ${saved.file}, which is not a file of this project.`,
      'Run testbite in the folder where the report was made, or write a new report with `testbite check`.',
    );
  }
  if (!language) {
    throw usageError(
      `The report names ${saved.file}, which testbite cannot mutate.`,
      'Use a report of JavaScript and TypeScript files.',
    );
  }
  const source = readSource(project, relative(project.root, real));
  const mutants = await language.adopt(source, editsOn(saved, source));
  const index = new LineIndex(source.text);
  const firstLines = new Set(mutants.map(({ span }) => index.position(span.start).line));
  return { source, language, mutants, lines: [...firstLines].map((line) => ({ first: line, last: line })) };
}
