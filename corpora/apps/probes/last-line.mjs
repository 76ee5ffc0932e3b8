import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

test('probe', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'stock-'));
  /** @type {(words: string, input?: string) => import('node:child_process').SpawnSyncReturns<string>} */
  const stock = (words, input = '') =>
    spawnSync(process.env.TESTBITE_BIN, words.split(' '), { cwd, input, encoding: 'utf8' });
  stock('receive -', 'nuts,5');
  assert.equal(stock('report').stdout, 'nuts,5\n');
});
