/** What a request says of testing a command-line program. */

import { fenced } from '../../../models/wording.ts';
import type { Front } from '../front.ts';

const AIMS = [
  'Exit codes: 0 on success, and not 0 on each documented failure, also when only one of several inputs is bad.',
  'Both streams: results on stdout with nothing mixed in, so that a pipe can parse them, and errors on stderr.',
  'Input from stdin as from a file: empty, with no last newline, with CRLF, not ASCII, and larger than a pipe holds (over 64 KB), which is also a size for output. A reader that leaves early, as `| head -1`.',
  'The files left behind: their exact content, and that no others appear. Files that must not change: after a dry run, a refusal, or a failure halfway. Compare them before and after.',
  'Odd names and values: spaces, quotes, commas, accents, a leading dash, the empty string, 0, negative numbers, 9 before 10, and both sides of each limit.',
  'Options in combination, their short and long forms, their defaults, and which wins of an option, a variable and a config file.',
  'State over several calls: the same call twice, a call after a failed one, and what one subcommand writes as another reads it.',
];

const RULES = [
  'Start the program only by the path in `TESTBITE_BIN`, in a scratch folder that the test makes for itself. Set up state through the program, or through files whose format is documented.',
  'What is usual for such programs is not promised. Where no requirement gives the number of a failing exit code, assert only that it is not 0.',
  'Check the exit code of a call before you parse its output, and assert on each call before you make the next: a finding shows the last call.',
  'There is no terminal and no network. The user may be root, so do not rely on file permissions. Keep a test under 15 calls.',
];

// A pipe of Node.js is a socket, on which a program cannot open /dev/stdin.
const JAVASCRIPT = `import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const scratch = () => mkdtempSync(join(tmpdir(), 'cli-'));

function run(cwd, args, { input = '', env = {}, pipe = '' } = {}) {
  const line = \`cat | "$TESTBITE_BIN" "$@" \${pipe}\`;
  const { status, stdout, stderr, error } = spawnSync('/bin/sh', ['-c', line, 'sh', ...args], {
    cwd, input, env: { ...process.env, HOME: cwd, ...env }, encoding: 'utf8', timeout: 20_000, maxBuffer: 2 ** 26,
  });
  if (status === null) throw error ?? new Error('The shell was killed.');
  return { status, stdout, stderr };
}`;

const PYTHON = `import os
import subprocess


def run(cwd, *args, input="", env=None, pipe=""):
    done = subprocess.run(
        ["/bin/sh", "-c", f'"$TESTBITE_BIN" "$@" {pipe}', "sh", *args],
        cwd=cwd, input=input.encode(), env={**os.environ, "HOME": str(cwd), **(env or {})},
        capture_output=True, timeout=20,
    )
    done.stdout, done.stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    return done`;

export function adviceFor(isPython: boolean): Front['advice'] {
  const scratch = isPython ? '`tmp_path`' : '`scratch()`';
  return {
    aims: AIMS,
    harness: [
      `\`TESTBITE_BIN\` holds the path of the program, as one executable file. Put this helper in your file, and give it a new folder from ${scratch} in each test. That is also the program's home folder. With a \`pipe\` such as \`| head -1\`, the exit code is the reader's.`,
      fenced(isPython ? PYTHON : JAVASCRIPT),
    ],
    rules: RULES,
  };
}
