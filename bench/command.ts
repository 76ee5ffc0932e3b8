/** Runs a command to its end and times it by the wall clock. Every child of the benchmark starts here. */

import { spawn } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { BenchError } from './errors.ts';
import { WORK } from './paths.ts';

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  /** The exit codes that are no fault. Default: 0 alone. */
  accept?: number[];
  onStart?: (pid: number) => void;
}

export interface Finished {
  stdout: string;
  stderr: string;
  seconds: number;
}

const SHOWN_LINES = 30;

export const ENV: NodeJS.ProcessEnv = {
  ...process.env,
  // Whatever starts `node` by name gets the one that runs the benchmark.
  PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  // The projects lie in an ignored folder of this repository, which git must not take for theirs.
  GIT_CEILING_DIRECTORIES: WORK,
};

export function run({ program, args, cwd, env, accept = [0], onStart }: Command): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(program, args, { cwd, env: { ...ENV, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    const shown = [program, ...args].join(' ');
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    child.on('error', (error) => reject(new BenchError(`Could not start \`${shown}\`: ${error.message}`)));
    child.on('close', (code, signal) => {
      const seconds = (performance.now() - started) / 1000;
      if (code !== null && accept.includes(code)) return resolve({ stdout, stderr, seconds });
      const heading = `\`${shown}\` ended with ${code ?? signal} in ${cwd}.`;
      reject(new BenchError([heading, tail(stdout), tail(stderr)].filter(Boolean).join('\n')));
    });
    if (child.pid !== undefined) onStart?.(child.pid);
  });
}

/** A JSON report can be one line of megabytes, so lines are cut too. */
function tail(output: string): string {
  const lines = output.trimEnd().split('\n').slice(-SHOWN_LINES);
  return lines.map((line) => line.slice(0, 300)).join('\n');
}
