/** The temporary files and logs that a checkpoint's tests have left. The copy is restored after every run, and they come back. */

import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../core/paths.ts';

const MOST_BYTES = 8 * 2 ** 20;
const MOST_ENTRIES = 5000;

/** A folder has neither `bytes` nor a `target`. */
interface Entry {
  mode: number;
  seconds: number;
  bytes?: Buffer;
  target?: string;
}

/** By absolute path, each folder before what it holds. */
export type TemporaryFiles = ReadonlyMap<string, Entry>;

/** Those of these logs that lie in `root`, with the folders that hold nothing else. */
export function withOwnFolders(logs: string[], root: string): string[] {
  const paths = new Set(logs.filter((log) => isWithin(log, root)));
  for (const path of paths) {
    const folder = dirname(path);
    if (folder !== root && readdirSync(folder).every((name) => paths.has(join(folder, name)))) paths.add(folder);
  }
  return [...paths];
}

/** `undefined` when they are too many, or of a kind that cannot be made again. Memory is shared with `earlier`. */
export function saveFiles(tmp: string, logs: string[], earlier: TemporaryFiles): TemporaryFiles | undefined {
  const saved = new Map<string, Entry>();
  let total = 0;
  const saveAll = (folder: string): boolean => readdirSync(folder).every((name) => save(join(folder, name)));
  const save = (path: string): boolean => {
    const stats = lstatSync(path);
    const entry: Entry = { mode: stats.mode, seconds: stats.mtimeMs / 1000 };
    saved.set(path, entry);
    if (saved.size > MOST_ENTRIES) return false;
    if (stats.isDirectory()) return saveAll(path);
    if (stats.isSymbolicLink()) {
      entry.target = readlinkSync(path);
      return true;
    }
    total += stats.size;
    if (!stats.isFile() || stats.nlink > 1 || total > MOST_BYTES) return false;
    const [bytes, known] = [readFileSync(path), earlier.get(path)?.bytes];
    entry.bytes = known?.equals(bytes) ? known : bytes;
    return true;
  };
  try {
    return saveAll(tmp) && logs.filter((path) => !logs.includes(dirname(path))).every(save) ? saved : undefined;
  } catch {
    // A test has made something unreadable.
    return undefined;
  }
}

export function putBack(files: TemporaryFiles): void {
  for (const [path, { bytes, target }] of files) {
    if (target !== undefined) symlinkSync(target, path);
    else if (bytes) writeFileSync(path, bytes);
    else mkdirSync(path, { recursive: true });
  }
  // Filling a folder changes its date, and needs leave to write there.
  for (const [path, { mode, seconds, target }] of [...files].toReversed()) {
    if (target !== undefined) continue;
    utimesSync(path, seconds, seconds);
    chmodSync(path, mode);
  }
}
