/** The little that the hook takes from an agent's transcript, whose format is the agent's own. */

import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { statsOf } from '../core/look.ts';

const HEAD_BYTES = 256 * 1024;
const TAIL_BYTES = 32 * 1024 * 1024;

/** In milliseconds since 1970. */
export function startOf(transcript: string | undefined): number | undefined {
  const stamp = /"(?:timestamp|startTime)"\s*:\s*"([^"]+)"/.exec(partOf(transcript, HEAD_BYTES, 'head'))?.[1];
  return Date.parse(stamp ?? '') || (transcript && statsOf(transcript)?.birthtimeMs) || undefined;
}

/** Files do not say who wrote them. One is another session's if its transcript names it, and this one's does not. */
export function withoutOthers<T extends { file: string }>(
  changes: T[],
  transcript: string | undefined,
  others: string[],
): T[] {
  const own = others.length > 0 ? partOf(transcript, TAIL_BYTES, 'tail') : '';
  if (own === '') return changes;
  const theirs = others.map((other) => partOf(other, TAIL_BYTES, 'tail'));
  return changes.filter(({ file }) => {
    const name = JSON.stringify(posix.basename(file)).slice(1, -1);
    return own.includes(name) || !theirs.some((text) => text.includes(name));
  });
}

function partOf(path: string | undefined, most: number, end: 'head' | 'tail'): string {
  if (path === undefined) return '';
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return '';
    const bytes = Buffer.alloc(Math.min(stats.size, most));
    const descriptor = openSync(path, 'r');
    readSync(descriptor, bytes, 0, bytes.length, end === 'head' ? 0 : stats.size - bytes.length);
    closeSync(descriptor);
    return bytes.toString();
  } catch {
    return '';
  }
}
