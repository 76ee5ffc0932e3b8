/** Keeps the JSON of a run as the last report, which `verify`, `waive` and `report` read. */

import { relative, sep } from 'node:path';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import type { HardenResult } from '../jobs/harden.ts';
import { saveLastReport } from '../store/last-report.ts';
import { checkJson } from './check-json.ts';

/** Returns its JSON. One with no mutants does not replace the last. */
export function keepAsLastReport(result: CheckResult, project: Project): string {
  const json = checkJson(result, relative(project.root, project.cwd).replaceAll(sep, '/') || '.');
  if (result.files.some(({ mutants }) => mutants.length > 0)) saveLastReport(project, json);
  return json;
}

/** So that `waive` knows the ids in the report of `harden`, unless written tests have put it out of date. */
export function keepHardened({ before, receipts }: HardenResult, project: Project): void {
  if (receipts === undefined) keepAsLastReport(before, project);
}
