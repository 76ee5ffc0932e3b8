/** The files of one suite's package, as a prompt may quote them: free of secrets, and outlined on demand. */

import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Language, Outline } from '../core/language.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import { languages } from '../languages/index.ts';
import { filesBelow, projectEntry } from '../project/files.ts';
import { isAppTest, roleOf } from '../project/roles.ts';
import { textOf } from '../project/source.ts';
import type { Secrets } from '../secrets/index.ts';
import { Excerpt, namesIn } from '../languages/excerpt.ts';

/** Larger files are data or bundles. */
const MOST_BYTES = 500_000;
const NO_OUTLINE: Outline = { functions: [], tests: [], imports: [] };

export interface Page {
  file: string;
  text: string;
  outline: Outline;
}

interface Known {
  language: Language;
  interpreter?: string;
  secrets: Secrets;
}

export class Library {
  /** From the project's root, in order. */
  readonly sources: string[];
  readonly tests: string[];
  readonly #root: string;
  readonly #known: Known;
  #names = new Map<string, Set<string>>();
  #pages = new Map<string, Promise<Page>>();

  /** `tests` are those that the runner lists, if it does. */
  static async open(project: Project, dir: string, known: Known & { tests: string[] }): Promise<Library> {
    const isQuotable = (file: string): boolean => {
      const entry = known.language.owns(file) ? projectEntry(project, file) : undefined;
      return entry?.kind === 'file' && entry.bytes <= MOST_BYTES;
    };
    const files = (await filesBelow(project, join(project.root, dir))).filter(isQuotable).toSorted();
    const having = (role: string): string[] => files.filter((file) => roleOf(project, file, languages) === role);
    const listed = known.tests.filter(isQuotable).toSorted();
    return new Library(
      project.root,
      known,
      having('source'),
      listed.length > 0 ? listed : having('test').filter((file) => !isAppTest(file)),
    );
  }

  constructor(root: string, known: Known, sources: string[], tests: string[]) {
    this.#root = root;
    this.#known = known;
    this.sources = sources;
    this.tests = tests;
  }

  /** With only some of its tests. What either has read is not read again. */
  keeping(isKept: (test: string) => boolean): Library {
    const library = new Library(this.#root, this.#known, this.sources, this.tests.filter(isKept));
    library.#names = this.#names;
    library.#pages = this.#pages;
    return library;
  }

  namesIn(file: string): Set<string> {
    return once(this.#names, file, () => namesIn(textOf(join(this.#root, file))));
  }

  /** Secrets go before any cut is made, which could hide what they are. */
  pageOf(file: string, given?: string): Promise<Page> {
    return once(this.#pages, file, async () => {
      const text = given ?? textOf(join(this.#root, file));
      const { language, interpreter, secrets } = this.#known;
      const outline = await language.outline({ file, text, interpreter }).catch((error) => {
        if (error instanceof UserError) return NO_OUTLINE;
        throw error;
      });
      return { file, text: secrets.redact(text, file), outline };
    });
  }
}

export function excerptOf({ text, outline }: Page): Excerpt {
  return new Excerpt(text, outline);
}
