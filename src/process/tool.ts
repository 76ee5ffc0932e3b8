/** Runs a trusted helper program, such as git, to its end. The user's code never starts here. */

import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export interface ToolResult {
  /** 127 when the program is missing. */
  code: number;
  stdout: string;
  stderr: string;
}

export function runTool(
  program: string,
  args: string[],
  options: { cwd: string; env?: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<ToolResult> {
  return new Promise((resolve) => {
    execFile(program, args, { ...options, maxBuffer: Infinity }, (error, stdout, stderr) => {
      const failed = typeof error?.code === 'number' ? error.code : error?.code === 'ENOENT' ? 127 : 1;
      resolve({ code: error ? failed : 0, stdout, stderr });
    });
  });
}

/** By testbite's own `PATH`. That of a copy starts with folders that its tests can write. */
export function locateTool(program: string): string {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((dir) => isAbsolute(dir));
  return folders.map((dir) => join(dir, program)).find((path) => existsSync(path)) ?? program;
}

export function succeeds([program, ...args]: string[]): boolean {
  return spawnSync(program!, args, { cwd: '/', stdio: 'ignore' }).status === 0;
}

/** The words as the shell would pass them to a program. They must hold nothing that runs a command. */
export function expandWildcards(words: string, cwd: string): string[] {
  const printed = execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${words}`], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return printed.split('\0').slice(0, -1);
}
