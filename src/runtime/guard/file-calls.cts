/** The calls of `node:fs`: which of them write, and to which of their arguments. */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Intent } from './policy.cts';
import { observe } from './wrap.cts';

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

/** What lies under a call, where that is not, or not only, the function of the same name. It differs by version. */
const BINDINGS: Record<string, string[]> = {
  writeFile: ['open'],
  writeFileSync: ['open', 'writeFileUtf8'],
  appendFile: ['open'],
  appendFileSync: ['open', 'writeFileUtf8'],
  cp: ['copyFile'],
  cpSync: ['copyFile', 'cpSyncCopyDir', 'cpSyncOverrideFile'],
  rm: ['unlink'],
  rmSync: ['unlink', 'rmSync'],
  truncate: ['open'],
};

/** Whether tests have replaced all that the call could write through, as mock-fs does. */
export function isMocked(name: string): boolean {
  const binding = (process as unknown as { binding(name: string): Record<string, unknown> }).binding('fs');
  const plain = name.replace(/Sync$/, '');
  const functions = (BINDINGS[name] ?? BINDINGS[plain] ?? [plain])
    .map((key) => binding[key])
    .filter((one) => typeof one === 'function');
  return functions.length > 0 && functions.every(isReplacement);
}

/** A bound function prints as a native one does. */
function isReplacement(one: { name: string }): boolean {
  return one.name.startsWith('bound ') || !Function.prototype.toString.call(one).includes('[native code]');
}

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

/** Descriptors and handles have no path, and were checked when they were opened. */
export function pathOf(file: unknown): string | undefined {
  if (typeof file === 'string') return file;
  if (file instanceof Uint8Array) return Buffer.from(file).toString();
  const href = (file as { href?: unknown } | null | undefined)?.href;
  return typeof href === 'string' && href.startsWith('file:') ? fileURLToPath(href) : undefined;
}

/** Each name stands for its callback, `Sync` and promise forms. */
export function observeCalls(names: string[], notice: (args: unknown[]) => void): void {
  for (const name of names) {
    observe(fs, name, notice);
    observe(fs, `${name}Sync`, notice);
    observe(fs.promises, name, notice);
  }
  syncBuiltinESMExports();
}
