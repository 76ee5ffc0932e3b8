/** testbite's handle on a host, the process in which Vitest stays warm. It asks one thing at a time. */

import { fileURLToPath } from 'node:url';
import type { Child, Copy } from '../../core/runner.ts';
import type { FromHost, ToHost } from '../../runtime/vitest/protocol.ts';

const HOST = fileURLToPath(new URL('../../runtime/vitest/host.js', import.meta.url));
const KINDS = new Set(['configured', 'ready', 'ran', 'closed', 'unsure']);

export type Reply = FromHost | { kind: 'ended'; outOfMemory: boolean };

export class HostProcess {
  readonly child: Child;
  #settle: ((reply: Reply) => void) | undefined;
  #ended: Reply | undefined;

  constructor(copy: Copy, dir: string, env: Record<string, string>) {
    this.child = copy.launch({ argv: [process.execPath, HOST], dir, env, channel: true });
    // The config and the global set-up run in the host, and may send messages of their own.
    this.child.onMessage((message) => {
      if (KINDS.has((message as { kind?: string } | null)?.kind ?? '')) this.#settle?.(message as FromHost);
    });
    void this.child.ended.then(({ outOfMemory }) => {
      this.#ended = { kind: 'ended', outOfMemory };
      this.#settle?.(this.#ended);
    });
  }

  /** Rejects as soon as the signal aborts, and leaves the host running, so that it can still be closed properly. */
  ask(message: ToHost, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      this.#settle = (reply) => {
        // The answer to a question that was given up may still come.
        if (message.kind === 'close' && reply.kind !== 'closed' && reply.kind !== 'ended') return;
        signal.removeEventListener('abort', abort);
        resolve(reply);
      };
      if (this.#ended) this.#settle(this.#ended);
      else this.child.send(message);
    });
  }

  async kill(): Promise<void> {
    this.child.kill();
    await this.child.ended;
  }
}
