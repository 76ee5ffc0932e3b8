#!/usr/bin/env node
/** The `testbite` program. It loads a job only once the command line has asked for it. */

import { ExitCode } from '../core/errors.ts';
import { parseArguments } from './arguments.ts';
import { checkOutputs, type Presentation, print } from './output.ts';

/** The job that has started, for the reports that it owes if it fails. */
let started: { command: string; presentation: Presentation } | undefined;

/** `words` are what `resume` would run again. */
async function run(argv: string[], words = argv): Promise<number> {
  const request = parseArguments(argv);
  if (request.command === 'print') {
    await print(request.text);
    return ExitCode.Ok;
  }
  if ('presentation' in request) {
    checkOutputs(request.presentation.outputs);
    started = request;
  }
  if (request.command === 'harden') return (await import('./harden.ts')).runHarden(request, words);
  if (request.command === 'hunt') return (await import('./hunt.ts')).runHunt(request, words);
  if (request.command === 'benchmark') return (await import('./benchmark.ts')).runBenchmark(request, words);
  if (request.command === 'resume') return (await import('./resume.ts')).runResume(request, run);
  if (request.command === 'review') return (await import('./review.ts')).runReview(request);
  if (request.command === 'claims') return (await import('./claims.ts')).runClaims(request);
  if (request.command === 'matrix') return (await import('./matrix.ts')).runMatrix(request);
  if (request.command === 'scaffold') return (await import('./scaffold.ts')).runScaffold(request);
  if (request.command === 'waive') return (await import('./waive.ts')).runWaive(request);
  if (request.command === 'catches') return (await import('./catches.ts')).runCatches(request);
  if (request.command === 'verify') return (await import('./verify.ts')).runVerify(request);
  if (request.command === 'report') return (await import('./report.ts')).runReport(request);
  if (request.command === 'init') return (await import('./init.ts')).runInit(request);
  if (request.command === 'doctor') return (await import('./doctor.ts')).runDoctor(request);
  if (request.command === 'skill') return (await import('./skill.ts')).runSkill(request);
  if (request.command === 'hook') return (await import('./hook.ts')).runHook(request);
  if (request.command === 'mcp') return (await import('./mcp.ts')).runMcp(request);
  if (request.watch) return (await import('./watch.ts')).runWatch(request);
  return (await import('./check.ts')).runCheck(request);
}

async function fail(error: unknown): Promise<number> {
  const { text, exitCode } = await (await import('./masked-failure.ts')).maskedFailure(error);
  process.stderr.write(text);
  if (started && exitCode !== ExitCode.Usage)
    await (await import('./failure-reports.ts')).presentFailure(started, text);
  return exitCode;
}

let isCrashing = false;

async function crash(error: unknown): Promise<void> {
  if (isCrashing) return;
  isCrashing = true;
  try {
    process.exit(await fail(error));
  } finally {
    process.exit(ExitCode.Bug);
  }
}

// `print` deals with its own errors, and those of stderr have nowhere to go.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});
// Node's own status for a crash is 1, which would read as a failed gate.
process.on('uncaughtException', (error) => void crash(error));

const start = (): Promise<number> => run(process.argv.slice(2));
// Not `process.exit`, which drops whatever a pipe has yet to take.
process.exitCode = await (process.argv[2] === 'hook'
  ? (await import('./hook.ts')).shielded(start)
  : start().catch(fail));
