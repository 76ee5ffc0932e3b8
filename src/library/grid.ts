/** The library's jobs that place tests on the grid of layers and directions. */

import { ExitCode } from '../core/errors.ts';
import { matrixExitCode } from '../jobs/exit-codes.ts';
import { hasRedTests } from '../jobs/gates.ts';
import { matrix as matrixJob } from '../jobs/matrix.ts';
import { scaffold as scaffoldJob } from '../jobs/scaffold.ts';
import { matrixJson, scaffoldJson } from '../reports/matrix-json.ts';
import type { MatrixReport, ScaffoldReport } from '../reports/shapes/matrix.ts';
import { call } from './call.ts';
import type { Ended } from './ended.ts';
import type { MatrixOptions, ScaffoldOptions } from './options.ts';

export function matrix(given: MatrixOptions): Promise<Ended<MatrixReport>> {
  return call('matrix', given, async (project, { options, allowFailing }, hooks) => {
    const result = await matrixJob(project, { ...options, ...hooks });
    return { json: matrixJson(result), exitCode: matrixExitCode(hasRedTests(result, { allowFailing })) };
  });
}

export function scaffold(given: ScaffoldOptions): Promise<Ended<ScaffoldReport>> {
  return call('scaffold', given, async (project, { options }, { signal }) => {
    signal?.throwIfAborted();
    return { json: scaffoldJson(await scaffoldJob(project, options)), exitCode: ExitCode.Ok };
  });
}
