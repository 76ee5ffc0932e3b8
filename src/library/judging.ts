/** The library's jobs that judge the tests, or read a report of that. */

import { resolve } from 'node:path';
import { assessSaved } from '../cli/report.ts';
import { ExitCode } from '../core/errors.ts';
import { check as checkJob } from '../jobs/check.ts';
import { claims as claimsJob } from '../jobs/claims.ts';
import { assessClaims } from '../jobs/claims/gate.ts';
import { assess, gatesFor } from '../jobs/gates.ts';
import { checkShard } from '../jobs/shard.ts';
import { exitCodeOf } from '../jobs/verify/outcome.ts';
import { claimsJson } from '../reports/claims-json.ts';
import { keepAsLastReport } from '../reports/last-report.ts';
import type { CheckReport, ClaimsReport, VerifyReport, WaiveReport } from '../reports/shapes/check.ts';
import { verifyJson } from '../reports/verify.ts';
import { waiveJson } from '../reports/waivers.ts';
import { call } from './call.ts';
import type { Ended } from './ended.ts';
import type { CheckOptions, ClaimsOptions, ReportOptions, VerifyOptions, WaiveOptions } from './options.ts';

export function check(given: CheckOptions): Promise<Ended<CheckReport>> {
  return call('check', given, async (project, { options, shard, gates }, hooks) => {
    const all = { ...options, ...hooks };
    const result = await (shard ? checkShard(project, all, shard, gates) : checkJob(project, all));
    const { exitCode } = assess(result, gatesFor(result, project.config, gates));
    return { json: keepAsLastReport(result, project), exitCode };
  });
}

export function claims(given: ClaimsOptions): Promise<Ended<ClaimsReport>> {
  return call('claims', given, async (project, { options, gates }, hooks) => {
    const result = await claimsJob(project, { ...options, ...hooks });
    return { json: claimsJson(result), exitCode: assessClaims(result, gates).exitCode };
  });
}

export function verify(given: VerifyOptions): Promise<Ended<VerifyReport>> {
  return call('verify', given, async (project, { options }, hooks) => {
    const result = await (await import('../jobs/verify.ts')).verify(project, { ...options, ...hooks });
    return { json: verifyJson(result), exitCode: exitCodeOf(result) };
  });
}

export function report(given: ReportOptions): Promise<Ended<CheckReport>> {
  return call('report', given, async (project, request) => {
    const files = request.files.map((file) => resolve(project.cwd, file));
    const { json, assessment } = await assessSaved(project, { ...request, files });
    return { json, exitCode: assessment.exitCode };
  });
}

export function waive(given: WaiveOptions): Promise<Ended<WaiveReport>> {
  return call('waive', given, async (project, { action, python }, { signal }) => {
    signal?.throwIfAborted();
    const result = await (await import('../jobs/waive.ts')).waive(project, action, python);
    return { json: waiveJson(result), exitCode: ExitCode.Ok };
  });
}
