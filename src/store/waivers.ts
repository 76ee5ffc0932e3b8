/** `.testbite/waivers.jsonl`, at the project's root: the one file of waivers, which a team commits. */

import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { parseWaivers, printWaivers, type Waiver, type WaiverFile } from './waiver-format.ts';

/** Both from the project's root. */
export const WAIVER_FILE = '.testbite/waivers.jsonl';
export const ATTRIBUTES_FILE = '.testbite/.gitattributes';

/** Git then keeps the lines of both sides where it would report a conflict. */
const MERGE_RULE = 'waivers.jsonl merge=union';
/** A writer holds the lock for milliseconds. */
const LOCK_WAIT_MS = 10_000;

type ByFile = ReadonlyMap<string, Waiver[]>;

/** Every file of a run asks, and a watcher must see a change. */
let latest: { stamp: string; byFile: ByFile } | undefined;

export function readWaivers(project: Project): ByFile {
  const path = join(project.root, WAIVER_FILE);
  if (!existsSync(path)) return new Map();
  const { ino, size, ctimeNs } = statSync(path, { bigint: true });
  const stamp = `${path} ${ino} ${size} ${ctimeNs}`;
  if (latest?.stamp === stamp) return latest.byFile;
  const byFile = new Map<string, Waiver[]>();
  for (const waiver of load(project).waivers) {
    if (!byFile.has(waiver.file)) byFile.set(waiver.file, []);
    byFile.get(waiver.file)!.push(waiver);
  }
  latest = { stamp, byFile };
  return byFile;
}

/** As git does it, the lock is also the draft, so a reader finds the old text or the new one and never a part. */
export async function updateWaivers(project: Project, change: (waivers: Waiver[]) => Waiver[]): Promise<void> {
  const path = join(project.root, WAIVER_FILE);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const lock = await takeLock(project, `${path}.lock`);
    try {
      const file = load(project);
      writeFileSync(lock, printWaivers({ ...file, waivers: change(file.waivers) }));
      addMergeRule(join(project.root, ATTRIBUTES_FILE));
      renameSync(lock, path);
      latest = undefined;
    } catch (error) {
      rmSync(lock, { force: true });
      throw error;
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw usageError(
      `Cannot write ${relative(project.cwd, path)}: ${error.message}`,
      'Make .testbite a folder that you can write to, on a disk with room.',
    );
  }
}

function load({ root, cwd }: Project): WaiverFile {
  const path = join(root, WAIVER_FILE);
  const name = relative(cwd, path);
  let text: string;
  try {
    // A byte that was misread would be lost at the next write.
    text = existsSync(path) ? new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)) : '';
  } catch (error) {
    throw usageError(`Cannot read ${name}: ${(error as Error).message}`, 'Make it a readable file, saved as UTF-8.');
  }
  return parseWaivers(text, name);
}

/** An old lock is left for the user to delete: two commands that each broke it could both go on. */
async function takeLock({ cwd }: Project, lock: string): Promise<string> {
  const started = Date.now();
  for (;;) {
    try {
      writeFileSync(lock, '', { flag: 'wx' });
      return lock;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - taken > LOCK_WAIT_MS || Date.now() - started > 6 * LOCK_WAIT_MS) {
      throw usageError(
        `${relative(cwd, lock)} is in the way: another \`testbite waive\` is writing, or was killed while it wrote.`,
        'If none is running, delete that file and try again.',
      );
    }
    await sleep(10);
  }
}

function addMergeRule(path: string): void {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (/^\/?waivers\.jsonl\s.*\bmerge\b/m.test(text)) return;
  appendFileSync(path, `${text === '' || text.endsWith('\n') ? '' : '\n'}${MERGE_RULE}\n`);
}
