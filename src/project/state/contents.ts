/** Digests of a project's files that are the same in every checkout of the same content. */

import { fstatSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { digestOf, digestOfAll } from '../../core/digest.ts';
import { entriesOf, type Look, statsOf } from '../../core/look.ts';
import { EVERY_FILE } from '../../core/run.ts';
import { type Content, ContentIndex } from './content-index.ts';
import { changesBetween, isByTools, isUntouched, type Listing, listProject } from './listing.ts';
import { incidentalIn } from './variables.ts';

const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
/** Native compilers and resolvers read these unseen. */
const CONFIG =
  /^(?:\..*|package\.json|[jt]sconfig.*\.json|.*\.config\.\w+|.*\.(?:lock|lockb|patch)|package-lock\.json|npm-shrinkwrap\.json|pnpm-.*\.yaml|browserslist)$/;
/** Compilers carry the values of such a file into others. */
const INLINED = /\bconst\s+enum\b|"compilerOptions"/;
/** What such a file compiles to depends on others that it never loads. */
const GATHERS = /\bimport\.meta\.glob\b|\bdefine(?:Props|Emits)</;
/** A runner reads these once, when it lists the tests. */
const PRAGMA = /@(?:vitest|jest)-environment.*|\bimport\.meta\.vitest\b/g;
/** Formats that no runner takes for a test or a module without being told. */
const PROSE = /\.(?:txt|log|md)$/;
const HASH_UP_TO_BYTES = 32 * 1024 * 1024;

export function isCodeOrConfig(file: string): boolean {
  return CODE.test(file) || file.endsWith('.py') || isConfig(file);
}

function isConfig(file: string): boolean {
  return CONFIG.test(file.slice(file.lastIndexOf('/') + 1));
}

export class Contents {
  readonly listing: Listing;
  readonly #root: string;
  readonly #files: string[];
  readonly #outputs: string[];
  readonly #streams = [1, 2].map((descriptor) => fstatSync(descriptor));
  readonly #known = new Map<string, Content>();
  readonly #index: ContentIndex | undefined;
  #whole: string | undefined;
  #names: string | undefined;
  #words: Set<string> | undefined;

  /**
   * `outputs` are the absolute paths that this command writes its reports to.
   * Given the `build` of testbite, it reads no file again that an earlier command of that build has read.
   */
  constructor(root: string, outputs: string[], { build, look }: { build?: string; look?: Look } = {}) {
    this.#root = root;
    this.#outputs = outputs;
    this.listing = listProject(root, look);
    this.#files = [...this.listing.files.keys()].filter((file) => !this.isOutput(file));
    this.#index = build === undefined ? undefined : new ContentIndex(build, this.listing);
  }

  /** Keeps what it has read for later commands. */
  save(): void {
    this.#index?.save();
  }

  /** Also where the shell sends what this command prints. */
  isOutput(file: string): boolean {
    const { ino, dev } = this.listing.files.get(file) ?? {};
    const isStream = this.#streams.some((stream) => stream.ino === ino && stream.dev === dev);
    return isStream || this.#outputs.some((path) => path === `${this.#root}/${file}`);
  }

  /** The tests get this text, which was read a moment earlier than the rest. */
  assume(file: string, text: string): void {
    this.#known.set(file, contentOf(file, Buffer.from(text)));
  }

  /** Whether all that a digest was taken of is still as it was listed, and so as the tests saw it. */
  isCurrent(): boolean {
    if (isUntouched(this.listing)) return true;
    const now = listProject(this.#root);
    const isUnused = (file: string): boolean =>
      !this.#known.has(file) && (file.endsWith('.log') || (this.listing.files.has(file) && now.files.has(file)));
    return changesBetween(this.listing, now).every((file) => this.isOutput(file) || isUnused(file));
  }

  whole(): string {
    return (this.#whole ??= this.#digestOf(this.#files));
  }

  /** Stands for which modules and tests there are. */
  names(): string {
    return (this.#names ??= digestOfAll(this.#files.filter((file) => !PROSE.test(file))));
  }

  /** The paths, from the root or absolute, may be files, folders or nothing at all. */
  of(paths: string[] | 'unknown'): string {
    if (paths === 'unknown' || paths.some((path) => this.#content(path).gathers)) return this.whole();
    return this.#digestOf([...new Set(paths)].toSorted());
  }

  /** Stands for all that may bear on a run without the run's knowing: config, and code that no test is seen to load. */
  background(setupInputs: string[], loaded: ReadonlySet<string>): string {
    if (setupInputs.includes(EVERY_FILE)) return this.whole();
    const bears = (file: string): boolean =>
      isConfig(file) ||
      (CODE.test(file) && !loaded.has(file)) ||
      (/\.(?:[cm]?tsx?|json)$/.test(file) && this.#content(file).isInlined);
    return digestOfAll(this.#digestOf(this.#files.filter(bears)), this.#digestOf([...new Set(setupInputs)].toSorted()));
  }

  /** The names in the project's code that could be those of incidental environment variables. */
  words(): Set<string> {
    return (this.#words ??= new Set(
      this.#files.filter(isCodeOrConfig).flatMap((file) => this.#content(file).words ?? []),
    ));
  }

  /** A warm runner can take in an edit that leaves this the same. `undefined` when it can take in none. */
  mannerOf(file: string): string | undefined {
    return CODE.test(file) && !isConfig(file) && !this.#content(file).isInlined
      ? this.#content(file).pragmas
      : undefined;
  }

  #digestOf(paths: string[]): string {
    return digestOf(paths.map((path) => `${path}\0${this.#content(path).digest}`).join('\0'));
  }

  #content(path: string): Content {
    const known = this.#known.get(path);
    if (known) return known;
    const readNow = (): Content => read(resolve(this.#root, path));
    const content = this.#index?.of(path, readNow) ?? readNow();
    this.#known.set(path, content);
    return content;
  }
}

function read(path: string): Content {
  const stats = statsOf(path);
  const named = (digest: string): Content => ({ digest, isInlined: false, gathers: false });
  if (stats?.isDirectory())
    return named(
      digestOfAll(
        entriesOf(path)
          .map(({ name }) => name)
          .filter((name) => !isByTools(name)),
      ),
    );
  if (!stats?.isFile()) return named('nothing');
  if (stats.size > HASH_UP_TO_BYTES) return named(`${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
  try {
    const content = contentOf(path, readFileSync(path));
    return stats.mode & 0o100 ? { ...content, digest: `${content.digest} executable` } : content;
  } catch {
    return { ...named('unreadable'), isFleeting: true };
  }
}

function contentOf(file: string, bytes: Buffer): Content {
  const isCode = CODE.test(file);
  const text = isCode || /\.(?:json|py)$/.test(file) ? bytes.toString('latin1') : '';
  return {
    digest: digestOf(bytes),
    isInlined: INLINED.test(text),
    gathers: isCode && GATHERS.test(text),
    pragmas: text.match(PRAGMA)?.join() ?? '',
    words: incidentalIn(text),
  };
}
