/** The files that a package.json names, as they lie on disk: built code and declarations. */

import { join, posix } from 'node:path';
import { attempt } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { owns } from '../../languages/javascript/files.ts';
import { filesAt } from '../../languages/javascript/resolve.ts';
import { pathFrom } from '../../project/folders.ts';
import { isRecord, readJsonObject, stringsIn } from '../../project/json.ts';
import { isStub } from './declaration.ts';

export function manifestOf({ root }: Project, dir: string): Record<string, unknown> {
  return attempt(() => readJsonObject(join(root, dir, 'package.json'))) ?? {};
}

/** One for each subpath, the package's own first. */
export function entriesOnDisk(project: Project, dir: string): { code: string[]; stubs: string[] }[] {
  const { exports, main, module, types, typings } = manifestOf(project, dir);
  const subpaths =
    isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': exports };
  const { '.': own, ...others } = subpaths;
  return [[own, main ?? (own === undefined ? 'index' : []), module, types, typings], ...Object.values(others)].map(
    (value) => {
      const paths = stringsIn(value).map((target) => join(project.root, dir, target));
      const files = paths.flatMap((path) => filesAt([path, `${path}.d.ts`]).slice(0, 1));
      const all = [...new Set(files.map((path) => pathFrom(project.root, path)))].filter(owns);
      return { code: all.filter((file) => !isStub(file)), stubs: all.filter(isStub) };
    },
  );
}

/** What a default export with no name of its own is called: `prettyMs` for pretty-ms. */
export function nameAfter(project: Project, dir: string, file: string): string {
  const stem = posix.basename(file).replace(/\..*/, '');
  const folder = posix.dirname(posix.relative(dir, file));
  const isMain = /^(?:index|main)$/.test(stem);
  const { name = posix.basename(join(project.root, dir)) } = manifestOf(project, dir);
  const words = !isMain ? stem : posix.basename(/^(?:\.|src|source|lib|dist)$/.test(folder) ? String(name) : folder);
  const camel = words.replace(/[^\p{L}\d$_]+(.?)/gu, (_, next: string) => next.toUpperCase());
  return /^(?:\d|(?:default|delete|new|class|function|import|export|switch|test|it|expect)$)/.test(camel)
    ? `_${camel}`
    : camel;
}
