/** Turns a command line into a checked request, and runs nothing. */

import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { usageError } from '../core/errors.ts';
import type { Gates, ShardNumber } from '../core/result.ts';
import type { CheckOptions, VerifyOptions } from '../jobs/options.ts';
import type { WaiveAction } from '../jobs/waive.ts';
import { type BenchmarkCall, benchmarkRequest } from './benchmark-command.ts';
import type { CatchesRequest } from './catches-command.ts';
import { claimsRequest, type ClaimsRequest } from './claims-request.ts';
import { type HardenRequest, hardenRequest } from './harden-command.ts';
import { type HuntRequest, huntRequest } from './hunt-command.ts';
import { type MatrixRequest, matrixRequest, type ScaffoldRequest, scaffoldRequest } from './matrix-command.ts';
import { defineInit, type InitRequest } from './init-command.ts';
import { defineDoctor, type DoctorRequest } from './doctor-command.ts';
import { defineSkill, type SkillRequest } from './skill-command.ts';
import { defineHook, type HookRequest } from './hook-command.ts';
import { defineMcp, type McpRequest } from './mcp-command.ts';
import { refuseOverwriting, type Presentation } from './output.ts';
import { defineCommands } from './program.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';
import { type ResumeRequest, resumeRequest } from './resume-command.ts';
import { type ReviewRequest, reviewRequest } from './review-command.ts';
import { waiveAction, type WaiveFlags } from './waive-action.ts';

export interface CheckRequest {
  command: 'check';
  options: CheckOptions;
  shard?: ShardNumber;
  watch?: boolean;
  gates: Gates;
  presentation: Presentation;
}

export interface VerifyRequest {
  command: 'verify';
  options: VerifyOptions;
  presentation: Presentation;
}

export interface ReportRequest {
  command: 'report';
  /** None means the last report. */
  files: string[];
  gates: Gates;
  presentation: Presentation;
}

export interface WaiveRequest {
  command: 'waive';
  action: WaiveAction;
  python?: string;
  presentation: Presentation;
}

/** `print` carries the help or the version. */
type Request =
  | CheckRequest
  | HardenRequest
  | HuntRequest
  | ResumeRequest
  | ReviewRequest
  | ClaimsRequest
  | MatrixRequest
  | ScaffoldRequest
  | WaiveRequest
  | CatchesRequest
  | VerifyRequest
  | ReportRequest
  | InitRequest
  | DoctorRequest
  | SkillRequest
  | HookRequest
  | McpRequest
  | BenchmarkCall
  | { command: 'print'; text: string };

export function parseArguments(argv: string[]): Request {
  let text = '';
  const program = new Command().exitOverride().configureOutput({ writeOut: (part) => (text += part), writeErr() {} });
  const { check, harden, hunt, resume, review, claims, matrix, scaffold, waive, catches, verify, report, benchmark } =
    defineCommands(program);

  let request: Request | undefined;
  check.action((paths: string[]) => {
    if (program.args[0] !== 'check') refuseMistypedCommand(program, paths[0]);
    request = checkRequest(paths, check.opts());
  });
  harden.action((paths: string[]) => {
    request = hardenRequest(paths, harden.opts());
  });
  hunt.action((paths: string[]) => {
    request = huntRequest(paths, hunt.opts());
  });
  resume.action(() => {
    request = resumeRequest(resume);
  });
  review.action((ids: string[]) => {
    request = reviewRequest(ids, review.opts());
  });
  claims.action((paths: string[]) => {
    request = claimsRequest(paths, claims.opts());
  });
  matrix.action((paths: string[]) => {
    request = matrixRequest(paths, matrix.opts());
  });
  scaffold.action((file: string) => {
    request = scaffoldRequest(file, scaffold.opts());
  });
  waive.action((words: string[]) => {
    const flags = waive.opts<WaiveFlags & OutputFlags>();
    const presentation = presentationOf({ ...flags, format: 'text' });
    request = { command: 'waive', action: waiveAction(words, flags), python: flags.python, presentation };
  });
  catches.action(() => {
    request = { command: 'catches', presentation: presentationOf(catches.opts()) };
  });
  verify.action((file: string | undefined) => {
    request = verifyRequest(file, verify.opts());
  });
  report.action((files: string[]) => {
    request = reportRequest(files, report.opts());
  });
  benchmark.action((files: string[]) => {
    request = benchmarkRequest(files, benchmark);
  });
  program.commandsGroup('Set up:');
  for (const define of [defineInit, defineDoctor, defineSkill, defineHook, defineMcp])
    define(program, (given) => (request = given));
  program.helpCommand('help [command]', 'print the help of a command');

  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) {
      const isCommand = program.commands.some((known) => known.name() === argv[0]);
      // The flags of a mistyped command are unknown to `check`, which is not the news.
      if (!isCommand && error.code === 'commander.unknownOption') refuseMistypedCommand(program, argv[0]);
      const cause = error.code === 'commander.help' ? `There is no command "${argv[1]}".` : error.message;
      const command = isCommand ? argv[0] : 'check';
      throw usageError(cause.replace(/^error: /, ''), `Run \`testbite ${command} --help\` for what it takes.`);
    }
  }
  return request ?? { command: 'print', text };
}

/** `check` is the default, so a word that is no command would be taken for a path. */
function refuseMistypedCommand({ commands }: Command, word: string | undefined): void {
  if (word === undefined || !/^\w[\w-]*$/.test(word) || existsSync(word)) return;
  const usages = commands.map((command) => {
    const words = [command.name(), ...command.registeredArguments.map((argument) => `[${argument.name()}]`)];
    return `\`testbite ${words.join(' ')}\``;
  });
  throw usageError(
    `"${word}" is not a command, nor a file or folder here.`,
    `The commands are ${new Intl.ListFormat('en-GB').format(usages)}. See \`testbite --help\`.`,
  );
}

function checkRequest(
  paths: string[],
  flags: CheckOptions & Gates & OutputFlags & { shard?: ShardNumber; watch?: boolean },
): CheckRequest {
  const { shard, watch } = flags;
  const options = checkOptionsOf(paths, flags);
  return { command: 'check', options, shard, watch, gates: gatesOf(flags), presentation: presentationOf(flags) };
}

function verifyRequest(report: string | undefined, flags: VerifyOptions & OutputFlags): VerifyRequest {
  const { sample, prune, tests, runner, testCommand, python, maxTime, output = [] } = flags;
  if (report !== undefined) refuseOverwriting([report], output);
  return {
    command: 'verify',
    options: { report, sample, prune, tests, runner, testCommand, python, maxTime },
    presentation: presentationOf(flags),
  };
}

function reportRequest(files: string[], flags: Gates & OutputFlags): ReportRequest {
  return { command: 'report', files, gates: gatesOf(flags), presentation: presentationOf(flags) };
}

function gatesOf({ failUnder, minCoverage, failOnSurvivors, failOnPlacebo, allowFailing }: Gates): Gates {
  return { failUnder, minCoverage, failOnSurvivors, failOnPlacebo, allowFailing };
}
