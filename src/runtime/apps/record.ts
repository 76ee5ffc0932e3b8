/**
 * Stands between a test and the program, and logs each call with its streams, as `node record.js LOG NAMES PROGRAM ARGS`.
 * NAMES are the variables to note. Its pipes are not quite the test's, so no verdict rests on such a run.
 */

import { spawn } from 'node:child_process';
import { appendFileSync, fstatSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import type { Call } from './call.ts';

const MOST_BYTES = 64 * 1024;
const DRAIN_MS = 200;
const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** Node.js makes sockets, on which `/dev/stdin` cannot be opened. A shell makes a pipe, and need not wait for its writer. */
const THROUGH_A_PIPE = 'exec 3<&0; { cat <&3 2>/dev/null & } | "$0" "$@" 3<&-';

const [log, names, program, ...args] = process.argv.slice(2) as [string, string, string, ...string[]];
const env = Object.entries(process.env).filter((pair): pair is [string, string] => names.split(',').includes(pair[0]));
const note = (call: Partial<Call>): void => appendFileSync(log, `${JSON.stringify({ pid: process.pid, ...call })}\n`);
note({ cwd: process.cwd(), args, env: Object.fromEntries(env) });

const input = fstatSync(0);
const child = input.isFIFO()
  ? spawn('/bin/sh', ['-c', THROUGH_A_PIPE, program, ...args])
  : spawn(program, args, { stdio: [input.isSocket() ? 'pipe' : 'inherit', 'pipe', 'pipe'] });
const stdin = child.stdin ? tap(process.stdin, child.stdin) : undefined;
const [stdout, stderr] = [tap(child.stdout!, process.stdout), tap(child.stderr!, process.stderr)];
for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));

let hasEnded = false;
child.on('close', end).on('exit', (code, signal) => setTimeout(end, DRAIN_MS, code, signal));

function tap(from: Readable, to: Writable): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  from.on('data', (chunk: Buffer) => {
    if (bytes < MOST_BYTES) chunks.push(chunk);
    bytes += chunk.length;
  });
  from.on('error', () => {}).pipe(to.on('error', () => from.destroy()));
  return () => Buffer.concat(chunks).toString();
}

function end(code: number | null, signal: NodeJS.Signals | null): void {
  if (hasEnded) return;
  hasEnded = true;
  const exitCode = code ?? 128 + constants.signals[signal!];
  note({ stdin: stdin?.(), stdout: stdout(), stderr: stderr(), exitCode });
  process.stdout.write('', () => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(exitCode);
  });
}
