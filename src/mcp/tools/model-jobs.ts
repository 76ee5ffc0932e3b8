/** Runs `harden` or `hunt`, new or resumed, and keeps the job as the command line does. */

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { hasRedTests } from '../../jobs/gates.ts';
import { keepingJob, settleJob } from '../../jobs/resume.ts';
import { answersFolder } from '../../models/folders.ts';
import { keepAsLastReport } from '../../reports/last-report.ts';
import type { Work } from '../desk.ts';
import type { ModelJob } from '../tool.ts';
import { offering } from './check-tests.ts';
import { hardenedSoFar, hardenYield, huntYield, type Yield } from './yield.ts';

const NOT_WRITTEN = 'The job was started with --write or --output, which the server does not carry out.';

export async function carryOut(project: Project, job: ModelJob, words: string[], work: Work<Yield>): Promise<Yield> {
  const hooks = { signal: work.signal, onProgress: work.onProgress };
  // Only `accept_tests` writes a test, and the call has its own time limit.
  const terms = { write: false, maxTime: undefined };
  const notes = job.options.write || job.options.outputs?.length ? [NOT_WRITTEN] : [];
  if (job.command === 'hunt') {
    const { hunt } = await import('../../jobs/hunt.ts');
    const result = await hunt(project, { ...job.options, ...terms, ...keepingJob(project, words, hooks) });
    settleJob(project, words, result.account, result.stopped !== undefined);
    return huntYield(project, job, { ...result, notes: [...notes, ...result.notes] });
  }
  const { harden, modesOf } = await import('../../jobs/harden.ts');
  const isResumable = modesOf(project, job.options).some((mode) => mode !== 'witness');
  const result = await harden(project, {
    ...job.options,
    ...terms,
    ...(isResumable ? keepingJob(project, words, hooks) : hooks),
    onUnderway: offering(work.offer, hardenedSoFar),
  });
  const { before, model, stopped } = result;
  if (!before.stopped) keepAsLastReport(before, project);
  if (model) settleJob(project, words, model.account, stopped !== undefined || hasRedTests(before, {}));
  return hardenYield(project, job, { ...result, notes: [...notes, ...result.notes] });
}

/** Changes with each answer of the agent's, after which an earlier run is of no use. */
export function answersSoFar(project: Project): unknown {
  const folder = answersFolder(project, undefined, 'agent');
  const answers = entriesOf(folder).filter(({ name }) => name.endsWith('.txt'));
  return answers.map(({ name }) => [name, statSync(join(folder, name), { throwIfNoEntry: false })?.size]);
}
