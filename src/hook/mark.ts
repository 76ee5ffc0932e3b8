/** A mark: the state of a project at one moment, as a commit and sketches of the files that differ from it. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfAll } from '../core/digest.ts';
import { cannotJudge } from '../core/errors.ts';
import { statsOf } from '../core/look.ts';
import { isEnvironment } from '../core/python.ts';
import { entryAt, isReadable } from '../project/files.ts';
import { commitOf, ignoredFiles, movesOfHead, uncommittedChanges } from '../project/git.ts';
import type { Layout } from '../project/project.ts';
import { textOf } from '../project/source.ts';
import { WAIVERS } from '../store/waiver-format.ts';
import { NO_FILE, type Sketch, sketchOf } from './sketch.ts';
import { ALWAYS_WATCHED, holdsSettings, isWatched } from './watched.ts';

export interface Mark {
  /** In milliseconds since 1970. */
  at: number;
  head?: string;
  /** The newest entry of HEAD's reflog, which tells apart the moves of one second. */
  lastMove?: string;
  files: Record<string, Sketch>;
}

/** Stands for that file wherever the repository keeps it. */
export const GIT_EXCLUDE = '.git/info/exclude';

const MOST_FILES = 5000;
const MOST_BYTES = 2 * 1024 * 1024;
/** Tools put a `.gitignore` of their own into what they make. */
const MADE_BY_TOOL = /(?:^|\/)(?:\.[^/]+|v?env|dist|build|htmlcov|coverage)\/(?:.*\/)?\.gitignore$/;
/** An agent's first edit comes after its transcript's first line, but the clocks may differ. */
const SLACK_MS = 60_000;

export async function takeMark(layout: Layout): Promise<Mark> {
  const { root, git } = layout;
  const at = Date.now();
  const [head, moves, changes, unseen] = await Promise.all([
    git && commitOf(root, 'HEAD'),
    git && movesOfHead(root, 1),
    git && uncommittedChanges(root),
    unseenFiles(layout),
  ]);
  const files = [...(changes?.map(({ file }) => file) ?? walk(root)).filter(isWatched), ...unseen].toSorted();
  if (files.length > MOST_FILES) throw tooMany(root);
  const sketches = files.map((file) => [file, sketchOf(file, textNow(layout, file))] as const);
  return { at, head, lastMove: moves?.[0]?.id, files: Object.fromEntries(sketches) };
}

/** For a session that no prompt has marked. Uncommitted work is the agent's, unless it is older than the session. */
export async function guessMark(layout: Layout, now: Mark, started: number | undefined): Promise<Mark> {
  if (started === undefined && !layout.git) return now;
  // Waivers are meant to be committed, and must not pass for old because the hook's state was deleted.
  const unseen = new Set((await unseenFiles(layout)).filter((file) => file !== WAIVERS.file));
  const isOlder = (file: string): boolean => {
    const stats = statsOf(join(layout.root, file));
    return stats !== undefined && stats.mtimeMs < (started ?? 0) - SLACK_MS;
  };
  const files = Object.fromEntries(Object.entries(now.files).filter(([file]) => unseen.has(file) || isOlder(file)));
  if (started === undefined || !layout.git) return { ...now, files };
  const moves = await movesOfHead(layout.root);
  // The reflog counts whole seconds. A new worktree's starts after the session did.
  const before = moves.find(({ at }) => at <= started) ?? moves.at(-1);
  const isFirstCommit = before !== undefined && before.at > started && before.action.includes('(initial)');
  return isFirstCommit
    ? { at: started, files }
    : { at: started, head: before?.commit ?? now.head, lastMove: before?.id, files };
}

export function digestOfMark({ head, files }: Mark): string {
  return digestOfAll(head, files);
}

export function sketchNow(layout: Layout, now: Mark, file: string): Sketch {
  return now.files[file] ?? (layout.git ? sketchOf(file, textNow(layout, file)) : NO_FILE);
}

/** Empty for what is gone, too large, or no plain file. */
export function textNow({ root, git }: Layout, file: string): string {
  const path = git && file === GIT_EXCLUDE ? join(git.commonDir, 'info/exclude') : join(root, file);
  const entry = entryAt(path);
  return entry.kind === 'file' && entry.bytes < MOST_BYTES ? textOf(path) : '';
}

/** Settings that git's status may not show. */
async function unseenFiles({ root, git }: Layout): Promise<string[]> {
  const fixed = ALWAYS_WATCHED.filter((file) => existsSync(join(root, file)));
  if (!git) return fixed;
  const ignored = (await ignoredFiles(root)).filter(
    (file) =>
      isWatched(file) && holdsSettings(file) && !MADE_BY_TOOL.test(file) && !isEnvironment(join(root, file, '..')),
  );
  return [...fixed, ...ignored, GIT_EXCLUDE];
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (folders.length > MOST_FILES) throw tooMany(root);
    const path = join(root, folder);
    if (!isReadable(path) || (folder !== '' && (isEnvironment(path) || existsSync(join(path, '.git'))))) continue;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!/^(?:\.|node_modules$|__pycache__$)/.test(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

function tooMany(root: string): Error {
  return cannotJudge(
    `${root} has over ${MOST_FILES} files or folders that are not committed to git, too many to follow.`,
    'Commit them, or list them in .gitignore.',
  );
}
