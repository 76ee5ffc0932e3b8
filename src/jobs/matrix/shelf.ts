/** Reads the project's test files and sources for the matrix, each once, and guesses which tests are about which code. */

import { basename, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { Kind } from '../../core/matrix.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project, ScopedFile } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { type LineRange, overlaps } from '../../core/source.ts';
import { languageOf, languages } from '../../languages/index.ts';
import { fileMeantBy } from '../../languages/javascript/resolve.ts';
import { owns as isPython } from '../../languages/python/files.ts';
import { kindsAt, traitsOf } from '../../matrix/code.ts';
import type { Reading } from '../../matrix/inquiry.ts';
import { type GridTest, testsIn } from '../../matrix/tests.ts';
import { filesBelow, projectEntry } from '../../project/files.ts';
import { isAppTest, roleOf } from '../../project/roles.ts';
import { isCode } from '../../project/selection.ts';
import { textOf } from '../../project/source.ts';
import { specifiersIn } from '../../witness/javascript/seeds/specifiers.ts';
import { likelyLoaded } from '../likely-sources.ts';
import { sourceOf } from '../subjects.ts';

const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|_*fixtures_*|\.[^/]+)\//;

export interface Routine {
  file: string;
  name: string;
  lines: LineRange;
  kinds: Kind[];
}

export class Shelf implements Reading {
  /** Why some files could not be read. */
  readonly faults = new Set<string>();
  readonly #project: Project;
  readonly #choice: TestChoice;
  readonly #tests = new Map<string, Promise<GridTest[]>>();
  readonly #routines = new Map<string, Promise<Routine[]>>();
  readonly #loaded = new Map<string, string[]>();
  #code: Promise<string[]> | undefined;

  constructor(project: Project, choice: TestChoice) {
    this.#project = project;
    this.#choice = choice;
  }

  code(): Promise<string[]> {
    const project = this.#project;
    const isOurs = (file: string): boolean =>
      isCode(file, languages) && !NOT_OURS.test(file) && projectEntry(project, file).kind === 'file';
    return (this.#code ??= filesBelow(project, project.root).then((files) => files.filter(isOurs).toSorted()));
  }

  /** With their helpers, and within `--tests`. */
  async testFiles(folder = this.#project.root): Promise<string[]> {
    const project = this.#project;
    const chosen = this.#choice.tests?.map((path) => resolve(project.cwd, path)) ?? [project.root];
    return (await this.code()).filter((file) => {
      const path = join(project.root, file);
      const isChosen = isWithin(path, folder) && chosen.some((one) => isWithin(path, one));
      return isChosen && !isAppTest(file) && roleOf(project, file, languages) === 'test';
    });
  }

  textOf(file: string): string {
    return textOf(join(this.#project.root, file));
  }

  testsOf(file: string, setting?: { ran: string[]; runner: string }): Promise<GridTest[]> {
    const read = (): Promise<GridTest[]> =>
      this.#orNone(async () => {
        const source = await sourceOf(this.#project, file, this.#choice.python);
        return testsIn(source, { ...setting, root: this.#project.root });
      });
    return setting ? read() : once(this.#tests, file, read);
  }

  /** Its functions that stand in no other. */
  async routinesOf({ file, lines }: ScopedFile): Promise<Routine[]> {
    const all = await once(this.#routines, file, () =>
      this.#orNone(async () => {
        const source = await sourceOf(this.#project, file, this.#choice.python);
        const { functions } = await languageOf(file)!.outline(source);
        const traits = await traitsOf(source, this.#project.root);
        let end = 0;
        return functions
          .filter((one) => one.lines.last > end && (end = one.lines.last))
          .map((one) => ({ ...one, file, kinds: kindsAt(traits, one.lines) }));
      }),
    );
    return all.filter((routine) => overlaps(lines, routine.lines));
  }

  /** By its imports, the nearest first. */
  async sourcesLoadedBy(testFile: string): Promise<string[]> {
    const [project, code] = [this.#project, await this.code()];
    return once(this.#loaded, testFile, () => {
      // The guess by names misses a path with a space or an accent in it.
      const specifiers = isPython(testFile) ? [] : specifiersIn(this.textOf(testFile));
      const direct = specifiers.flatMap((specifier) => fileMeantBy(specifier, testFile, project.root) ?? []);
      const files = new Set([...direct, ...likelyLoaded(project.root, [testFile], code)]);
      return [...files].filter((file) => roleOf(project, file, languages) === 'source');
    });
  }

  /** With no run to tell: the tests that import the code and name one of its functions, or are named for its file. */
  async testsLikelyOf(code: ScopedFile, testFiles: string[], names?: string[]): Promise<GridTest[]> {
    const routines = names ?? (await this.routinesOf(code)).flatMap(({ name }) => name.split('.'));
    const words = new Set(routines);
    const stem = basename(code.file).split('.')[0]!;
    const found: GridTest[] = [];
    for (const file of testFiles) {
      const isOwn = !names && code.lines === 'all' && `_${basename(file).replaceAll('.', '_')}`.includes(`_${stem}_`);
      const text = this.textOf(file);
      if (!isOwn && !routines.some((word) => text.includes(word))) continue;
      if (!(await this.sourcesLoadedBy(file)).includes(code.file)) continue;
      const rows = text.split('\n');
      const mentions = ({ name, lines }: GridTest): boolean =>
        [name, ...rows.slice(lines.first - 1, lines.last)].some((row) =>
          row.split(/[^\p{ID_Continue}$]+/u).some((word) => words.has(word)),
        );
      found.push(...(await this.testsOf(file)).filter((test) => isOwn || mentions(test)));
    }
    return found;
  }

  async #orNone<T>(read: () => Promise<T[]>): Promise<T[]> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.faults.add(error.problem.cause);
      return [];
    }
  }
}
