import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { leaveOnShelf, readFromShelf, takeFromShelf, tidyShelf, writeToShelf } from '../../src/process/shelf.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

let shelf: string;
beforeEach(() => {
  const tmp = folder();
  shelf = join(tmp.path, `testbite-${process.getuid!()}`);
  vi.stubEnv('TMPDIR', tmp.path);
});
afterEach(() => void vi.useRealTimers());

test('gives a folder to one taker, and only under its own key', () => {
  leaveOnShelf('a', folder({ file: '' }).path, 1);
  const { path } = folder();
  const taken = ['b', 'a', 'a'].map((key, n) => takeFromShelf(key, join(path, String(n))));
  expect(taken).toEqual([false, true, false]);
  expect(readdirSync(join(path, '1'))).toEqual(['file']);
});

test('keeps only the latest text of a key', () => {
  for (const text of ['one', 'two']) writeToShelf('a', text);
  expect([readFromShelf('a'), readdirSync(shelf).length]).toEqual(['two', 1]);
});

test('drops what is too large, too much or too old', () => {
  leaveOnShelf('huge', folder().path, 9 * 2 ** 30);
  expect(readdirSync(shelf)).toEqual([]);

  vi.useFakeTimers({ toFake: ['Date'] });
  for (let n = 0; n < 33; n++) {
    writeToShelf(String(n), 'text');
    vi.advanceTimersByTime(1);
  }
  tidyShelf(folder().path);
  expect([readFromShelf('0'), readFromShelf('1')]).toEqual([undefined, 'text']);

  vi.advanceTimersByTime(8 * 24 * 60 * 60 * 1000);
  expect(readFromShelf('1')).toBeUndefined();
  tidyShelf(folder().path);
  expect(readdirSync(shelf)).toEqual([]);
});

test('uses no folder that others can enter, and no link', () => {
  mkdirSync(shelf);
  chmodSync(shelf, 0o755);
  writeToShelf('a', 'text');
  expect(readdirSync(shelf)).toEqual([]);

  rmSync(shelf, { recursive: true });
  symlinkSync(folder().path, shelf);
  writeToShelf('a', 'text');
  expect(readdirSync(shelf)).toEqual([]);
});

test('keeps nothing under TESTBITE_KEEP=off', () => {
  vi.stubEnv('TESTBITE_KEEP', 'off');
  writeToShelf('a', 'text');
  leaveOnShelf('b', folder().path, 1);
  expect(existsSync(shelf)).toBe(false);
});
