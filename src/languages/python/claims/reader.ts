/** Finds the public modules of a Python project, and the file that an import means. */

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { once } from '../../../core/once.ts';
import type { Project } from '../../../core/project.ts';
import type { Source } from '../../../core/source.ts';
import { projectEntry } from '../../../project/files.ts';
import { pathFrom, upwards } from '../../../project/folders.ts';
import { pythonPackageOf } from '../../../project/python/package.ts';
import { packageAround } from '../../../project/workspace/workspace.ts';
import type { Entries, Mentions, Reader, Shape } from '../../claims/shape.ts';
import { decode } from '../decode.ts';
import { owns } from '../files.ts';
import { ask } from '../helper.ts';

const BESIDE_THE_CODE = /^(?:docs?|examples?|bench(?:marks?)?)\//;

export class PythonReader implements Reader {
  readonly owns = owns;
  readonly #python: string | undefined;
  readonly #project: Project;
  /** By the folder of a file. */
  readonly #tops = new Map<string, string>();

  /** `python` is the user's choice of interpreter. */
  constructor(project: Project, python?: string) {
    this.#python = python;
    this.#project = project;
  }

  async read(file: string): Promise<Source> {
    const source = { file, interpreter: (await pythonPackageOf(this.#project, file, this.#python)).interpreter.path };
    return { ...source, text: await decode(source, readFileSync(join(this.#project.root, file))) };
  }

  async packageOf(file: string): Promise<string> {
    const folder = dirname(join(this.#project.root, file));
    return once(this.#tops, folder, () => packageAround(this.#project, folder, 'python').dir);
  }

  async entriesOf(dir: string, sources: string[]): Promise<Entries> {
    const isPublic = (file: string): boolean => {
      const path = posix.relative(dir, file);
      const beside = BESIDE_THE_CODE.exec(path)?.[0];
      if (beside !== undefined && !this.#has(posix.join(dir, beside, '__init__.py'))) return false;
      return !/(?:^|\/)_(?!_init__\.py$)/.test(path);
    };
    // A package's own name for a symbol comes before that of a module in it.
    const rank = (file: string): number => file.split('/').length - Number(file.endsWith('__init__.py'));
    return { files: sources.filter(isPublic).toSorted((a, b) => rank(a) - rank(b)), isOpen: true, gaps: [], notes: [] };
  }

  async resolve(specifier: string, from: string): Promise<string[]> {
    const { root } = this.#project;
    const [, dots = '', name = ''] = /^(\.*)(.*)$/.exec(specifier)!;
    const above = upwards(dirname(join(root, from)), root).map((folder) => pathFrom(root, folder));
    // The folder above a package is on the path, and a namespace package has no __init__.py to show where that is.
    const roots = dots
      ? above.slice(dots.length - 1, dots.length)
      : [
          ...above.filter((folder) => !this.#has(posix.join(folder, '__init__.py'))),
          posix.join(await this.packageOf(from), 'src'),
        ];
    const stems = roots.map((folder) => posix.join(folder, ...name.split('.')));
    const files = stems.flatMap((stem) => [posix.join(stem, '__init__.py'), ...(name ? [`${stem}.py`] : [])]);
    return files.filter((file) => this.#has(file)).slice(0, 1);
  }

  shapeOf(source: Source): Promise<Shape> {
    return ask(source, 'shape', { text: source.text, isPackage: posix.basename(source.file) === '__init__.py' });
  }

  mentionsIn(source: Source): Promise<Mentions> {
    return ask(source, 'mentions', { text: source.text });
  }

  #has(file: string): boolean {
    return existsSync(join(this.#project.root, file)) && projectEntry(this.#project, file).kind === 'file';
  }
}
