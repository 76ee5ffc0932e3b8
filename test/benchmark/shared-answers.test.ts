/** What a buggy version borrows of the correct one's answers, and what it keeps. */

import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withSharedAnswers } from '../../src/jobs/benchmark/shared-answers.ts';
import { folder } from '../project/folder.ts';

test('lends the answers but not their cost, and keeps what was paid for though the hunt fails', async () => {
  const { path } = folder({ 'shared/a.txt': '', 'shared/cost.json': '', 'own/b.txt': '', 'own/stale.json': '' });
  const [own, shared] = [join(path, 'own'), join(path, 'shared')];
  let seen: string[] = [];
  const hunt = withSharedAnswers(own, shared, async (store) => {
    seen = readdirSync(store);
    writeFileSync(join(store, 'c.txt'), '');
    rmSync(join(store, 'stale.json'));
    throw new Error('stopped');
  });
  await expect(hunt).rejects.toThrow('stopped');
  expect([seen, readdirSync(own), readdirSync(shared)]).toEqual([
    ['a.txt', 'b.txt', 'stale.json'],
    ['b.txt', 'c.txt'],
    ['a.txt', 'cost.json'],
  ]);
});
