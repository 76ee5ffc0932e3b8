/** What Mocha has reported so far in one run. */

import type { TestFailure } from '../protocol.ts';
import { lineIn } from '../warm/caller.ts';
import type { Located } from '../warm/driver.ts';
import { failureOf } from '../warm/failures.ts';
import type { Runnable, Runner } from './mocha-api.ts';

export class Progress {
  readonly failures: TestFailure[] = [];
  testCount = 0;
  hasEnded = false;
  /** Set when an interval keeps the process from ending. */
  ticksOn = false;
  current: Runnable | undefined;
  readonly reporter: (runner: Runner) => void;
  readonly #lines: Map<Runnable, number> | undefined;

  constructor(wantsLines: boolean) {
    if (wantsLines) this.#lines = new Map();
    const listen = (runner: Runner): void => this.#listen(runner);
    // Mocha calls it with `new`.
    this.reporter = function reporter(runner) {
      listen(runner);
    };
  }

  noteDeclared(test: Runnable): void {
    if (test.file) this.#lines?.set(test, lineIn(new Error().stack, test.file));
  }

  locate(test: Runnable): Located {
    return { file: test.file ?? '', name: test.titlePath().join(' > '), line: this.#lines?.get(test) ?? 0 };
  }

  #listen(runner: Runner): void {
    runner.on('test', (test) => (this.current = test));
    runner.on('test end', () => (this.current = undefined));
    runner.on('pass', () => this.testCount++);
    runner.on('fail', (runnable, error) => {
      const file = runnable.file ?? runnable.parent?.file;
      const test = file ? { ...this.locate(runnable), file } : undefined;
      this.testCount++;
      this.failures.push(failureOf(runnable.type === 'hook' ? 'hook' : 'throw', error, test));
    });
  }
}
