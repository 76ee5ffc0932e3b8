/** The reporter for Vitest. */

import { note, noteError } from './outcomes.ts';

interface Task {
  filepath?: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[]; hooks?: Record<string, string> };
}

export default class Reporter {
  #state: { getFiles(): Task[]; getUnhandledErrors(): unknown[] } | undefined;

  onInit({ state }: { state: never }): void {
    this.#state = state;
  }

  /** Vitest 3 calls this and the next, and the versions before and after it only one of them. */
  onFinished(): void {
    this.#state?.getFiles().forEach(noteTask);
    for (const error of this.#state?.getUnhandledErrors() ?? []) noteError('stray', error);
    this.#state = undefined;
  }

  onTestRunEnd(): void {
    this.onFinished();
  }
}

function noteTask({ filepath, tasks, result }: Task): void {
  const { state, errors = [], hooks = {} } = result ?? {};
  // A hook that threw is still marked as running.
  const isOfHook = (at: number): boolean =>
    hooks.beforeEach === 'run' || (hooks.afterEach === 'run' && at === errors.length - 1);
  for (const [at, error] of errors.entries())
    noteError(filepath && !tasks?.length ? 'load' : tasks || isOfHook(at) ? 'hook' : 'test', error);
  if (tasks) tasks.forEach(noteTask);
  else if (state === 'pass') note('passed');
}
