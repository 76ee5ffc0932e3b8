/** The reporter for node:test. */

import type { TestEvent } from 'node:test/reporters';
import { note, noteError, type Phase } from './outcomes.ts';

const PHASES: Partial<Record<string, Phase>> = {
  hookFailed: 'hook',
  unhandledRejection: 'stray',
  cancelledByParent: 'stray',
};

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  for await (const { type, data } of events) {
    if (type === 'test:diagnostic' && /^(?:Error|Warning): /.test(data.message))
      note({ phase: 'stray', trace: data.message });
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    if (data.skip !== undefined || data.todo !== undefined) note('skipped');
    else if (type === 'test:fail') {
      const { error } = data.details;
      const { failureType = '' } = error as { failureType?: string };
      if (failureType !== 'subtestsFailed') noteError(PHASES[failureType] ?? 'test', error.cause ?? error);
    } else if (data.details.type !== 'suite') note('passed');
  }
  note('finished');
  yield '';
}
