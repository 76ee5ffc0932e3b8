/** The reporter for Mocha. */

import type { EventEmitter } from 'node:events';
import { exitSoon, note, noteError } from './outcomes.ts';

/** Mocha calls it with `new`. */
function report(runner: EventEmitter): void {
  runner.on('pass', () => note('passed'));
  runner.on('fail', ({ type }: { type?: string }, error: { uncaught?: boolean }) =>
    noteError(error.uncaught ? 'stray' : type === 'hook' ? 'hook' : 'test', error),
  );
  // Mocha may let one go by.
  process.on('unhandledRejection', (error) => noteError('stray', error));
  runner.on('end', exitSoon);
}

export { report as 'module.exports' };
