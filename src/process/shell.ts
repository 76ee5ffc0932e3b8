/** Runs a shell command that the user gave, as the user: in their folder, and in no sandbox. */

import { spawn } from 'node:child_process';
import { killGroup } from './processes.ts';

const STDERR_KEPT = 16 * 1024;

interface ShellCall {
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: string;
  /** Once it has printed more than this, it is ended. */
  mostBytes: number;
  signal: AbortSignal;
}

interface ShellResult {
  /** The exit code, or the name of the signal that ended it. */
  status: number | string;
  stdout: Buffer;
  stderr: string;
}

const running = new Set<number>();
process.on('exit', () => running.forEach(killGroup));

/** Whatever the command started ends with it. */
export function runShell(command: string, { cwd, env, stdin, mostBytes, signal }: ShellCall): Promise<ShellResult> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn('/bin/sh', ['-c', command], { cwd, env, detached: true });
    child.on('error', reject);
    const group = child.pid;
    if (group === undefined) return;
    running.add(group);

    const printed: Buffer[] = [];
    let bytes = 0;
    let stderr = '';
    const finish = (status: ShellResult['status']): void => {
      if (!running.delete(group)) return;
      killGroup(group);
      signal.removeEventListener('abort', stop);
      // A process that left the group may still hold the pipes.
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      resolve({ status, stdout: Buffer.concat(printed), stderr });
    };
    const stop = (): void => finish('SIGKILL');
    signal.addEventListener('abort', stop);
    child.stdout.on('data', (chunk: Buffer) => {
      printed.push(chunk);
      if ((bytes += chunk.length) > mostBytes) stop();
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(0, STDERR_KEPT)));
    child.on('exit', (code, name) => {
      killGroup(group);
      setTimeout(() => finish(code ?? name!), 2000).unref();
    });
    child.on('close', (code, name) => finish(code ?? name!));
    // It need not read its input.
    child.stdin.on('error', () => {}).end(stdin);
  });
}
