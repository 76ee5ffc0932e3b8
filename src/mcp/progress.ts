/** Tells a client that has asked for it how its call is going. */

import type { ServerContext } from '@modelcontextprotocol/server';
import type { Progress } from '../core/result.ts';

const BETWEEN_COUNTS_MS = 250;
/** Some clients wait only for as long as they hear something. */
const LONGEST_SILENCE_MS = 5000;

export function inWords(progress: Progress): string {
  if (progress.kind === 'stage') return progress.title;
  return `${progress.done} of ${progress.total} ${progress.noun ?? 'mutants'} done`;
}

/** `progress` counts the notifications, since it must rise, and each stage counts from 0. */
export function reporter({ _meta, notify, signal }: ServerContext['mcpReq']): {
  update: (progress: Progress) => void;
  close: () => void;
} {
  const progressToken = _meta?.progressToken;
  let [count, countedAt, message, isClosed] = [0, -Infinity, 'Working', false];
  const send = (): void => {
    if (progressToken === undefined || isClosed || signal.aborted) return;
    pulse.refresh();
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++count, message } }).catch(() => {});
  };
  const pulse = setInterval(send, LONGEST_SILENCE_MS).unref();
  return {
    update(progress) {
      message = inWords(progress);
      if (progress.kind === 'count') {
        if (performance.now() - countedAt < BETWEEN_COUNTS_MS) return;
        countedAt = performance.now();
      }
      send();
    },
    close() {
      isClosed = true;
      clearInterval(pulse);
    },
  };
}
