/** Keeps a result of `check` for `verify`, `waive` and `report`. */

import { relative, sep } from 'node:path';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { saveLastReport } from '../store/last-report.ts';
import { checkJson } from './check-json.ts';

/** Returns its JSON. One with no mutants does not replace the last. */
export function keepAsLastReport(result: CheckResult, project: Project): string {
  const json = checkJson(result, relative(project.root, project.cwd).replaceAll(sep, '/') || '.');
  if (result.files.some(({ mutants }) => mutants.length > 0)) saveLastReport(project, json);
  return json;
}
