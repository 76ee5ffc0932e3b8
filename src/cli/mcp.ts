/** `testbite mcp`: serves until its input ends, or a signal comes. */

import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { ExitCode, usageError } from '../core/errors.ts';
import { Bounds } from '../mcp/bounds.ts';
import { serve } from '../mcp/server.ts';
import type { ModelJob } from '../mcp/tool.ts';
import { parseArguments } from './arguments.ts';
import type { McpRequest } from './mcp-command.ts';
import { supervise } from './supervise.ts';

export async function runMcp({ roots, idleTime }: McpRequest): Promise<number> {
  const bounds = new Bounds(process.cwd(), roots);
  // Whatever a library logs would break the protocol.
  globalThis.console = new Console(process.stderr);
  if (process.stdin.isTTY) process.stderr.write('Waiting for an MCP client on stdin. Press Ctrl-C to stop.\n');
  const exitCode = await supervise({
    flagged: 'survived',
    job: ({ signal }) => serve({ bounds, idleMs: idleTime * 1000, jobOf }, signal!),
    finish: () => Promise.resolve(ExitCode.Ok),
  });
  // A job that would not end is left to the janitor.
  setTimeout(() => process.exit(exitCode), 500).unref();
  return exitCode;
}

function jobOf(words: string[], cwd: string): ModelJob {
  const request = parsedIn(cwd, words);
  if (request.command === 'harden' || request.command === 'hunt') return request;
  throw usageError(`The job that waits is \`testbite ${words[0]}\`, which no tool runs.`, 'Run `testbite resume`.');
}

/** The parser makes paths relative to the current folder. */
function parsedIn(cwd: string, words: string[]): ReturnType<typeof parseArguments> {
  const before = process.cwd();
  process.chdir(cwd);
  try {
    return parseArguments(words);
  } finally {
    process.chdir(existsSync(before) ? before : '/');
  }
}
