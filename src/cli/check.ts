/** `testbite check`: runs the job, keeps its report for `verify`, and presents it. */

import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { check } from '../jobs/check.ts';
import { assess, gatesFor } from '../jobs/gates.ts';
import { checkShard } from '../jobs/shard.ts';
import { openProject } from '../project/project.ts';
import { keepAsLastReport } from '../reports/last-report.ts';
import { joinLines } from '../reports/plain.ts';
import { PLAIN } from '../reports/style.ts';
import { gateLine } from '../reports/totals.ts';
import type { CheckRequest } from './check-command.ts';
import { checkRenders } from './check-renders.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runCheck(request: CheckRequest): Promise<number> {
  const { options, shard, gates } = request;
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'survived',
    job: (hooks) =>
      shard ? checkShard(project, { ...options, ...hooks }, shard, gates) : check(project, { ...options, ...hooks }),
    finish: (result) => deliver(result, project, request),
  });
}

/** Resolves to the exit code. */
export async function deliver(
  result: CheckResult,
  project: Project,
  { gates, presentation }: CheckRequest,
): Promise<number> {
  const assessment = assess(result, gatesFor(result, project.config, gates));
  const json = keepAsLastReport(result, project);
  await present(presentation, checkRenders(result, assessment, json));
  if (result.shard && !['text', 'github'].includes(presentation.format)) {
    // Or the exit code alone would read as gates that passed.
    process.stderr.write(joinLines(assessment.gates.map((gate) => gateLine(gate, PLAIN))));
  }
  return assessment.exitCode;
}
