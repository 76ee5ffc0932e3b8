/** Progress on a terminal, and in a log. */

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { showProgress } from '../../src/cli/progress.ts';

const ERASE = '\r\u001B[K';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** What is written while 300 mutants are judged, ten a second. */
function watchRun(screen: { isTTY?: boolean; columns?: number }, env: NodeJS.ProcessEnv = {}): string[] {
  const written: string[] = [];
  const view = showProgress({ ...screen, write: (text) => written.push(text) }, env, 'survived');
  view.update({ kind: 'stage', title: 'Running the tests unmutated' });
  for (let done = 0; done < 300; done++) {
    view.update({ kind: 'count', done, total: 300, flagged: Math.floor(done / 50) });
    view.update({ kind: 'count', done, total: 300, flagged: Math.floor(done / 50) });
    vi.advanceTimersByTime(100);
  }
  view.close();
  view.update({ kind: 'stage', title: 'Too late' });
  return written;
}

test('a log gets a plain line every ten seconds', () => {
  expect(watchRun({})).toEqual([
    'Running the tests unmutated…\n',
    '0 of 300 mutants, 0 survived\n',
    '100 of 300 mutants, 2 survived, about 20 s left\n',
    '200 of 300 mutants, 4 survived, about 10 s left\n',
  ]);
});

test.for([{ TERM: 'dumb' }, { CI: 'true' }])('a terminal with %j counts as a log', (env) => {
  expect(watchRun({ isTTY: true }, env)).toEqual(watchRun({}));
});

test('a terminal gets one line, redrawn at most ten times a second, and erased at the end', () => {
  const written = watchRun({ isTTY: true, columns: 100 });
  expect(written).toContain(`${ERASE}██████████░░░░░░░░░░ 150 of 300 mutants, 3 survived, about 15 s left`);
  expect(written).toHaveLength(302);
  expect(written.join('')).not.toContain('\n');
  expect(written.at(-1)).toBe(ERASE);
});

test('the line never wraps on a narrow terminal', () => {
  const widths = watchRun({ isTTY: true, columns: 30 }).map((text) => text.length - ERASE.length);
  expect(Math.max(...widths)).toBe(29);
});
