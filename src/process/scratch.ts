/**
 * The temporary folder of one command, and the janitor that outlives it: whatever ends testbite, even `kill -9`,
 * the janitor then ends its workers and deletes the folder.
 */

import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cannotJudge } from '../core/errors.ts';

const JANITOR = fileURLToPath(new URL('janitor.js', import.meta.url));

// A shell does the waiting, so that a command that ends well never pays for a second Node.js. Its input ends when
// testbite does, and the last line that it read lists the process groups that were alive.
const WAIT_THEN_CLEAN = `while read -r line; do alive=$line; done
[ -z "$alive" ] && rm -rf -- "$2" || exec "$0" "$1" "$2" $alive`;

export class Scratch {
  readonly dir: string;
  readonly #janitor: ChildProcess;
  readonly #groups = new Set<number>();

  constructor() {
    try {
      // Runners match patterns such as `test` against absolute paths, so the name leaves that word out.
      this.dir = realpathSync(mkdtempSync(join(tmpdir(), 'bite-')));
    } catch (error) {
      throw cannotJudge(
        `Cannot make a folder in ${tmpdir()} for the private copy: ${(error as Error).message}`,
        'Set TMPDIR to a folder that you can write.',
      );
    }
    this.#janitor = spawn('/bin/sh', ['-c', WAIT_THEN_CLEAN, process.execPath, JANITOR, this.dir], {
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#janitor.stdin?.on('error', () => {});
  }

  /** Has the janitor answer for a process group until the returned function is called. */
  watch(group: number): () => void {
    const tell = (): unknown => this.#janitor.stdin?.write(`${[...this.#groups].join(' ')}\n`);
    this.#groups.add(group);
    tell();
    return () => {
      this.#groups.delete(group);
      tell();
    };
  }

  /** Deleting many files takes a while, and no one need wait for it. */
  close(): void {
    this.#janitor.stdin?.destroy();
    this.#janitor.unref();
  }
}
