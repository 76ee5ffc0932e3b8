/** Carries out edits, only inside the project, and so that a file keeps its mark, its mode and its links. */

import { accessSync, constants, mkdirSync, readFileSync, readlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, realOf, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import { type Edit, type Held, refused } from './edit.ts';

export type Outcome = { status: 'created' | 'updated' | 'unchanged' } | Held;

const MARK = '\uFEFF';
const MOST_LINKS = 40;

export class Files {
  readonly #root: string;
  readonly #isDry: boolean;
  /** By real path, so that a dry run sees its own edits too. */
  readonly #written = new Map<string, string>();

  constructor(root: string, isDry: boolean) {
    this.#root = root;
    this.#isDry = isDry;
  }

  apply(edit: Edit): Outcome {
    const path = destinationOf(join(this.#root, edit.file));
    try {
      const before = this.#written.get(path) ?? read(path);
      const mark = before?.startsWith(MARK) ? MARK : '';
      const merged = edit.merge(before?.slice(mark.length) ?? '');
      if (typeof merged !== 'string') return merged;
      if (mark + merged === before) return { status: 'unchanged' };
      if (!isWithin(path, this.#root)) return refused(`a link leads it out of the project, to ${path}`);
      if (statsOf(path)) demandWritable(path);
      if (!this.#isDry) write(path, mark + merged, before);
      this.#written.set(path, mark + merged);
      return { status: before === undefined ? 'created' : 'updated' };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      return refused(code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not in UTF-8' : message);
    }
  }
}

/** Where a write to this path would land, even through a link whose target is not there yet. */
export function destinationOf(path: string, links = 0): string {
  const real = realOf(path);
  if (real !== undefined) return real;
  const folder = destinationOf(dirname(path), links);
  const target = links < MOST_LINKS ? attempt(() => readlinkSync(path)) : undefined;
  return target === undefined ? join(folder, basename(path)) : destinationOf(resolve(folder, target), links + 1);
}

function read(path: string): string | undefined {
  const stats = statsOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw Object.assign(new Error('it is not a plain file'), { code: 'EINVAL' });
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
}

function demandWritable(path: string): void {
  // The system lets root write what is marked as read-only.
  if ((statsOf(path)!.mode & 0o222) === 0) throw Object.assign(new Error('it is read-only'), { code: 'EACCES' });
  accessSync(path, constants.W_OK);
}

/** In place, which keeps the owner and hard links. The old bytes stay allotted, so a full disk can take them back. */
function write(path: string, text: string, before: string | undefined): void {
  if (before === undefined) {
    mkdirSync(dirname(path), { recursive: true });
    return writeFileSync(path, text, { flag: 'wx' });
  }
  const overwrite = (content: string): void => {
    writeFileSync(path, content, { flag: 'r+' });
    truncateSync(path, Buffer.byteLength(content));
  };
  try {
    overwrite(text);
  } catch (error) {
    attempt(() => overwrite(before));
    throw error;
  }
}
