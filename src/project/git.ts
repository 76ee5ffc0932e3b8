/** The only door to git. Nothing here writes to the repository, or lets the user's settings shape an answer. */

import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { cannotJudge, usageError } from '../core/errors.ts';
import { runTool, type ToolResult } from '../process/tool.ts';

export interface Repository {
  root: string;
  dir: string;
  commonDir: string;
}

export interface Change {
  file: string;
  /** `removed`: git no longer tracks it, even if an ignored file of that name is on disk. */
  state: 'changed' | 'removed' | 'unmerged';
}

/** Set by git for its hooks, or by the user. They would point git elsewhere, or change how it reads and prints. */
const FOREIGN_VARIABLE = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;
const SETTINGS = ['core.quotePath=false', 'core.fsmonitor=', 'core.hooksPath=/dev/null', 'core.safecrlf=false'];
const SCRATCH_INDEX_SETTINGS = ['core.splitIndex=false', 'core.sparseCheckout=false', 'core.ignoreStat=false'];
const PATCH_OPTIONS = [
  '--patch',
  '--unified=0',
  '--text',
  '--ignore-cr-at-eol',
  '--find-renames',
  '-l2000',
  '--diff-algorithm=myers',
  '--indent-heuristic',
];
/** Keeps a command line well within the system's limit. */
const PATHS_PER_CALL = 1000;

function run(cwd: string, args: string[], extra: NodeJS.ProcessEnv = {}): Promise<ToolResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C', ...extra };
  return runTool('git', [...asOptions(SETTINGS), ...args], { cwd, env });
}

function asOptions(settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

async function output(cwd: string, args: string[], extra?: NodeJS.ProcessEnv): Promise<string> {
  const { code, stdout, stderr } = await run(cwd, args, extra);
  if (code === 0) return stdout;
  throw cannotJudge(`git failed in ${cwd}: ${stderr.trim()}`, 'Run "git status" there, and repair what it reports.');
}

async function fields(cwd: string, args: string[]): Promise<string[]> {
  return (await output(cwd, args)).split('\0').slice(0, -1);
}

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

/** `undefined` outside a work tree, and when git is not installed. */
export async function findRepository(cwd: string): Promise<Repository | undefined> {
  const { code, stdout, stderr } = await run(cwd, ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir']);
  if (code === 127 || /not a git repository|must be run in a work tree/.test(stderr)) return undefined;
  if (code !== 0) {
    const trust = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
    throw usageError(
      `git refuses to read this repository: ${stderr.replace(/^fatal: /, '').split('\n')[0]}`,
      trust ? `If you trust its owner, run: ${trust}` : 'Run "git status" here, and repair what it reports.',
    );
  }
  const lines = stdout.split('\n');
  const path = (line: number): string => realpathSync.native(resolve(cwd, lines[line]!));
  return { root: path(0), dir: path(1), commonDir: path(2) };
}

export async function tracksAnything(folder: string, ...paths: string[]): Promise<boolean> {
  return (await output(folder, ['ls-files', '-z', '--', ...paths])) !== '';
}

/** Paths are relative to `root`. */
export async function ignoresAny(root: string, paths: string[]): Promise<boolean> {
  return (await run(root, ['check-ignore', '--', ...paths.map((path) => `./${path}`)])).code === 0;
}

/** Tracked and untracked files below a folder, relative to it, less ignored ones. */
export async function visibleFiles(folder: string): Promise<string[]> {
  return [...new Set(await fields(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))];
}

/** A folder that is wholly ignored is one entry, which ends in a slash. */
export function ignoredEntries(root: string): Promise<string[]> {
  return fields(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
}

/** Those that stand in some text file that is not ignored. */
export async function wordsInVisibleFiles(root: string, words: string[]): Promise<string[]> {
  if (words.length === 0) return [];
  const options = ['--untracked', '--fixed-strings', '--only-matching', '--no-color', '-h', '-I'];
  const { stdout } = await run(root, ['grep', ...options, ...words.flatMap((word) => ['-e', word])]);
  return words.filter((word) => stdout.includes(word));
}

/** Those in the index, so staged ones too. */
export async function trackedFiles(root: string): Promise<string[]> {
  return fields(root, ['ls-files', '-z']);
}

/** Each file of a commit, with the name of its content. That of a submodule is its commit. */
export async function objectsIn(root: string, commit: string): Promise<Map<string, string>> {
  const rows = await fields(root, ['ls-tree', '-r', '-z', commit]);
  return new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row.split(/[ \t]/)[2]!]));
}

/** The names that the files' contents would get in a commit, in the same order. Nothing is stored. */
export async function objectsOnDisk(root: string, files: string[]): Promise<string[]> {
  const names: string[] = [];
  for (const batch of chunks(files, PATHS_PER_CALL)) {
    names.push(...(await output(root, ['hash-object', '--', ...batch])).trimEnd().split('\n'));
  }
  return names;
}

/** For each file that has one of the attributes switched on, that attribute. */
export async function attributesOf(root: string, files: string[], names: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const batch of chunks(files, PATHS_PER_CALL)) {
    for (const [file, name, value] of chunks(await fields(root, ['check-attr', '-z', ...names, '--', ...batch]), 3)) {
      if (value === 'set' || value === 'true') found.set(file!, name!);
    }
  }
  return found;
}

export async function commitOf(root: string, revision: string): Promise<string | undefined> {
  const { code, stdout } = await run(root, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  return code === 0 ? stdout.trim() : undefined;
}

/** The full names of local and remote branches, each with that of the branch that it stands for: mostly itself. */
export async function branches(root: string): Promise<Map<string, string>> {
  const text = await output(root, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']);
  const rows = text.split('\n').slice(0, -1);
  return new Map(rows.map((row) => row.split(' ')).map(([name, target]) => [name!, target || name!]));
}

/** Ignored files, less those in a folder that is itself ignored. */
export async function ignoredFiles(root: string): Promise<string[]> {
  const options = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored=matching',
    '--untracked-files=all',
    '--ignore-submodules',
  ];
  const rows = await fields(root, ['status', ...options]);
  return rows.filter((row) => row.startsWith('!!') && !row.endsWith('/')).map((row) => row.slice(3));
}

/** Empty when the commit has no such file. */
export async function textAt(root: string, commit: string, file: string): Promise<string> {
  return (await run(root, ['cat-file', 'blob', `${commit}:${file}`])).stdout;
}

/** Times are in milliseconds since 1970. An `authorship` is what a rebase keeps of a commit. */
interface Move {
  id: string;
  at: number;
  action: string;
  commit: string;
  authorship: string;
}

const AUTHORSHIP = '%at %ae %s';

async function logRows(root: string, format: string[], args: string[]): Promise<string[][]> {
  const { stdout } = await run(root, [
    'log',
    '-z',
    '--no-show-signature',
    `--format=${format.join('%x00')}`,
    ...args,
    '--',
  ]);
  return chunks(stdout.split('\0').slice(0, -1), format.length);
}

/** HEAD's reflog, newest first. Empty where there is none. */
export async function movesOfHead(root: string, most = 1000): Promise<Move[]> {
  const rows = await logRows(
    root,
    ['%gd', '%gs', '%H', AUTHORSHIP],
    ['--walk-reflogs', '--date=unix', `-${most}`, 'HEAD'],
  );
  return rows.map(([selector, action, commit, authorship]) => ({
    id: `${selector} ${commit} ${action!.split(':')[0]}`,
    at: Number(/\d+/.exec(selector!)) * 1000,
    action: action!.split(':')[0]!,
    commit: commit!,
    authorship: authorship!,
  }));
}

/** The newest of those that `tip` has and `base` lacks, parents first. */
export async function commitsBeyond(
  root: string,
  tip: string,
  base?: string,
): Promise<{ commit: string; parents: string[]; authorship: string; authoredAt: number }[]> {
  const range = ['--ignore-missing', tip, ...(base ? [`^${base}`] : [])];
  const rows = await logRows(root, ['%H', '%P', AUTHORSHIP], ['--date-order', '--reverse', '-5000', ...range]);
  return rows.map(([commit, parents, authorship]) => ({
    commit: commit!,
    parents: parents!.split(' ').filter(Boolean),
    authorship: authorship!,
    authoredAt: Number.parseInt(authorship!) * 1000,
  }));
}

/** Of a merge, those that differ from every parent. */
export async function filesOfCommits(root: string, commits: string[]): Promise<string[]> {
  const options = ['-r', '-z', '-c', '--root', '--name-only', '--no-commit-id', '--no-renames'];
  const files: string[] = [];
  for (const commit of commits) files.push(...(await fields(root, ['diff-tree', ...options, commit, '--'])));
  return files;
}

export type MergeBase = { commit: string } | 'unknown' | 'unrelated';

export async function mergeBase(repository: Repository, revision: string): Promise<MergeBase> {
  // Halfway through a merge, the files already hold the other side's work.
  const heads = existsSync(join(repository.dir, 'MERGE_HEAD')) ? ['HEAD', 'MERGE_HEAD'] : ['HEAD'];
  const { code, stdout } = await run(repository.root, ['merge-base', '--', revision, ...heads]);
  if (code === 0) return { commit: stdout.trim() };
  return code === 1 ? 'unrelated' : 'unknown';
}

/** What a clone was told to leave on the server. */
export async function cloneLimit(repository: Repository): Promise<'shallow' | 'single-branch' | undefined> {
  if (existsSync(join(repository.commonDir, 'shallow'))) return 'shallow';
  const { stdout } = await run(repository.root, ['config', '--get-all', 'remote.origin.fetch']);
  return stdout !== '' && !stdout.includes('*') ? 'single-branch' : undefined;
}

export async function committedChanges(root: string, base: string): Promise<Change[]> {
  const rows = await fields(root, ['diff-tree', '-r', '-z', '--name-status', '--no-renames', base, 'HEAD', '--']);
  return chunks(rows, 2).map(([status, file]) => ({ file: file!, state: status === 'D' ? 'removed' : 'changed' }));
}

/** Staged, unstaged and then untracked work. `git diff` would rewrite the index, even with optional locks off. */
export async function uncommittedChanges(root: string): Promise<Change[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  return (await fields(root, ['status', ...options])).map((row) => ({
    file: row.slice(3).replace(/\/$/, ''),
    state: /^(U.|.U|AA)/.test(row) ? 'unmerged' : row.startsWith('D') ? 'removed' : 'changed',
  }));
}

/**
 * A patch from the commit `base` to `files` as they are on disk, in which each may be a rename of a `deleted` one.
 * A scratch index of just those files makes git treat staged, untracked and unmerged ones alike.
 */
export async function patchSince(root: string, base: string, files: string[], deleted: string[]): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'testbite-index-'));
  const git = [...asOptions(SCRATCH_INDEX_SETTINGS), '--literal-pathspecs'];
  try {
    let patch = '';
    for (const [n, batch] of chunks(files, PATHS_PER_CALL).entries()) {
      const env = { GIT_INDEX_FILE: join(scratch, `index-${n}`) };
      // Any object name will do: an entry with no timestamps is stale, so git reads the file and stores nothing.
      const entries = batch.flatMap((file) => ['--cacheinfo', `100644,${base},${file}`]);
      await output(root, [...git, 'update-index', '--add', ...entries], env);
      const paths = [...batch, ...likelyOrigins(batch, deleted)];
      patch += await output(root, [...git, 'diff-index', ...PATCH_OPTIONS, base, '--', ...paths], env);
    }
    return patch;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A patch from one text to another. Empty when no line differs. */
export async function patchBetween(before: string, after: string): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'testbite-texts-'));
  const plainly = ['--no-ext-diff', '--no-textconv', '--no-color', '--inter-hunk-context=0', '--dst-prefix=b/'];
  try {
    writeFileSync(join(scratch, 'before'), before);
    writeFileSync(join(scratch, 'after'), after);
    const args = ['diff', '--no-index', ...plainly, ...PATCH_OPTIONS, 'before', 'after'];
    const { code, stdout, stderr } = await run(scratch, args);
    if (code > 1) throw new Error(`git cannot compare two texts: ${stderr.trim()}`);
    return stdout;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** When more files are gone than a command line holds, a folder has moved, and its files have kept their names. */
function likelyOrigins(files: string[], deleted: string[]): string[] {
  const limit = 3 * PATHS_PER_CALL;
  if (deleted.length <= limit) return deleted;
  const names = new Set(files.map((file) => file.split('/').pop()));
  return deleted.filter((file) => names.has(file.split('/').pop())).slice(0, limit);
}
