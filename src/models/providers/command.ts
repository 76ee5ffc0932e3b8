/** A shell command as a model: the prompt on stdin, the answer on stdout. */

import { runShell } from '../../process/shell.ts';
import { decode, MOST_ANSWER_BYTES, TOO_LONG } from '../answer.ts';
import { shortHash } from '../folders.ts';
import type { Provider } from '../provider.ts';

/** The shell's codes for a program that is missing, or cannot be run. */
const NOT_STARTED: unknown[] = [126, 127];

export function commandProvider(command: string, cwd: string): Provider {
  return {
    // The command itself may hold a key.
    name: `command ${shortHash(command)}`,
    width: 4,
    tariff: 'none',
    async call({ kind, testFile = '', prompt }, signal) {
      const env = { ...process.env, TESTBITE_REQUEST_KIND: kind, TESTBITE_TEST_FILE: testFile };
      const call = { cwd, env, stdin: prompt, mostBytes: MOST_ANSWER_BYTES, signal };
      const { status, stdout, stderr } = await runShell(command, call);
      if (stdout.length > MOST_ANSWER_BYTES) return TOO_LONG;
      if (status === 0) return { outcome: 'answered', text: decode(stdout) };
      const ending = typeof status === 'number' ? `exited with ${status}` : `was ended by ${status}`;
      const said = stderr.trim() || decode(stdout).trim();
      return {
        lapse: 'command-failed',
        reason: `the command ${ending}${said && `: ${said}`}`,
        remedy: 'Check that --model-command reads a prompt on stdin, prints its answer and exits with 0.',
        next: NOT_STARTED.includes(status) ? 'halt' : 'go-on',
      };
    },
  };
}
