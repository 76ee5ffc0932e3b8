/** `testbite check`: runs the job, keeps its report for `verify`, and presents it. */

import { relative, sep } from 'node:path';
import { check } from '../jobs/check.ts';
import { assess } from '../jobs/gates.ts';
import { openProject } from '../project/project.ts';
import { checkJson } from '../reports/check-json.ts';
import { checkText } from '../reports/check-text.ts';
import { saveLastReport } from '../store/last-report.ts';
import type { CheckRequest } from './arguments.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runCheck({ options, gates, presentation }: CheckRequest): Promise<number> {
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'survived',
    job: (hooks) => check(project, { ...options, ...hooks }),
    async finish(result) {
      const assessment = assess(result, {
        ...gates,
        failUnder: gates.failUnder ?? project.config.failUnder,
        minCoverage: gates.minCoverage ?? project.config.minCoverage,
      });
      const json = checkJson(result, relative(project.root, project.cwd).replaceAll(sep, '/') || '.');
      if (result.files.some(({ mutants }) => mutants.length > 0)) saveLastReport(project, json);
      await present(presentation, { json: () => json, text: (style) => checkText(result, assessment, style) });
      return assessment.exitCode;
    },
  });
}
