import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Project } from '../../src/core/project.ts';
import { RUNNERS } from '../../src/runners/known.ts';

const TOOLCHAINS = join(import.meta.dirname, '../toolchains');

function plainCommand(command: string, tests: string[] = []): string {
  const step = { command, argv: command.split(' '), env: {} };
  const where = { project: { root: TOOLCHAINS } as Project, dir: command.startsWith('jest') ? 'jest-30' : 'vitest-4' };
  return RUNNERS.find((runner) => runner.recognises(step))!.detect(step, { ...where, tests }).plain.shown;
}

test.each([
  ['vitest --hideSkippedTests run', 'vitest run --hideSkippedTests'],
  ['vitest --disable-console-intercept run unit', 'vitest run unit --disable-console-intercept'],
  ['vitest run --coverage.thresholds.100 unit', 'vitest run unit'],
  ['vitest run --coverage.provider v8 --project dev', 'vitest run --project dev'],
  ['vitest run --silent passed-only unit', 'vitest run unit --silent passed-only'],
  ['jest --timers fake --testURL http://localhost unit', 'jest unit --timers fake --testURL http://localhost'],
  ['jest --bail 2 --coverageReporters text lcov --ci unit', 'jest unit --ci'],
  ['node --unhandled-rejections strict --test a.js', 'node --unhandled-rejections=strict --test a.js'],
])('tells a value from a choice of tests in `%s`', (script, plain) => {
  expect(plainCommand(script)).toBe(plain);
});

test('--tests replaces the choice that follows a switch', () => {
  expect(plainCommand('vitest run --sequence.shuffle unit', ['other'])).toBe('vitest run other --sequence.shuffle');
});
