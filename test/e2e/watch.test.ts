import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { mutantsIn, project, type Toolchain, verdictOn } from './project.ts';

test.for([
  ['vitest run', 4, "import { test } from 'vitest';"],
  ['jest', 'jest-30', ''],
  ['node --test', 'mocha-12', "import test from 'node:test';"],
] as [string, Toolchain, string][])(
  '--watch judges each save, and keeps `%s` warm',
  async ([script, toolchain, head]) => {
    const isJest = script === 'jest';
    const source = (body: string) => `${isJest ? 'exports.sum' : 'export const sum'} = (a, b) => ${body};`;
    const testing = (body: string) =>
      `${head}\n${isJest ? "const { sum } = require('./src/sum.js');" : "import { sum } from './src/sum.js';"}
    test('sums', () => { if (${body}) throw new Error('wrong'); });`;
    const subject = project(
      {
        'package.json': { type: isJest ? 'commonjs' : 'module', scripts: { test: script } },
        'dev.log': '',
        'src/sum.js': source('a + b'),
        'sum.test.js': testing('sum(2, 0) !== 2'),
      },
      toolchain,
    );
    subject.env.NODE_DEBUG = 'testbite';
    const { child, ended } = subject.start('check', 'src', '--watch', '--format', 'json', '--output', 'report.json');
    const printed = { stdout: '', stderr: '' };
    child.stdout!.on('data', (text) => (printed.stdout += text));
    child.stderr!.on('data', (text) => (printed.stderr += text));
    const round = async (file?: string, text = '') => {
      Object.assign(printed, { stdout: '', stderr: '' });
      // In one step: on a busy machine, a file that is emptied and then filled counts as saved twice.
      writeFileSync(join(subject.home.path, 'draft'), text);
      if (file) renameSync(join(subject.home.path, 'draft'), join(subject.path, file));
      const isOver = () => printed.stderr.includes('Watching') && /^$|\n}\n$/.test(printed.stdout);
      await vi.waitUntil(isOver, { timeout: 60_000, interval: 100 });
      const mutants = printed.stdout ? mutantsIn(printed.stdout) : [];
      return { status: (edit: string) => verdictOn(mutants, edit).split(' ')[0], log: printed.stderr };
    };

    const logging = setInterval(() => writeFileSync(join(subject.path, 'dev.log'), String(Date.now())), 50);
    try {
      expect((await round()).status('a - b')).toBe('Survived');
      const stricter = await round('sum.test.js', testing('sum(2, 3) !== 5'));
      expect(stricter.status('a - b')).toBe('Killed');
      expect(stricter.log).toContain('Changed: sum.test.js');
      expect((await round('src/sum.js', source('a +'))).log).toContain('src/sum.js:1');
      const edited = await round('src/sum.js', source('b + a - 0'));
      expect([edited.status('b - a'), edited.status('b + a + 0')]).toEqual(['Killed', 'Survived']);
      expect(stricter.log + edited.log).not.toMatch(/host \d starts/);
      const commented = await round('sum.test.js', `/** @jest-environment node */\n${testing('sum(2, 3) !== 5')}`);
      expect(commented.log).toMatch(/host \d starts/);
      expect((await round('more.test.js', testing("sum('2', 1) === 0"))).log).toContain('more.test.js: passed');
    } finally {
      clearInterval(logging);
      child.kill('SIGINT');
    }
    expect((await ended).code).toBe(130);
    await vi.waitFor(() => expect(readdirSync(subject.tmp.path)).toEqual([]), 10_000);
  },
);
