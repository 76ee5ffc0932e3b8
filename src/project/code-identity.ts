/**
 * Names the project's code by its content, so that two machines can tell whether they judged the same.
 * A commit's name would not do: CI rebuilds a trial merge, and a commit says nothing of uncommitted work.
 */

import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../core/language.ts';
import type { Project } from '../core/project.ts';
import type { CodeIdentity } from '../core/result.ts';
import { entryAt, filesBelow, isReadable } from './files.ts';
import { commitOf, objectsIn, objectsOnDisk, trackedFiles, uncommittedChanges } from './git.ts';
import { chooseFound, isCode } from './selection.ts';

/** A name for the content of each file, by its path from the root. */
type Contents = Map<string, string>;

interface Checkout {
  commit?: string;
  contents: Contents;
  /** The files whose content is not the commit's. */
  uncommitted: string[];
}

const MAX_NAMED = 5;
const SETTINGS_FILE = /(?:^|\/)(?:package\.json|pyproject\.toml|[^/]+\.config\.\w+)$/;
/** How the JSON and the text of a report begin. */
const REPORT_START = /^(?:\{\s*"schemaVersion"[^]*"name": "testbite"|Scope: )/;
const REPORT_START_BYTES = 256;

export async function identifyCode(project: Project, languages: Language[]): Promise<CodeIdentity> {
  const pick = (files: string[]): Promise<string[]> => codeAmong(project, files, languages);
  if (!project.git) {
    const files = await pick(await filesBelow(project, project.root));
    return { hash: hashOf(new Map(files.map((file) => [file, textHash(join(project.root, file))]))), uncommitted: [] };
  }
  const { commit, contents, uncommitted } = await readCheckout(project.root, pick);
  return { hash: hashOf(contents), commit, uncommitted: uncommitted.slice(0, MAX_NAMED) };
}

/** Of files that git does not vouch for, only these count. The rest may be logs, caches and other shards' reports. */
async function codeAmong(project: Project, files: string[], languages: Language[]): Promise<string[]> {
  const { root, packageDir, cwd } = project;
  const code = files.filter((file) => isCode(file, languages));
  const choices = await chooseFound(project, { files: code, top: root }, languages);
  return files.filter((file) => {
    const path = join(root, file);
    const isSettings = SETTINGS_FILE.test(file) && [root, packageDir, cwd].includes(dirname(path));
    const kind = choices.get(file)?.kind;
    return kind === 'source' || kind === 'test' || (isSettings && isPlainFile(path));
  });
}

async function readCheckout(root: string, pickUntracked: (files: string[]) => Promise<string[]>): Promise<Checkout> {
  const [commit, changes, tracked] = await Promise.all([
    commitOf(root, 'HEAD'),
    uncommittedChanges(root),
    trackedFiles(root),
  ]);
  const committed: Contents = commit === undefined ? new Map() : await objectsIn(root, commit);
  const known = new Set([...committed.keys(), ...tracked]);
  const touched = [...new Set(changes.map(({ file }) => file))];
  const changed = [
    ...touched.filter((file) => known.has(file) && !isReport(join(root, file))),
    ...(await pickUntracked(touched.filter((file) => !known.has(file)))),
  ];

  const onDisk = await contentsOnDisk(root, changed);
  const contents = new Map([...committed, ...onDisk]);
  for (const file of changed) if (!onDisk.has(file)) contents.delete(file);
  const uncommitted = changed.filter((file) => contents.get(file) !== committed.get(file));
  return { commit, contents, uncommitted: uncommitted.toSorted() };
}

/** Files that are gone get no entry. */
async function contentsOnDisk(root: string, files: string[]): Promise<Contents> {
  const plain = files.filter((file) => isPlainFile(join(root, file)));
  const objects = await objectsOnDisk(root, plain);
  const contents = new Map(plain.map((file, at) => [file, objects[at]!]));
  for (const file of files) {
    const path = join(root, file);
    const { kind } = entryAt(path);
    if (kind === 'link') contents.set(file, `link to ${readlinkSync(path)}`);
    if (kind === 'folder' && existsSync(join(path, '.git'))) contents.set(file, await submoduleName(path));
  }
  return contents;
}

async function submoduleName(path: string): Promise<string> {
  const { commit, contents, uncommitted } = await readCheckout(path, async () => []);
  return commit !== undefined && uncommitted.length === 0 ? commit : hashOf(contents);
}

/** A report that git tracks or has staged changes with each shard that writes it, and is no code. */
function isReport(path: string): boolean {
  if (!/\.(?:json|txt)$/i.test(path) || !isPlainFile(path)) return false;
  const start = Buffer.alloc(REPORT_START_BYTES);
  const file = openSync(path, 'r');
  try {
    return REPORT_START.test(start.toString('utf8', 0, readSync(file, start)));
  } finally {
    closeSync(file);
  }
}

function isPlainFile(path: string): boolean {
  return entryAt(path).kind === 'file' && isReadable(path);
}

/** The same with either line ending. Latin-1 loses no byte, whatever the file's encoding. */
function textHash(path: string): string {
  return createHash('sha256').update(readFileSync(path, 'latin1').replaceAll('\r\n', '\n')).digest('hex');
}

function hashOf(contents: Contents): string {
  const hash = createHash('sha256');
  for (const file of [...contents.keys()].toSorted()) hash.update(`${file}\0${contents.get(file)}\0`);
  return hash.digest('hex');
}
