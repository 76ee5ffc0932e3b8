/** testbite's handle on one process of _testbite/probe, which answers its requests in turn. */

import type { Child, Copy } from '../../core/runner.ts';
import { lastWords, withoutCopyPaths } from '../../runners/output.ts';
import type { Ground } from '../prober.ts';

const MOST_MEMORY_MB = 2048;
/** Its forks have limits of their own, so only an import that never ends takes this long. */
const LONGEST_START_MS = 60_000;

export class ProbeProcess {
  readonly #child: Child;
  readonly #signal: AbortSignal;
  readonly #lost: Promise<never>;
  readonly #waiting: ((answer: unknown) => void)[] = [];

  constructor({ suites, signal }: Ground, copy: Copy, env: Record<string, string>) {
    const argv = ['python', '-m', '_testbite.probe'];
    this.#signal = signal;
    this.#child = copy.launch({ argv, dir: suites.dir, env, python: suites.python, channel: 'json' });
    this.#child.limitMemory(MOST_MEMORY_MB);
    this.#child.onMessage((answer) => this.#waiting.shift()?.(answer));
    const kill = (): void => this.#child.kill();
    signal.addEventListener('abort', kill);
    this.#lost = this.#child.ended.then(() => {
      signal.removeEventListener('abort', kill);
      signal.throwIfAborted();
      const said = withoutCopyPaths(lastWords(this.#child.output()), copy).split('\n').at(-1);
      throw new Error(`Python ended as it loaded or called the project${said ? `: ${said}` : '.'}`);
    });
    this.#lost.catch(() => {});
  }

  async start<Answer>(settings: object): Promise<Answer> {
    const timer = setTimeout(() => this.#child.kill(), LONGEST_START_MS);
    try {
      return await this.ask<Answer>(settings);
    } finally {
      clearTimeout(timer);
    }
  }

  ask<Answer>(request: object): Promise<Answer> {
    this.#signal.throwIfAborted();
    const answer = new Promise<Answer>((resolve) => this.#waiting.push((said) => resolve(said as Answer)));
    this.#child.send(request);
    return Promise.race([answer, this.#lost]);
  }

  async close(): Promise<void> {
    this.#child.kill();
    await this.#child.ended;
  }
}
