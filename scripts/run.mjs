/** Runs a step of the set-up. Steps run side by side, since much of each is waiting for a registry. */

import { spawn } from 'node:child_process';

/** Prints to stderr, which leaves stdout to the command that follows. Resolves to whether the step ended well. */
export function run(program, args, options = {}) {
  return new Promise((resolve) => {
    spawn(program, args, { ...options, stdio: ['ignore', 2, 2] })
      .on('error', (error) => console.error(error.message))
      .on('close', (status) => {
        // The others go on to their ends, so that none is left running or half done.
        if (status !== 0) process.exitCode = 1;
        resolve(status === 0);
      });
  });
}
