/** The reporter for node:test. */

import type { TestEvent } from 'node:test/reporters';
import { exitSoon, note, noteError, type Phase } from './outcomes.ts';

const PHASES: Partial<Record<string, Phase>> = {
  hookFailed: 'hook',
  unhandledRejection: 'stray',
  uncaughtException: 'stray',
  cancelledByParent: 'stray',
};

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  let waiting = 0;
  let exit: NodeJS.Timeout | undefined;
  for await (const { type, data } of events) {
    if (type === 'test:enqueue' && data.nesting === 0) {
      waiting++;
      clearTimeout(exit);
    }
    if (type === 'test:diagnostic' && /^(?:Error|Warning): /.test(data.message)) noteError('stray', data.message);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    if (data.nesting === 0 && --waiting === 0) exit = exitSoon();
    if (data.skip !== undefined || data.todo !== undefined) continue;
    if (type === 'test:fail') {
      const { error } = data.details;
      const { failureType = '' } = error as { failureType?: string };
      if (failureType !== 'subtestsFailed') noteError(PHASES[failureType] ?? 'test', error.cause ?? error);
    } else if (data.details.type !== 'suite') note('passed');
  }
  yield '';
}
