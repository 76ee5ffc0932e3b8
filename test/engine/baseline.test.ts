import { expect, test } from 'vitest';
import { PLAIN, type TestGroup } from '../../src/core/run.ts';
import type { Worker } from '../../src/core/runner.ts';
import { type Unmutated, warmBaselines } from '../../src/engine/baseline.ts';
import type { Crew } from '../../src/engine/crew.ts';

test.for([
  ['one reason stops the first few, and the rest are not tried', (): string => 'no worker starts', 3],
  ['each has a reason of its own, and all are tried', (id: string): string => `${id} is odd`, 20],
] as const)('when the fast runner is unsure of test files, %s', async ([, reasonFor, count]) => {
  const groups = Array.from({ length: 20 }, (_, at): TestGroup => ({ id: String(at), files: [`${at}.test.js`] }));
  const tried = new Set<string>();
  const run: Worker['run'] = ({ group }) => {
    tried.add(group.id);
    return Promise.resolve({ unsure: reasonFor(group.id) });
  };
  const each = async <T>(items: T[], work: (worker: Partial<Worker>, item: T) => Promise<void>): Promise<void> => {
    for (const item of items) await work({ run }, item);
  };
  const { signal } = new AbortController();
  const options: Unmutated = {
    overlay: PLAIN,
    detailed: new Set(),
    known: [],
    sidelined: new Map(),
    confirmed: [],
    signal,
  };
  const warm = await warmBaselines({ groups, suite: {}, each } as unknown as Crew, options);
  expect(warm).toEqual({ baselines: [], unsure: reasonFor('0'), red: [] });
  expect(tried.size).toBe(count);
});
