/** Finds the packages of a JavaScript project, their entry points, and the file that an import means. */

import { existsSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { once } from '../../../core/once.ts';
import type { Project } from '../../../core/project.ts';
import type { Source } from '../../../core/source.ts';
import { filesBelow } from '../../../project/files.ts';
import { pathFrom, upwards } from '../../../project/folders.ts';
import { isRecord, readJsonIfAny } from '../../../project/json.ts';
import { readSource, textOf } from '../../../project/source.ts';
import { type CompilerOptions, compilerOptionsIn } from '../../../project/tsconfig.ts';
import { workspaceAround } from '../../../project/workspace/workspace.ts';
import type { Entries, Mentions, Reader, Shape } from '../../claims/shape.ts';
import { owns } from '../files.ts';
import { isRelative, matchesIn, pathsByCompiler, pathsByCustom } from '../resolve.ts';
import { type EntryPoints, entryPointsOf } from './entries.ts';
import { Layout } from './layout.ts';
import { mentionsIn } from './mentions.ts';
import { shapeOf } from './shape.ts';

interface Package {
  dir: string;
  manifest: Record<string, unknown>;
  layout: Layout;
  points: EntryPoints;
}

export class JavaScriptReader implements Reader {
  readonly owns = owns;
  readonly #project: Project;
  readonly #packages = new Map<string, Promise<Package>>();
  /** Both by the absolute path of a folder. */
  readonly #tops = new Map<string, string>();
  readonly #configs = new Map<string, CompilerOptions[]>();

  constructor(project: Project) {
    this.#project = project;
  }

  async read(file: string): Promise<Source> {
    return readSource(this.#project, file);
  }

  async packageOf(file: string): Promise<string> {
    return this.#topOf(dirname(join(this.#project.root, file)));
  }

  async entriesOf(dir: string, sources: string[]): Promise<Entries> {
    const { points } = await this.#packageAt(dir);
    const manifest = posix.join(dir, 'package.json');
    const files = [...new Set([...points.sources.values()].flat())].map((file) => posix.join(dir, file));
    if (files.length > 0) {
      const reason = (subpath: string): string =>
        `no source was found for the export "${subpath}": name it there in a "source" condition`;
      return {
        files,
        isOpen: false,
        gaps: points.lost.map((subpath) => ({ file: manifest, reason: reason(subpath) })),
        notes: [],
      };
    }
    const note = `No source was found for the entry point of ${manifest}, so all that its files export counts as public.`;
    return { files: sources, isOpen: true, gaps: [], notes: points.lost.length > 0 ? [note] : [] };
  }

  async resolve(specifier: string, from: string): Promise<string[]> {
    const { root } = this.#project;
    const folder = dirname(join(root, from));
    if (isRelative(specifier)) return this.#fileAt(resolve(folder, specifier));
    const own = await this.#packageAt(this.#topOf(folder));
    for (const path of this.#aliased(specifier, folder, own)) {
      const files = await this.#fileAt(path);
      if (files.length > 0) return files;
    }
    const members = (await workspaceAround(this.#project, folder, 'javascript'))?.members ?? [];
    const named = [{ dir: own.dir, name: own.manifest.name }, ...members].find(
      ({ name }) => typeof name === 'string' && `${specifier}/`.startsWith(`${name}/`),
    );
    return named ? this.#entryOf(named.dir, `.${specifier.slice(String(named.name).length)}`) : [];
  }

  async shapeOf(source: Source): Promise<Shape> {
    return shapeOf(source);
  }

  async mentionsIn(source: Source): Promise<Mentions> {
    return mentionsIn(source);
  }

  /** The absolute paths that it may stand for. */
  #aliased(specifier: string, folder: string, { dir, manifest }: Package): string[] {
    const top = join(this.#project.root, dir);
    const configs = upwards(folder, this.#project.root).flatMap((above) => this.#configsIn(above));
    const imports = isRecord(manifest.imports) ? matchesIn(manifest.imports, specifier)[0]?.targets : undefined;
    return [
      ...(imports ?? []).map((target) => resolve(top, target)),
      ...pathsByCompiler(specifier, configs),
      ...pathsByCustom(specifier, top),
    ];
  }

  async #fileAt(path: string): Promise<string[]> {
    const { root } = this.#project;
    if (pathFrom(root, path).startsWith('..') || path.includes('/node_modules/', root.length)) return [];
    const { dir, layout, points } = await this.#packageAt(this.#topOf(path));
    const inside = pathFrom(join(root, dir), path);
    const files =
      (inside === '' ? points.sources.get('.') : undefined) ??
      [layout.sourceOf(inside) ?? layout.sourceOf(inside, true) ?? []].flat();
    return files.map((file) => posix.join(dir, file));
  }

  async #entryOf(dir: string, subpath: string): Promise<string[]> {
    const { sources } = (await this.#packageAt(dir)).points;
    const files = sources.get(subpath) ?? sources.get(subpath.replace(/\.[cm]?js$/, ''));
    return files?.map((file) => posix.join(dir, file)) ?? this.#fileAt(join(this.#project.root, dir, subpath));
  }

  /** A package.json that only sets the type of modules starts no package. */
  #topOf(folder: string): string {
    const { root, packageDir } = this.#project;
    return once(this.#tops, folder, () => {
      const isTop = folder === root || (folder === packageDir && existsSync(join(folder, 'package.json')));
      return isTop || /"(?:name|main|exports|scripts|private)"\s*:/.test(textOf(join(folder, 'package.json')))
        ? pathFrom(root, folder)
        : this.#topOf(dirname(folder));
    });
  }

  #configsIn(folder: string): CompilerOptions[] {
    return once(this.#configs, folder, () => compilerOptionsIn(folder));
  }

  #packageAt(dir: string): Promise<Package> {
    return once(this.#packages, dir, async () => {
      const path = join(this.#project.root, dir);
      const manifest = readJsonIfAny(join(path, 'package.json'));
      const files = (await filesBelow(this.#project, path)).filter((file) =>
        existsSync(join(this.#project.root, file)),
      );
      const layout = new Layout(
        path,
        files.map((file) => posix.relative(dir, file)),
        this.#configsIn(path),
      );
      return { dir, manifest, layout, points: entryPointsOf(manifest, layout) };
    });
  }
}
