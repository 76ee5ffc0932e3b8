/** The table of commands, and the program's own help. */

import type { Command } from 'commander';
import { VERSION } from '../core/version.ts';
import { defineBenchmark, type BenchmarkCall } from './benchmark-command.ts';
import { defineCatches, type CatchesRequest } from './catches-command.ts';
import { defineCheck, type CheckRequest } from './check-command.ts';
import { defineClaims, type ClaimsRequest } from './claims-command.ts';
import { defineDoctor, type DoctorRequest } from './doctor-command.ts';
import { defineHarden, type HardenRequest } from './harden-command.ts';
import { defineHook, type HookRequest } from './hook-command.ts';
import { defineHunt, type HuntRequest } from './hunt-command.ts';
import { defineInit, type InitRequest } from './init-command.ts';
import { defineMatrix, type MatrixRequest } from './matrix-command.ts';
import { defineMcp, type McpRequest } from './mcp-command.ts';
import { defineReport, type ReportRequest } from './report-command.ts';
import { defineResume, type ResumeRequest } from './resume-command.ts';
import { defineReview, type ReviewRequest } from './review-command.ts';
import { defineScaffold, type ScaffoldRequest } from './scaffold-command.ts';
import { defineSkill, type SkillRequest } from './skill-command.ts';
import { defineVerify, type VerifyRequest } from './verify-command.ts';
import { defineWaive, type WaiveRequest } from './waive-command.ts';

export type Request =
  | CheckRequest
  | HardenRequest
  | HuntRequest
  | ClaimsRequest
  | MatrixRequest
  | ScaffoldRequest
  | BenchmarkCall
  | ResumeRequest
  | ReviewRequest
  | WaiveRequest
  | VerifyRequest
  | ReportRequest
  | CatchesRequest
  | InitRequest
  | DoctorRequest
  | SkillRequest
  | HookRequest
  | McpRequest;

const GROUPS = {
  'Judge and improve tests:': [
    defineCheck,
    defineHarden,
    defineHunt,
    defineClaims,
    defineMatrix,
    defineScaffold,
    defineBenchmark,
  ],
  'Follow up:': [defineResume, defineReview, defineWaive, defineVerify, defineReport, defineCatches],
  'Set up:': [defineInit, defineDoctor, defineSkill, defineHook, defineMcp],
};

const EXAMPLES = `
Examples:
  testbite init                     set up the project, its agents and its CI
  testbite                          judge what changed since the main branch
  testbite src/cart.ts              judge one file
  testbite --fail-under 80          fail if the change scores under 80%
  testbite harden --write           add tests that kill the survivors
  testbite hunt --spec docs/cart.md look for bugs in what changed
  testbite claims --all             tell which public functions the tests prove
  testbite verify                   confirm the last run's verdicts
  testbite waive --all              accept the last run's survivors, so that gates see only new ones
  testbite report 1.json 2.json     join the shards of a run
  testbite check --help             list the flags of a command

Exit codes:
  0 no gate failed    1 a gate failed, or verify disagreed    2 wrong usage
  3 could not judge   4 waiting for your agent's answers      70 a bug in testbite
  130 interrupted`;

/**
 * Adds to a program whose output and exits are already set up, since commands inherit those when they are made. Parsing
 * calls `give`.
 */
export function defineCommands(program: Command, give: (request: Request) => void): void {
  program
    .name('testbite')
    .description('Breaks your changed code on purpose, and tells you which lines no test would miss.')
    .version(VERSION, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', EXAMPLES);
  for (const [title, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(title);
    for (const define of commands) define(program, give);
  }
  program.helpCommand('help [command]', 'print the help of a command');
}
