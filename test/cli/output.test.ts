/** Where reports go, and when they are coloured. */

import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { checkOutputs, parseOutput, present, print, refuseOverwriting, wantsColor } from '../../src/cli/output.ts';
import { temporaryFolder } from './folder.ts';

const REPORT = { json: () => '{}', text: ({ color }: { color: boolean }) => (color ? 'coloured' : 'plain') };

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function outputsIn(folder: string, ...names: string[]): ReturnType<typeof parseOutput>[] {
  return names.map((name) => parseOutput(join(folder, name), '--output'));
}

function captureStdout(errorCode?: string): string[] {
  const printed: string[] = [];
  vi.spyOn(process.stdout, 'write').mockImplementation((text, done: unknown) => {
    printed.push(String(text));
    (done as (error: unknown) => void)(errorCode && Object.assign(new Error(errorCode), { code: errorCode }));
    return true;
  });
  return printed;
}

test('an output may not be an input, even through a link', () => {
  const folder = temporaryFolder();
  const input = join(folder, 'in.json');
  for (const name of ['in.json', 'other.json']) writeFileSync(join(folder, name), '{}');
  symlinkSync(input, join(folder, 'link.json'));
  expect(() => refuseOverwriting([input], outputsIn(folder, 'link.json'))).toThrow('would overwrite');
  expect(() => refuseOverwriting([input], outputsIn(folder, 'other.json', 'new.json'))).not.toThrow();
});

test('trying the files leaves them as they were', () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'old.json'), 'old');
  checkOutputs(outputsIn(folder, 'old.json', 'new.txt'));
  expect(readdirSync(folder)).toEqual(['old.json']);
  expect(readFileSync(join(folder, 'old.json'), 'utf8')).toBe('old');
});

test('refuses a file that cannot be written', () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'folder.json'));
  expect(() => checkOutputs(outputsIn(folder, 'folder.json'))).toThrow(/Cannot write .*folder\.json/);
  expect(() => checkOutputs(outputsIn(folder, 'gone/a.json'))).toThrow(/there is no folder .*gone/);
});

test('files get their own format, and never colour', async () => {
  vi.stubEnv('FORCE_COLOR', '1');
  const printed = captureStdout();
  const outputs = outputsIn(temporaryFolder(), 'a.json', 'a.txt');
  await present({ format: 'text', outputs, verbose: false, color: true }, REPORT);
  expect(outputs.map(({ file }) => readFileSync(file, 'utf8'))).toEqual(['{}', 'plain']);
  expect(printed).toEqual(['coloured']);
});

test('--no-color outranks the environment', async () => {
  vi.stubEnv('FORCE_COLOR', '1');
  const printed = captureStdout();
  await present({ format: 'text', outputs: [], verbose: false, color: false }, REPORT);
  expect(printed).toEqual(['plain']);
});

test('a file that fails after the run does not cost the printed report', async () => {
  const printed = captureStdout();
  const outputs = outputsIn(temporaryFolder(), 'gone/a.json');
  await expect(present({ format: 'json', outputs, verbose: false, color: false }, REPORT)).rejects.toThrow(
    'Cannot write',
  );
  expect(printed).toEqual(['{}']);
});

test('a closed pipe is quiet, and a full disk is not', async () => {
  captureStdout('EPIPE');
  await expect(print('report')).resolves.toBeUndefined();
  captureStdout('ENOSPC');
  await expect(print('report')).rejects.toThrow('Cannot write to stdout');
});

test.for<[boolean, NodeJS.ProcessEnv, boolean]>([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: '1' }, false],
  [true, { NO_COLOR: '' }, true],
  [true, { TERM: 'dumb' }, false],
  [true, { FORCE_COLOR: '0' }, false],
  [false, { FORCE_COLOR: '', NO_COLOR: '1' }, true],
])('terminal %s with %j: colour %s', ([isTerminal, env, wanted]) => {
  expect(wantsColor(isTerminal, env)).toBe(wanted);
});
