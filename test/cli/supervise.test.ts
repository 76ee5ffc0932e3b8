/** What signals do to a running job. */

import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { supervise } from '../../src/cli/supervise.ts';
import { usageError } from '../../src/core/errors.ts';

let stderr: string;
let exits: unknown[];

beforeEach(() => {
  stderr = '';
  exits = [];
  vi.useFakeTimers();
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((stderr += String(text))));
  vi.spyOn(process, 'exit').mockImplementation((code) => exits.push(code) as never);
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** A job that waits to be aborted, and then ends as `end` does. Its result is printed. */
function start(end: () => Promise<string>): Promise<number> {
  return supervise({
    flagged: 'survived',
    job: ({ signal }) => once(signal!, 'abort').then(end),
    finish: async (result) => {
      process.stderr.write(result);
      return 0;
    },
  });
}

function slowly(): Promise<string> {
  return new Promise((resolve) => setTimeout(resolve, 6000, ''));
}

test('with no signal, the result names the exit code, and no listener is left', async () => {
  const listeners = process.listenerCount('SIGINT');
  expect(await supervise({ flagged: '', job: async () => 3, finish: async (code) => code })).toBe(3);
  expect(process.listenerCount('SIGINT')).toBe(listeners);
});

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('%s is acknowledged at once, and ends in a partial report and %i', async ([signal, exitCode]) => {
  const running = start(async () => 'partial report');
  process.emit(signal, signal);
  expect(stderr).toMatch(/^Stopping.*\n$/);
  expect(await running).toBe(exitCode);
  expect(stderr).toMatch(/partial report$/);
  await vi.runAllTimersAsync();
  expect(exits).toEqual([]);
});

test('a second Ctrl-C exits at once, but an echo of the first does not', async () => {
  const running = start(slowly);
  process.emit('SIGINT', 'SIGINT');
  process.emit('SIGINT', 'SIGINT');
  await vi.advanceTimersByTimeAsync(300);
  expect(exits).toEqual([]);
  process.emit('SIGINT', 'SIGINT');
  expect(exits).toEqual([130]);
  await vi.runAllTimersAsync();
  await running;
});

test('a job gets five seconds to end', async () => {
  const running = start(slowly);
  process.emit('SIGTERM', 'SIGTERM');
  await vi.advanceTimersByTimeAsync(4999);
  expect(exits).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(exits).toEqual([143]);
  await vi.runAllTimersAsync();
  await running;
});

test('a failure that the signal caused is quiet, and a bug is not', async () => {
  const interrupted = start(() => Promise.reject(usageError('git failed.', 'Try again.')));
  process.emit('SIGINT', 'SIGINT');
  expect(await interrupted).toBe(130);

  const broken = start(() => Promise.reject(new TypeError('oops')));
  process.emit('SIGINT', 'SIGINT');
  await expect(broken).rejects.toThrow('oops');
});
