/** Hands the terminal to the user's own editor. */

import { spawnSync } from 'node:child_process';

/** Whether it ended well. As in git, the command goes through a shell, so that it may have flags. */
export function runEditor(command: string, path: string): boolean {
  return spawnSync('/bin/sh', ['-c', `${command} "$1"`, 'editor', path], { stdio: 'inherit' }).status === 0;
}
