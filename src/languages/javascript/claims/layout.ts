/** A package's source files, and which of them a path means, even that of a built file which does not exist yet. */

import { posix } from 'node:path';
import { once } from '../../../core/once.ts';
import { literally } from '../../../core/pattern.ts';
import { pathFrom } from '../../../project/folders.ts';
import type { CompilerOptions } from '../../../project/tsconfig.ts';
import { isTypeScript, owns } from '../files.ts';

const ENDING = /(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$/;
const OUTPUT = /^(?:dist|build|out)(?:[-_.]\w+)?\//;
/** Folders that a build makes, at the top or for one format. Some packages keep their sources in `lib`. */
const BUILT =
  /^(?:(?:dist|build|out|lib)(?:[-_.]\w+)?|_?(?:f?esm?\d*|esnext|[cm]js|commonjs|umd|types|typings|dts|module|main|import|require|node|browser))\//;
const FORMAT =
  /(?:\.(?:esm?|[cm]js|umd|min|module|modern|common|bundle|node|browser|prod(?:uction)?|dev(?:elopment)?))+$/;
const SOURCE_FOLDERS = ['src', 'source', 'lib', ''];

/** Its paths are from the package's folder. */
export class Layout {
  /** By path less ending. Beside its source, a file may be what the compiler wrote. */
  readonly #stems = new Map<string, string[]>();
  readonly #outputs: { folder: string; roots: string[] }[];

  constructor(path: string, files: string[], configs: CompilerOptions[]) {
    this.#outputs = configs
      .flatMap(({ outDir, declarationDir, rootDir }) =>
        [outDir ?? [], declarationDir ?? []].flat().map((folder) => ({
          folder: `${pathFrom(path, folder)}/`,
          roots: rootDir === undefined ? SOURCE_FOLDERS : [pathFrom(path, rootDir)],
        })),
      )
      .filter(({ folder }) => !/^(?:src)?\/$/.test(folder))
      .toSorted((a, b) => b.folder.length - a.folder.length);
    const all = new Set(files);
    // Some builds write beside package.json.
    const isBuiltInPlace = (stem: string): boolean => all.has(`${stem}.d.ts`) && all.has(`src/${stem}.ts`);
    for (const file of files) {
      if (!isBuiltInPlace(withoutEnding(file)) && owns(file) && !/\.d\.[cm]?ts$/.test(file) && !this.#isOutput(file))
        once(this.#stems, withoutEnding(file), () => []).push(file);
    }
  }

  /** The source of what an import or a manifest names. With `isBuilt`, `lib/a.js` is first looked for in `src`. */
  sourceOf(path: string, isBuilt = false): string | undefined {
    for (const stem of this.#stemsFor(path, isBuilt)) {
      const files = this.#stems.get(stem) ?? this.#stems.get(posix.join(stem, 'index'));
      if (!files) continue;
      const typed = files.find((file) => file === path.replace(/js(x?)$/, 'ts$1'));
      return typed ?? files.find((file) => file === path) ?? files.find(isTypeScript) ?? files[0];
    }
    return undefined;
  }

  /** For a path with a `*`: the sources that fit, each with what stands for the `*`. */
  sourcesOf(pattern: string): { file: string; star: string }[] {
    for (const stem of this.#stemsFor(pattern, true)) {
      const [first, ...rest] = stem.split('*').map(literally);
      const fits = new RegExp(`^${first}(.+)${rest.join('\\1')}$`);
      const found = [...this.#stems.keys()].flatMap((known) => {
        const star = fits.exec(known)?.[1];
        return star === undefined ? [] : [{ file: this.sourceOf(known)!, star }];
      });
      if (found.length > 0) return found;
    }
    return [];
  }

  #isOutput(path: string): boolean {
    return OUTPUT.test(path) || this.#outputs.some(({ folder }) => path.startsWith(folder));
  }

  /** The likeliest first. */
  #stemsFor(path: string, isBuilt: boolean): string[] {
    const stem = withoutEnding(posix.normalize(path).replace(/\/$/, ''));
    const stems = this.#outputs
      .filter(({ folder }) => `${stem}/`.startsWith(folder))
      .flatMap(({ folder, roots }) => roots.map((root) => posix.join(root, stem.slice(folder.length))));
    if (!isBuilt || !BUILT.test(`${stem}/`)) stems.push(stem);
    for (let rest = `${stem}/`; BUILT.test(rest);) {
      rest = rest.replace(BUILT, '');
      const roots = this.#isOutput(`${stem}/`) ? SOURCE_FOLDERS : ['src', 'source'];
      stems.push(...roots.map((root) => posix.join(root, rest).replace(/\/$/, '')));
    }
    if (isBuilt) stems.push(stem, posix.join('src', stem));
    return isBuilt ? [...stems, ...stems.map((one) => one.replace(FORMAT, ''))] : stems;
  }
}

function withoutEnding(path: string): string {
  return path.replace(ENDING, '');
}
