/** Runs a job with its progress shown, and turns a signal into an early end with a partial result. */

import { constants } from 'node:os';
import { UserError } from '../core/errors.ts';
import type { JobOptions } from '../jobs/options.ts';
import { showProgress } from './progress.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const GRACE_MS = 5000;
/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const ECHO_MS = 200;

interface Steps<Result> {
  /** The progress line's word for what the job flags. */
  flagged: string;
  job(hooks: Pick<JobOptions, 'signal' | 'onProgress'>): Promise<Result>;
  /** Reports the result, whole or partial, and names the exit code. */
  finish(result: Result): Promise<number>;
}

/** Resolves to the exit code. After a signal, that is the one a shell would give. */
export async function supervise<Result>(steps: Steps<Result>): Promise<number> {
  const progress = showProgress(process.stderr, process.env, steps.flagged);
  const controller = new AbortController();
  let stop: { exitCode: number; at: number; deadline: NodeJS.Timeout } | undefined;

  function onSignal(signal: (typeof SIGNALS)[number]): void {
    if (stop) {
      if (performance.now() - stop.at > ECHO_MS) process.exit(stop.exitCode);
      return;
    }
    const exitCode = 128 + constants.signals[signal];
    stop = { exitCode, at: performance.now(), deadline: setTimeout(() => process.exit(exitCode), GRACE_MS) };
    progress.close();
    process.stderr.write(signal === 'SIGINT' ? 'Stopping. Press Ctrl-C again to quit at once.\n' : 'Stopping.\n');
    controller.abort();
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const result = await steps
      .job({ signal: controller.signal, onProgress: (event) => progress.update(event) })
      .finally(() => {
        progress.close();
        clearTimeout(stop?.deadline);
      });
    const exitCode = await steps.finish(result);
    return stop?.exitCode ?? exitCode;
  } catch (error) {
    // Ctrl-C also reaches helpers such as git, whose failure is then no news.
    const expected = error instanceof UserError || (error instanceof Error && error.name === 'AbortError');
    if (stop && expected) return stop.exitCode;
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
