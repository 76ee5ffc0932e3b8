/** Hands the terminal, or a CI job's log, to a program that is not the project's code. */

import { spawnSync } from 'node:child_process';

/** Whether it ended well. As in git, the command goes through a shell, so that it may have flags. */
export function runEditor(command: string, path: string): boolean {
  return spawnSync('/bin/sh', ['-c', `${command} "$1"`, 'editor', path], { stdio: 'inherit' }).status === 0;
}

/** Its exit code, unless a signal has ended it. */
export function runScript(script: string, words: string[], env?: Record<string, string>): number | undefined {
  return (
    spawnSync(process.execPath, [script, ...words], { stdio: ['ignore', 1, 2], env: { ...process.env, ...env } })
      .status ?? undefined
  );
}
