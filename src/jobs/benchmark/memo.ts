/** Keeps results between runs, under a digest of all that they depend on, this build of testbite included. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digestOf, digestOfAll } from '../../core/digest.ts';
import { VERSION } from '../../core/version.ts';
import { writeWhole } from '../../store/local.ts';

const BUILD = fileURLToPath(new URL('../..', import.meta.url));
/** They only present results. */
const INERT = /^(?:cli|reports)\/|\.d\.[cm]?ts$|__pycache__/;

export class Memo {
  readonly #dir: string | undefined;
  readonly #build: string;

  /** With no folder it keeps nothing. */
  constructor(dir: string | undefined) {
    this.#dir = dir;
    this.#build = digestOfAll(VERSION, process.version, dir && digestOfFolder(BUILD, (file) => !INERT.test(file)));
  }

  read(key: unknown): unknown {
    try {
      return this.#dir && JSON.parse(readFileSync(this.#pathOf(key), 'utf8'));
    } catch {
      return undefined;
    }
  }

  write(key: unknown, value: object): void {
    if (this.#dir) writeWhole(this.#pathOf(key), JSON.stringify(value));
  }

  #pathOf(key: unknown): string {
    return join(this.#dir!, `${digestOfAll(this.#build, key)}.json`);
  }
}

export function digestOfFolder(dir: string, counts: (file: string) => boolean = () => true): string {
  const names = existsSync(dir) ? readdirSync(dir, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => counts(name) && statSync(join(dir, name), { throwIfNoEntry: false })?.isFile());
  return digestOfAll(files.toSorted().map((file) => [file, digestOf(readFileSync(join(dir, file)))]));
}
