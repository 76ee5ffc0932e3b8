/** `testbite benchmark`: runs the job, checks the probes or joins saved results, and presents the outcome. */

import { ExitCode } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { benchmark } from '../jobs/benchmark.ts';
import { checkProbes } from '../jobs/benchmark/probes.ts';
import type { BenchmarkResult } from '../jobs/benchmark/result.ts';
import { joinSaved } from '../jobs/benchmark/saved.ts';
import { forgetJob, keepingJob, keepJob } from '../jobs/resume.ts';
import { openProject } from '../project/project.ts';
import { benchmarkJson } from '../reports/benchmark-json.ts';
import { benchmarkMarkdown, benchmarkText, probesText } from '../reports/benchmark-text.ts';
import { printJson } from '../reports/plain.ts';
import type { BenchmarkCall } from './benchmark-command.ts';
import { present, type Presentation } from './output.ts';
import { supervise } from './supervise.ts';

export async function runBenchmark(call: BenchmarkCall, words: string[]): Promise<number> {
  const { files, probes, options, presentation } = call;
  if (files.length > 0) return show(joinSaved(files, options.gateConfidence), presentation);
  const project = await openProject(process.cwd());
  if (probes) return runProbes(project, call);

  const isResumable = (options.models ?? options.modelUrl ?? options.modelCommand) !== undefined;
  return supervise({
    flagged: '',
    job: (hooks) => benchmark(project, { ...options, ...(isResumable ? keepingJob(project, words, hooks) : hooks) }),
    finish(result) {
      const { requests, problems } = result;
      if (isResumable && requests.length + problems.length > 0) keepJob(project, words, requests);
      else if (isResumable) forgetJob(project);
      return show(result, presentation);
    },
  });
}

async function show(result: BenchmarkResult, presentation: Presentation): Promise<number> {
  await present(presentation, {
    json: () => benchmarkJson(result),
    text: (style) => benchmarkText(result, style),
    markdown: result.requests.length > 0 ? undefined : (style) => benchmarkMarkdown(result, style),
    digest: async () => (await import('../reports/digests/benchmark.ts')).benchmarkDigest(result),
  });
  if (result.requests.length > 0) return ExitCode.Waiting;
  return result.problems.length > 0 ? ExitCode.CannotJudge : ExitCode.Ok;
}

function runProbes(project: Project, { options, presentation }: BenchmarkCall): Promise<number> {
  return supervise({
    flagged: '',
    job: (hooks) => checkProbes(project, { ...options, ...hooks }),
    async finish(result) {
      await present(presentation, {
        json: () => printJson(result),
        text: (style) => probesText(result, style),
        digest: async () => (await import('../reports/digests/benchmark.ts')).probesDigest(result),
      });
      if (result.probes.some(({ isSound }) => !isSound)) return ExitCode.GateFailed;
      return result.stopped ? ExitCode.CannotJudge : ExitCode.Ok;
    },
  });
}
