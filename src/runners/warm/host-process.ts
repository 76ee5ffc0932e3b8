/** testbite's handle on a host, the process in which a test runner stays warm. */

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Child, Copy } from '../../core/runner.ts';
import type { FromHost, Lane, ToHost } from '../../runtime/protocol.ts';

const HOST = fileURLToPath(new URL('../../runtime/host/main.js', import.meta.url));
const KINDS = new Set(['configured', 'ready', 'ran', 'needs-copy', 'closed', 'unsure']);

export type Reply = FromHost | { kind: 'ended'; outOfMemory: boolean };

export interface HostCommand {
  /** The name of its folder in `runtime/`. */
  runner: string;
  /** The folder of the runner's own package. */
  runnerDir: string;
  nodeFlags?: string[];
  env: Record<string, string>;
  /** Where it runs, relative to the project's root. */
  dir: string;
  /** Files that bear on every run, such as those of variables. From the project's root. */
  unseenInputs?: string[];
}

export class HostProcess {
  readonly child: Child;
  /** By lane. */
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #ended: Reply | undefined;

  /**
   * As Node.js starts, it reads the package.json of its folder, and remembers one that is missing. So a host that
   * `isEarly`, and does not wait for the copy to be built, starts elsewhere.
   */
  constructor(copy: Copy, command: HostCommand, { isEarly = false } = {}) {
    const { runner, runnerDir, nodeFlags = [], dir, env, unseenInputs: variableFiles } = command;
    const argv = [process.execPath, ...nodeFlags, HOST, runner, runnerDir, join(copy.root, dir)];
    this.child = copy.launch({ argv, dir, startsOutside: isEarly, env, variableFiles, channel: 'advanced' });
    this.child.onMessage((message) => {
      const reply = message as (FromHost & Lane) | null;
      // The config and the global set-up run in the host, and may send messages of their own.
      if (reply && KINDS.has(reply.kind)) this.#waiting.get(reply.lane)?.(reply);
    });
    void this.child.ended.then(({ outOfMemory }) => {
      this.#ended = { kind: 'ended', outOfMemory };
      for (const settle of this.#waiting.values()) settle(this.#ended);
    });
  }

  /** Rejects as soon as the signal aborts, and leaves the host running, so that it can still be closed properly. */
  ask(lane: number, message: ToHost, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    if (this.#ended) return Promise.resolve(this.#ended);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      this.#waiting.set(lane, (reply) => {
        signal.removeEventListener('abort', abort);
        resolve(reply);
      });
      this.child.send({ ...message, lane });
    });
  }

  async kill(): Promise<void> {
    this.child.kill();
    await this.child.ended;
  }
}
