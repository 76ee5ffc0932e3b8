/** The little that the hook takes from an agent's transcript, whose format is the agent's own. */

import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { posix } from 'node:path';

const HEAD_BYTES = 256 * 1024;
const TAIL_BYTES = 32 * 1024 * 1024;

/** In milliseconds since 1970. */
export function startOf(transcript: string | undefined): number | undefined {
  const stamp = /"(?:timestamp|startTime)"\s*:\s*"([^"]+)"/.exec(partOf(transcript, HEAD_BYTES, 'head'))?.[1];
  return Date.parse(stamp ?? '') || undefined;
}

/** Tells whether the agent has named a file. With no transcript to go by, it may have named any. */
export function mentionsIn(transcript: string | undefined): (file: string) => boolean {
  const text = partOf(transcript, TAIL_BYTES, 'tail');
  return (file) => text === '' || text.includes(JSON.stringify(posix.basename(file)).slice(1, -1));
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
