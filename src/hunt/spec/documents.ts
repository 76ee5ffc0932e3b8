/** Finds and reads the documents about a unit. It reads no code, and leaves the project only for a file that is named. */

import { basename, dirname, extname, join, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { attempt, entriesOf, realOf, statsOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { pathFrom } from '../../project/folders.ts';
import { readText } from '../../project/source.ts';
import { isCodeSpec, type Target } from '../target.ts';

export interface Document {
  file: string;
  text: string;
  origin: 'spec' | 'readme';
  isReadme: boolean;
}

export const MOST_LINKED_FILES = 5;
const MOST_MEGABYTES = 2;
const README = /^readme(?:\.(?:md|markdown|rst|txt))?$/i;
const PROSE = /\.(?:mdx?|markdown|rst|txt)$/i;
const CODE = /^\.(?:[cm]?[jt]sx?|py[iwx]?|ipynb|vue|svelte|astro|coffee|map|c|cc|cpp|h|rs|go|java|rb|php|sh)$/i;
const HOUSEKEEPING = /^(?:licen[cs]e|change|history|contributing|code.of.conduct|security)/i;

export class Library {
  readonly notes: string[] = [];
  readonly #root: string;
  readonly #seen = new Set<string>();

  constructor({ root }: Project) {
    this.#root = root;
  }

  /** In the order of their authority. */
  about({ specs, dir }: Pick<Target, 'specs' | 'dir'>): Document[] {
    const named = specs.flatMap((file) => this.#named(file));
    const readmes = [dir, ''].flatMap((folder) => {
      const names = entriesOf(join(this.#root, folder)).filter(({ name }) => README.test(name));
      return names.flatMap(({ name }) => this.#read(join(this.#root, folder, name), 'readme'));
    });
    return [...named, ...readmes];
  }

  linkedFrom({ file }: Document, link: string): Document[] {
    const address = link.split(/[#?]/)[0]!;
    const relative = attempt(() => decodeURIComponent(address)) ?? address;
    const path = join(this.#root, relative.startsWith('/') ? '' : dirname(file), relative);
    const isWanted = PROSE.test(path) && !HOUSEKEEPING.test(basename(path)) && isWithin(path, this.#root);
    return isWanted ? this.#read(path, 'readme') : [];
  }

  #named(file: string): Document[] {
    const path = resolve(this.#root, file);
    if (isCodeSpec(path)) return [];
    if (CODE.test(extname(path)))
      return this.#skip(file, 'it is code, and a façade is made only of JavaScript, TypeScript and Python');
    if (!statsOf(path)?.isFile()) throw usageError(`The spec ${file} is not a file.`, 'Name a Markdown or text file.');
    return this.#read(path, 'spec');
  }

  #read(path: string, origin: Document['origin']): Document[] {
    const real = realOf(path);
    const stats = real ? statsOf(real) : undefined;
    if (!real || !stats?.isFile() || this.#seen.has(real) || CODE.test(extname(real))) return [];
    this.#seen.add(real);
    const file = pathFrom(this.#root, path);
    if (isWithin(path, this.#root) && !isWithin(real, this.#root)) {
      return this.#skip(file, 'it is a link that leads out of the project. To use it, give its real path to --spec');
    }
    if (stats.size > MOST_MEGABYTES * 2 ** 20) return this.#skip(file, `it is larger than ${MOST_MEGABYTES} MB`);
    const text = attempt(() => readText(real));
    if (text === undefined) return this.#skip(file, 'it cannot be opened');
    if (text.includes('\0')) return this.#skip(file, 'it is not text in UTF-8');
    return text.startsWith('#!')
      ? this.#skip(file, 'it is a script')
      : [{ file, text, origin, isReadme: README.test(basename(path)) }];
  }

  #skip(file: string, reason: string): [] {
    this.notes.push(`${file} was not read: ${reason}.`);
    return [];
  }
}
