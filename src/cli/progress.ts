/** Shows a job's progress: one line that redraws itself on a terminal, and a few plain lines anywhere else. */

import type { Progress } from '../core/result.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { duration } from '../reports/words.ts';

export interface ProgressView {
  update(progress: Progress): void;
  /** Leaves the cursor on a clean line. Later updates are dropped. */
  close(): void;
}

interface Screen {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

type Count = Extract<Progress, { kind: 'count' }>;

const REDRAW_MS = 100;
const PLAIN_LINE_MS = 10_000;
/** Any sooner, and an estimate would be mostly start-up. */
const ESTIMATE_AFTER_MS = 1000;
const BAR_WIDTH = 20;
const ERASE_LINE = '\r\u001B[K';

/** `flagged` is the word for what the job flags: "survived". */
export function showProgress(screen: Screen, env: NodeJS.ProcessEnv, flagged: string): ProgressView {
  const animated = screen.isTTY === true && env.TERM !== 'dumb' && !env.CI;
  let closed = false;
  let start: { at: number; done: number } | undefined;
  let shownAt = 0;

  function show(line: string): void {
    shownAt = performance.now();
    // A line that wrapped could not be erased.
    screen.write(animated ? ERASE_LINE + line.slice(0, (screen.columns || 80) - 1) : joinLines([line]));
  }

  function showCount(count: Count): void {
    const now = performance.now();
    const due = !start || now - shownAt >= (animated ? REDRAW_MS : PLAIN_LINE_MS);
    start ??= { at: now, done: count.done };
    if (!due || count.total === 0) return;
    const left = timeLeft(count.total - count.done, count.done - start.done, now - start.at);
    const words = `${count.done} of ${count.total} ${count.noun ?? `mutants, ${count.flagged} ${flagged}`}${left}`;
    show(animated ? `${bar(count)} ${words}` : words);
  }

  return {
    update(progress) {
      if (closed) return;
      if (progress.kind === 'count') return showCount(progress);
      // Each stage has its own pace.
      if (start) start = { at: performance.now(), done: 0 };
      show(`${visible(progress.title)}…`);
    },
    close() {
      if (animated && !closed) screen.write(ERASE_LINE);
      closed = true;
    },
  };
}

function bar({ done, total }: Count): string {
  return '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
}

function timeLeft(remaining: number, done: number, elapsedMs: number): string {
  if (remaining <= 0 || done <= 0 || elapsedMs < ESTIMATE_AFTER_MS) return '';
  return `, about ${duration(Math.ceil((remaining * elapsedMs) / done / 1000) * 1000)} left`;
}
