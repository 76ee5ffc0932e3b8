/** Tells how the files of a project have changed between two jobs. */

import type { Project } from '../../core/project.ts';
import { visibleFiles } from '../git.ts';
import { Contents, isCodeOrConfig } from './contents.ts';
import { changesBetween, type Listing } from './listing.ts';

export interface Change {
  /** Those of the files that are worth a round. */
  causes: string[];
  files: string[];
  /** Only the text of modules has changed, which a warm runner can take in. */
  isPlain: boolean;
}

export class Changes {
  readonly #project: Project;
  readonly #read: () => Contents;
  /** By file, as it was last read. */
  readonly #manners = new Map<string, string | undefined>();
  #listing: Listing;

  /** `onLook` is called as soon as the files have been listed. */
  constructor(project: Project, outputs: string[] = [], onLook?: (contents: Contents) => void) {
    this.#project = project;
    this.#read = () => {
      const contents = new Contents(project.root, outputs);
      onLook?.(contents);
      return contents;
    };
    const contents = this.#read();
    this.#listing = contents.listing;
    for (const file of contents.listing.files.keys()) this.#manners.set(file, contents.mannerOf(file));
  }

  /** As it was when a change was last accepted. */
  get listing(): Listing {
    return this.#listing;
  }

  /** Until its `accept` is called, a change is part of each later one too. */
  async look(): Promise<{ change: Change; accept: () => void }> {
    const [before, contents] = [this.#listing, this.#read()];
    const files = changesBetween(before, contents.listing).filter((file) => !contents.isOutput(file));
    const causes = await withoutNoise(this.#project, files);
    const isEdit = (file: string): boolean => before.files.has(file) && contents.listing.files.has(file);
    const keepsManner = (file: string): boolean =>
      contents.mannerOf(file) !== undefined && contents.mannerOf(file) === this.#manners.get(file);
    return {
      change: { causes, files, isPlain: files.every(isEdit) && causes.every(keepsManner) },
      accept: () => {
        this.#listing = contents.listing;
        for (const file of causes) this.#manners.set(file, contents.mannerOf(file));
      },
    };
  }
}

/** Logs and ignored data, as a development server writes them, wait for the next round. */
async function withoutNoise({ root, git }: Project, files: string[]): Promise<string[]> {
  const others = files.filter((file) => !file.endsWith('.log'));
  if (!git || others.every(isCodeOrConfig)) return others;
  const visible = new Set(await visibleFiles(root));
  return others.filter((file) => isCodeOrConfig(file) || visible.has(file));
}
