/** Which calls of `node:fs` write, and to which of their arguments. */

import fs from 'node:fs';
import type { Intent } from './policy.cts';

export interface Target {
  argument: number;
  intent: Intent;
  /** Whether the call writes through a link at the end of the path. */
  follow: boolean;
}

const writes = (argument: number): Target => ({ argument, intent: 'create', follow: true });
const makes = (argument: number): Target => ({ argument, intent: 'create', follow: false });
const CHANGES: Target = { argument: 0, intent: 'change', follow: true };
const REMOVES: Target = { argument: 0, intent: 'change', follow: false };

/** Each stands for its callback, `Sync` and promise forms. Streams open their files through `open`. */
export const WRITING_CALLS: Record<string, Target[]> = {
  open: [writes(0)],
  writeFile: [writes(0)],
  appendFile: [writes(0)],
  copyFile: [writes(1)],
  cp: [writes(1)],
  mkdir: [{ argument: 0, intent: 'make-folder', follow: false }],
  mkdtemp: [makes(0)],
  symlink: [makes(1)],
  // A hard link would be a way to write the file that it names.
  link: [CHANGES, makes(1)],
  rename: [REMOVES, makes(1)],
  rm: [REMOVES],
  rmdir: [REMOVES],
  unlink: [REMOVES],
  truncate: [CHANGES],
  chmod: [CHANGES],
  chown: [CHANGES],
  utimes: [CHANGES],
  lchown: [REMOVES],
  lutimes: [REMOVES],
};

const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

export function opensForWriting(flags: unknown): boolean {
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

/** Whether what the file held before can be read. */
export function opensForReading(flags: unknown): boolean {
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_TRUNC)) === 0;
  return typeof flags !== 'string' || /r|a.*\+/.test(flags);
}
