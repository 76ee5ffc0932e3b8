/** The library's jobs that have tests written, and that decide on them. */

import type { ReviewRequest } from '../cli/review-command.ts';
import { ExitCode, usageError } from '../core/errors.ts';
import { catches as catchesJob } from '../jobs/catches.ts';
import { hardenExitCode, huntExitCode, reviewExitCode } from '../jobs/exit-codes.ts';
import { hasRedTests } from '../jobs/gates.ts';
import { harden as hardenJob } from '../jobs/harden.ts';
import { hunt as huntJob } from '../jobs/hunt.ts';
import { assessHunt } from '../jobs/hunt/gate.ts';
import { review as reviewJob, type ReviewAction } from '../jobs/review.ts';
import { catchesJson } from '../reports/catches.ts';
import { hardenJson } from '../reports/harden-json.ts';
import { huntReport } from '../reports/hunt-json.ts';
import { keepHardened } from '../reports/last-report.ts';
import { printJson } from '../reports/plain.ts';
import { reviewJson } from '../reports/review-json.ts';
import type { CatchesReport, ReviewReport } from '../reports/shapes/review.ts';
import type { HardenReport, HuntReport } from '../reports/shapes/trial.ts';
import { call } from './call.ts';
import type { Ended } from './ended.ts';
import type { CallOptions, HardenOptions, HuntOptions, ReviewOptions } from './options.ts';

export function harden(given: HardenOptions): Promise<Ended<HardenReport>> {
  return call('harden', given, async (project, { options, allowFailing }, hooks) => {
    const result = await hardenJob(project, { ...options, model: given.model, ...hooks });
    keepHardened(result, project);
    return { json: hardenJson(result), exitCode: hardenExitCode(result, hasRedTests(result.before, { allowFailing })) };
  });
}

export function hunt(given: HuntOptions): Promise<Ended<HuntReport>> {
  return call('hunt', given, async (project, { options }, hooks) => {
    const result = await huntJob(project, { ...options, model: given.model, ...hooks });
    const gate = assessHunt(result, options.gateConfidence);
    return { json: printJson(huntReport(result, gate)), exitCode: huntExitCode(result, gate) };
  });
}

export function review(given: ReviewOptions): Promise<Ended<ReviewReport>> {
  return call('review', given, async (project, request, hooks) => {
    const result = await reviewJob(project, actionOf(request, given.text), { ...request.options, ...hooks });
    return { json: reviewJson(result), exitCode: reviewExitCode(result) };
  });
}

function actionOf({ ids, accept, drop, edit, try: tried }: ReviewRequest, text: string | undefined): ReviewAction {
  if (edit !== undefined && text !== undefined) return { kind: 'edit', id: edit, text };
  if ((edit ?? text) !== undefined)
    throw usageError(
      'review() got only one of edit and text.',
      'Give the id of the test as edit, and its new text as text.',
    );
  if (tried !== undefined) return { kind: 'try', id: tried };
  return (accept ?? drop) ? { kind: 'decide', accept: accept ?? [], drop: drop ?? [] } : { kind: 'list', ids };
}

export function catches(given: CallOptions): Promise<Ended<CatchesReport>> {
  return call('catches', given, async (project) => ({ json: catchesJson(catchesJob(project)), exitCode: ExitCode.Ok }));
}
