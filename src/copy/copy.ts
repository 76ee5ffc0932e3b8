/** One worker's private copy of the project, with a home folder and a temporary folder of its own. */

import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { cannotJudge } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { Overlay } from '../core/run.ts';
import type { Child, Command, Copy, Journal, Undone } from '../core/runner.ts';
import type { Launcher } from '../process/launcher.ts';
import { JOURNAL_PLACEHOLDER } from '../runtime/sites.ts';
import { rootPathOf } from './blueprint.ts';
import { Construction } from './construction.ts';
import { privateEnvironment, type Places } from './environment.ts';
import { GuardPost, type Habits } from './guard-post.ts';
import { buildStandIn, type StandIn } from './python/stand-in.ts';
import { NO_GRANTS } from './strict/grants.ts';
import { Hindrances } from './strict/hindrances.ts';
import type { StrictPolicy } from './strict/policy.ts';
import { variableFilesIn } from './strict/secrets.ts';
import { type Entry, type Folder, folder, type Tree } from './tree.ts';

const BLANK: Entry = { kind: 'text', text: '' };

export interface CopyParts {
  project: Project;
  /** Set before the first overlay is laid. */
  blueprint?: Folder;
  launcher: Launcher;
  habits: Habits;
  /** Where the runners of all the copies keep what they have compiled. */
  cache: string;
  strict?: StrictPolicy;
}

export class PrivateCopy implements Copy {
  readonly number: number;
  readonly isStrict: boolean;
  readonly root: string;
  readonly tmp: string;
  readonly cache: string;
  readonly allowsWritesOutside: boolean;
  readonly #parts: CopyParts;
  readonly #dir: string;
  readonly #allowed: string[];
  /** All that the tests may write, and all that is restored. */
  readonly #files: string;
  #built: Tree | undefined;
  #construction: Construction | undefined;
  readonly #post: GuardPost;
  readonly #places: Places;
  readonly #hindrances: Hindrances | undefined;
  /** What the files that the overlay hides were. */
  readonly #hidden = new Map<string, Entry | undefined>();
  #overlay: Overlay = new Map();
  /** Changed by the user since an overlay was last laid. */
  readonly #refreshed: string[] = [];
  /** By the path of the interpreter. */
  readonly #standIns = new Map<string, StandIn>();
  readonly #blanks = new Set<string>();

  constructor(parts: CopyParts, dir: string, number: number) {
    const { project, launcher, habits, strict } = parts;
    this.#parts = parts;
    this.#dir = dir;
    this.number = number;
    this.isStrict = strict !== undefined;
    this.#allowed = strict ? strict.grants.writable : project.config.sandbox.files;
    this.#files = join(dir, 'files');
    this.root = join(this.#files, 'work', rootPathOf(project));
    this.tmp = join(this.#files, 'tmp');
    this.cache = parts.cache;
    this.allowsWritesOutside = this.#allowed.length > 0;
    mkdirSync(this.#files, { recursive: true });
    const { sandbox } = launcher;
    // The search for witnesses has a fence of its own, which tells what a call reaches for.
    const runsTests = strict !== undefined && strict.grants !== NO_GRANTS;
    this.#post = new GuardPost(join(dir, 'post'), habits, {
      copy: this.#files,
      cache: this.cache,
      project: project.root,
      allowed: this.#allowed,
      tolerated: strict ? launcher.strictSandbox?.throwaway : sandbox ? sandbox.throwaway : '/',
      confined: sandbox !== undefined,
      withheld: runsTests ? join(dir, 'post', 'withheld') : undefined,
    });
    this.#places = {
      original: project.root,
      root: this.root,
      home: join(this.#files, 'home'),
      tmp: this.tmp,
      preload: this.#post.preload,
      granted: strict?.grants.env,
    };
    const setting = { ...this.#places, scratch: dirname(dir), configDir: project.config.dir };
    this.#hindrances = runsTests
      ? new Hindrances(strict, { ...setting, cutsNetwork: launcher.strictSandbox?.cutsNetwork === true })
      : undefined;
  }

  /** Built on first use, so that a runner can be starting meanwhile. */
  get #tree(): Tree {
    if (this.#built) return this.#built;
    const { project } = this.#parts;
    try {
      this.#built = this.#begin().finish();
      for (const standIn of this.#standIns.values()) this.#linkTo(standIn);
      for (const path of this.#blanks) this.#built.put(path, BLANK);
      return this.#built;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      throw cannotJudge(
        `There is no room for a copy of ${project.root} in ${this.#dir}.`,
        'Set TMPDIR to a folder with more room, or use fewer --workers.',
      );
    }
  }

  /** Builds it without holding up other workers. When the signal aborts, it rejects, and the copy is of no more use. */
  async prepare(signal: AbortSignal): Promise<void> {
    // A fault comes up again when the copy is first used.
    await this.#begin()
      .advance(signal)
      .catch(() => {});
    if (signal.aborted) this.close();
    signal.throwIfAborted();
  }

  lay(overlay: Overlay): string[] {
    const tree = this.#tree;
    const refreshed = this.#refreshed.splice(0);
    if (overlay === this.#overlay) return refreshed;
    const files = new Set([...this.#overlay.keys(), ...overlay.keys()]);
    const changed = [...files].filter((file) => overlay.get(file) !== this.#overlay.get(file));
    this.#overlay = overlay;
    const laid = changed.map((file) => {
      const path = join(this.root, file);
      if (!this.#hidden.has(path)) this.#hidden.set(path, tree.entryAt(path));
      const hidden = this.#hidden.get(path);
      const text = overlay.get(file)?.replaceAll(JOURNAL_PLACEHOLDER, () => this.#post.journalInSource);
      tree.put(path, text === undefined ? hidden : { kind: 'text', text, mode: modeOf(hidden) });
      return path;
    });
    return [...refreshed, ...laid];
  }

  refresh(files: string[]): void {
    if (!this.#built) return;
    for (const file of files) {
      const [path, from] = [join(this.root, file), join(this.#parts.project.root, file)];
      const entry: Entry = {
        kind: 'file',
        from,
        modifiedMs: statSync(from, { throwIfNoEntry: false })?.mtimeMs ?? Date.now(),
      };
      if (this.#hidden.has(path)) this.#hidden.set(path, entry);
      if (!this.#overlay.has(file) && this.#built.entryAt(path)?.kind === 'file') this.#built.put(path, entry);
      this.#refreshed.push(path);
    }
  }

  setMutated(mutated: boolean): void {
    this.#post.setMutated(mutated);
  }

  restore(written: string[] | 'unknown'): Undone {
    const paths = written === 'unknown' ? [this.#files] : written.filter((path) => isWithin(path, this.#files));
    const undone = this.#tree.restore(paths);
    const altered = undone.altered.filter((path) => isWithin(path, this.root)).map((path) => relative(this.root, path));
    return { altered, created: undone.created };
  }

  keep(): void {
    this.#tree.keep(join(this.#dir, 'kept'));
  }

  readJournal(): Journal {
    const { journal, wanted } = this.#post.readJournal();
    const run = { overlay: this.#overlay, isMutated: this.#post.isMutated };
    return { ...journal, ...this.#hindrances?.judge(wanted, journal.blocked, run) };
  }

  launch(command: Command): Child {
    const { argv, dir, env, channel, python, variableFiles = [] } = command;
    const { project, launcher, strict } = this.#parts;
    const cwd = join(this.root, dir);
    if (!this.#built) mkdirSync(cwd, { recursive: true });
    const named = strict
      ? [...variableFilesIn(argv, project.root, dir), ...variableFilesIn(variableFiles, project.root, '')]
      : [];
    for (const file of named) if (!strict?.keeps(file)) this.#blank(join(this.root, file));
    const standIn = python && this.#standInFor(python);
    const own = privateEnvironment(this.#places, cwd, { ...env, TESTBITE_WORKER: String(this.number) });
    const variables = standIn?.environment(own) ?? own;
    this.#hindrances?.brief(this.#post.policy.withheld!, variables, named);
    // testbite itself writes to the post, and would follow a link that strict code had put there.
    const post = strict ? this.#post.policy.journal : this.#post.dir;
    const writable = [...this.#allowed, this.#files, post, this.cache];
    const setting = { command, env: variables, dir: this.#dir, root: this.root, writable };
    return launcher.launch({
      argv,
      cwd: command.startsOutside ? '/' : cwd,
      channel,
      env: variables,
      confinement: { project: project.root, writable },
      view: launcher.sandbox && strict?.viewFor({ ...setting, installed: standIn?.leadsTo ?? [] }),
      ports: strict?.grants.ports,
    });
  }

  /** Call it once nothing runs in the copy. */
  close(): void {
    this.#construction?.close();
  }

  #begin(): Construction {
    const { project, blueprint, strict } = this.#parts;
    const work = (strict ? strict.blueprint : blueprint)!;
    // A kept copy serves only its own policy, so neither has to wait for the other's files.
    const original = strict ? `strict ${project.root}` : project.root;
    const plan = { original, dir: this.#files, yard: this.#dir, work };
    return (this.#construction ??= new Construction({ ...plan, home: strict ? folder() : privateHome() }));
  }

  /** Puts an empty file in the place of one that a strict copy leaves out. */
  #blank(path: string): void {
    if (existsSync(path)) return;
    this.#blanks.add(path);
    if (this.#built) return this.#built.put(path, BLANK);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }

  #standInFor(interpreter: Interpreter): StandIn {
    const known = this.#standIns.get(interpreter.path);
    if (known) return known;
    const dir = join(this.#dir, `python${this.#standIns.size + 1}`);
    const setting = { dir, root: this.root, cache: join(this.cache, 'python'), policy: this.#post.policy };
    const standIn = buildStandIn(interpreter, setting);
    this.#standIns.set(interpreter.path, standIn);
    this.#linkTo(standIn);
    return standIn;
  }

  /** Makes the copy's `.venv` the stand-in, so that `.venv/bin/pytest` runs the copy's code. */
  #linkTo({ dir, replaces }: StandIn): void {
    for (const path of replaces) {
      if (this.#built?.entryAt(path)?.kind === 'link') this.#built.put(path, { kind: 'link', target: dir });
    }
  }
}

/** Tests that commit need the user's name. */
function privateHome(): Folder {
  const from = join(homedir(), '.gitconfig');
  return folder(existsSync(from) ? [['.gitconfig', { kind: 'file', from, modifiedMs: statSync(from).mtimeMs }]] : []);
}

/** A script stays executable under its overlay. */
function modeOf(entry: Entry | undefined): number | undefined {
  return entry?.kind === 'file' ? statSync(entry.from, { throwIfNoEntry: false })?.mode : undefined;
}
