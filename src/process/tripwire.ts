/** Spares a look at every file of a large folder, where the kernel can tell which of them were touched. */

import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isRunning } from './processes.ts';
import { unlessRefused } from './shelf.ts';

const HELPER = fileURLToPath(new URL('tripwire.py', import.meta.url));
/** A version manager's shim is slow to start. */
const SYSTEM_PYTHON = '/usr/bin/python3';
const PATIENCE_MS = 10_000;
const POLL_MS = 1;

/** The user's editor and the tests need watches too, so half of those that the system allows are left to them. */
let watchesInUse = 0;

interface Setting {
  dir: string;
  /** About how many files and folders it holds. */
  size: number;
  /** A folder to make, for the helper's answers. */
  answers: string;
}

export class Tripwire {
  readonly #setting: Setting;
  #helper: ChildProcess | undefined;
  #asked = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
    const { dir, size, answers } = setting;
    const allowed = Number(unlessRefused(() => readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) ?? 0);
    if (watchesInUse + size > allowed / 2) return;
    watchesInUse += size;
    mkdirSync(answers);
    const args = ['-I', '-S', '-B', '-X', 'utf8', HELPER, dir, answers];
    this.#helper = spawn(existsSync(SYSTEM_PYTHON) ? SYSTEM_PYTHON : 'python3', args, {
      cwd: '/',
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#helper.on('error', () => this.close()).on('exit', () => this.close());
    this.#helper.stdin?.on('error', () => {});
  }

  /** Waits until all is watched, and says whether it is. Call it while the folder is known to be right. */
  arm(): boolean {
    return this.#await('ready') !== undefined;
  }

  /**
   * The absolute paths touched since the last call. Each, with all below it, is no longer watched while it exists.
   * `undefined` when that is not known, and the caller has to look at everything.
   */
  touched(): string[] | undefined {
    this.#helper?.stdin?.write(`${++this.#asked}\n`);
    return this.#await(String(this.#asked));
  }

  close(): void {
    if (!this.#helper) return;
    watchesInUse -= this.#setting.size;
    this.#helper.stdin?.destroy();
    this.#helper.kill('SIGKILL');
    this.#helper.unref();
    this.#helper = undefined;
  }

  /** A copy is restored between two runs with no turn of the event loop, so the answer comes in a file. */
  #await(name: string): string[] | undefined {
    if (this.#helper?.pid === undefined) return undefined;
    const answer = join(this.#setting.answers, name);
    const [deadline, pause] = [performance.now() + PATIENCE_MS, new Int32Array(new SharedArrayBuffer(4))];
    while (performance.now() < deadline && isRunning(this.#helper.pid)) {
      if (existsSync(answer)) return JSON.parse(readFileSync(answer, 'utf8')) as string[];
      Atomics.wait(pause, 0, 0, POLL_MS);
    }
    this.close();
    return undefined;
  }
}
