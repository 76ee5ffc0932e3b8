/**
 * What earlier commands found in a large project's files, each for as long as its stamp stays the same. These digests
 * are the keys to the cache, so they are kept on the private shelf, and never beside it in the project.
 */

import { FILES_WORTH_KEEPING, readFromShelf, writeToShelf } from '../../process/shelf.ts';
import type { Listing } from './listing.ts';

const FORMAT_VERSION = 1;

export interface Content {
  digest: string;
  isInlined: boolean;
  gathers: boolean;
  pragmas?: string;
  /** The names in it that could be those of incidental environment variables. */
  words?: string[];
  /** Another attempt to read it may go otherwise. */
  isFleeting?: true;
}

type Row = [file: string, stamp: string, content: Content];

export class ContentIndex {
  readonly #build: string;
  readonly #listing: Listing;
  readonly #isLarge: boolean;
  readonly #rows: Map<string, Row>;
  #hasNews = false;

  /** Another `build` of testbite may find other things in the same file. */
  constructor(build: string, listing: Listing) {
    this.#build = build;
    this.#listing = listing;
    this.#isLarge = listing.files.size >= FILES_WORTH_KEEPING;
    this.#rows = new Map(this.#isLarge ? this.#load().map((row) => [row[0], row]) : []);
  }

  /** `undefined` for a path that it cannot answer for. */
  of(file: string, read: () => Content): Content | undefined {
    const metadata = this.#isLarge ? this.#listing.files.get(file) : undefined;
    if (!metadata?.isSettled) return undefined;
    const [{ stamp }, row] = [metadata, this.#rows.get(file)];
    if (row?.[1] === stamp) return row[2];
    const content = read();
    if (!content.isFleeting && metadata.matches(`${this.#listing.root}/${file}`)) {
      this.#rows.set(file, [file, stamp, content]);
      this.#hasNews = true;
    }
    return content;
  }

  save(): void {
    if (!this.#hasNews) return;
    const rows = [...this.#rows.values()].filter(([file]) => this.#listing.files.has(file));
    writeToShelf(this.#key, JSON.stringify({ version: FORMAT_VERSION, build: this.#build, rows }));
  }

  get #key(): string {
    return `contents of ${this.#listing.root}`;
  }

  /** One that is missing, damaged or of another version is empty. */
  #load(): Row[] {
    try {
      const { version, build, rows } = JSON.parse(readFromShelf(this.#key) ?? '{}') as Record<string, unknown>;
      return version === FORMAT_VERSION && build === this.#build ? (rows as Row[]) : [];
    } catch {
      return [];
    }
  }
}
