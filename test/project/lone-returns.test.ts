import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { differenceOf } from '../../src/hook/difference.ts';
import { sketchOf } from '../../src/hook/sketch.ts';
import { decode } from '../../src/languages/python/decode.ts';
import { openProject } from '../../src/project/project.ts';
import { readSource } from '../../src/project/source.ts';
import { code, folder, isolate, repository } from './folder.ts';

isolate();

const withReturns = (text: string): string => text.replaceAll('\n', '\r');

test('a lone carriage return is read as a line feed, in both languages', async () => {
  const text = 'a\rb\r\nc\r';
  const { path } = folder({ 'a.ts': text, 'a.py': text });
  expect(readSource(await openProject(path), 'a.ts').text).toBe('a\nb\r\nc\n');
  expect(await decode({ file: 'a.py' }, readFileSync(join(path, 'a.py')))).toBe('a\nb\r\nc\n');
});

test('the changed lines are those of a clean file', async () => {
  const repo = repository({ 'all.ts': withReturns(code()), 'cleaned.ts': withReturns(code()), 'clean.ts': code() });
  repo.write({ 'all.ts': withReturns(code({ 3: 'x', 6: 'y' })), 'cleaned.ts': code(), 'clean.ts': code({ 2: 'x' }) });
  repo.git('config', 'diff.noprefix', 'true');
  expect(await repo.sources()).toEqual(['all.ts:3,6', 'clean.ts:2']);
});

test('one stray carriage return moves the changed lines below it', async () => {
  const repo = repository({ 'a.ts': code({ 2: 'x\ry' }) }).write({ 'a.ts': code({ 2: 'x\ry', 6: 'z' }) });
  expect(await repo.sources()).toEqual(['a.ts:7']);
});

test('the hook counts the same lines', () => {
  const [before, after] = [code(), code({ 3: 'x' })].map((text) => sketchOf('a.ts', withReturns(text)).lines);
  expect(differenceOf(before!, after!)).toEqual({ written: [3], cuts: [] });
});
