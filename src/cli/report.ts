/** `testbite report`: presents a saved report, or the join of a run's shards, and applies the gates. */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { assess, type Assessment, gatesFor } from '../jobs/gates.ts';
import { report } from '../jobs/report.ts';
import { openProject } from '../project/project.ts';
import { secretsIn } from '../project/secrets.ts';
import { checkJson } from '../reports/check-json.ts';
import { lastReportPath, saveLastReport } from '../store/last-report.ts';
import type { ReportRequest } from './report-command.ts';
import { checkRenders } from './check-renders.ts';
import { isSameFile, present, refuseOverwriting } from './output.ts';

export async function runReport(request: ReportRequest): Promise<number> {
  const { result, assessment, json, folder } = await assessSaved(await openProject(process.cwd()), request);
  await present(request.presentation, { ...checkRenders(result, assessment, json), folder });
  return assessment.exitCode;
}

/** `folder` is where the run was made. */
export async function assessSaved(
  project: Project,
  { files, gates, presentation }: ReportRequest,
): Promise<{ result: CheckResult; assessment: Assessment; json: string; folder: string }> {
  const inputs = files.length > 0 ? files : [lastReport(project)];
  refuseOverwriting(inputs, presentation.outputs);

  // A report may be from before its secrets were known as such.
  const { result, folder, version, deferredGates } = secretsIn(project, []).redactData(await report(inputs));
  const assessment = assess(result, gatesFor(result, project.config, gates, deferredGates));
  const json = checkJson(result, folder, version);

  // A join ends a run as `check` does, and its text sends the reader to `testbite verify`.
  const isJoin = deferredGates !== undefined;
  const readsLast = inputs.some((input) => isSameFile(input, lastReportPath(project)));
  if (isJoin && !readsLast && result.files.some(({ mutants }) => mutants.length > 0)) saveLastReport(project, json);

  return { result, assessment, json, folder: resolve(project.root, folder) };
}

function lastReport(project: Project): string {
  if (existsSync(lastReportPath(project))) return lastReportPath(project);
  throw usageError(
    'There is no last report to show.',
    'Run `testbite check` first, or name a report: testbite report report.json',
  );
}
