/**
 * What large projects keep between commands, in a folder of the system's temporary one that only the user can enter.
 * Each item moves on and off it by one rename, so no two commands ever hold the same, and none is found half made.
 */

import { randomUUID } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir, uptime } from 'node:os';
import { join } from 'node:path';
import { digestOf } from '../core/digest.ts';
import { removeTree } from './remove-tree.ts';

/** Fewer files than this are read or copied in a moment. */
export const FILES_WORTH_KEEPING = 2000;

const MOST_ITEMS = 32;
const MOST_BYTES = 8 * 2 ** 30;
const MOST_OF_FREE_ROOM = 0.1;
const LONGEST_MS = 7 * 24 * 60 * 60 * 1000;

interface Item {
  path: string;
  name: string;
  bytes: number;
  leftAt: number;
}

/** Moves the newest folder that was left under `key` to `to`, and says whether there was one. */
export function takeFromShelf(key: string, to: string): boolean {
  return itemsUnder(key).some(({ path }) => unlessRefused(() => (renameSync(path, to), true)));
}

/** `from` is a folder that takes up `bytes`. */
export function leaveOnShelf(key: string, from: string, bytes: number): void {
  unlessRefused(() => {
    const shelf = makeShelf();
    if (shelf && bytes <= roomOn(shelf, itemsOn(shelf))) renameSync(from, join(shelf, itemName(key, bytes)));
  });
}

export function readFromShelf(key: string): string | undefined {
  const [newest] = itemsUnder(key);
  return newest && unlessRefused(() => readFileSync(newest.path, 'utf8'));
}

/** Replaces what was written under `key` before. */
export function writeToShelf(key: string, text: string): void {
  unlessRefused(() => {
    const shelf = makeShelf();
    if (!shelf) return;
    const older = itemsUnder(key);
    const draft = join(shelf, itemName('draft', text.length));
    writeFileSync(draft, text);
    renameSync(draft, join(shelf, itemName(key, text.length)));
    for (const { path } of older) removeTree(path);
  });
}

/** Moves to the folder `bin` what is too old, and the oldest of what is too much. */
export function tidyShelf(bin: string): void {
  unlessRefused(() => {
    const shelf = findShelf();
    if (!shelf) return;
    const items = itemsOn(shelf);
    let room = roomOn(shelf, items);
    for (const [at, item] of items.entries()) {
      if (at < MOST_ITEMS && item.bytes <= room && isFresh(item)) room -= item.bytes;
      else unlessRefused(() => renameSync(item.path, join(bin, item.name)));
    }
  });
}

function shelfPath(): string | undefined {
  const user = process.getuid?.();
  return user === undefined || process.env.TESTBITE_KEEP === 'off' ? undefined : join(tmpdir(), `testbite-${user}`);
}

/** Anyone can make a folder or a link of that name. */
function findShelf(): string | undefined {
  const path = shelfPath();
  const stats = path === undefined ? undefined : lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0 ? path : undefined;
}

function makeShelf(): string | undefined {
  const path = shelfPath();
  if (path !== undefined) mkdirSync(path, { recursive: true, mode: 0o700 });
  return findShelf();
}

function prefixOf(key: string): string {
  return `${digestOf(key).slice(0, 16)}.`;
}

function itemName(key: string, bytes: number): string {
  return `${prefixOf(key)}${bytes}.${Date.now()}.${randomUUID()}`;
}

/** The newest comes first. */
function itemsOn(shelf: string): Item[] {
  const items = readdirSync(shelf).flatMap((name) => {
    const [, bytes, leftAt] = /^[\w-]{16}\.(\d+)\.(\d+)\./.exec(name) ?? [];
    return bytes === undefined ? [] : [{ path: join(shelf, name), name, bytes: Number(bytes), leftAt: Number(leftAt) }];
  });
  return items.toSorted((a, b) => b.leftAt - a.leftAt);
}

function itemsUnder(key: string): Item[] {
  const shelf = unlessRefused(findShelf);
  const items = (shelf && unlessRefused(() => itemsOn(shelf))) || [];
  return items.filter((item) => item.name.startsWith(prefixOf(key)) && isFresh(item));
}

/** After a power cut, a file can have its metadata and not its content. */
function isFresh({ leftAt }: Item): boolean {
  return Math.abs(Date.now() - leftAt) < Math.min(LONGEST_MS, uptime() * 1000);
}

function roomOn(shelf: string, items: Item[]): number {
  const { bavail, bsize } = statfsSync(shelf);
  const freeWithoutItems = items.reduce((sum, { bytes }) => sum + bytes, bavail * bsize);
  return Math.min(MOST_BYTES, freeWithoutItems * MOST_OF_FREE_ROOM);
}

/** Keeping only saves time, so a full disk, or another command that came first, is no fault. */
export function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return undefined;
    throw error;
  }
}
