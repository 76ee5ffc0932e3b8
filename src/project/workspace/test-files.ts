/** Finds a package's JavaScript tests by their names. */

import { join, posix } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import { once } from '../../core/once.ts';
import type { Member, Workspace } from './workspace.ts';

const TEST_FILE = /(?:(?:^|\/)_{0,2}tests?_{0,2}\/.*|[.-](?:test|spec))\.[cm]?[jt]sx?$/;

/** From `top`, less installed packages, dot-folders and the folders that `isSkipped` tells by their absolute paths. */
export function filesBelow(top: string, folder: string, isSkipped?: (path: string) => boolean): string[] {
  return entriesOf(join(top, folder)).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return entry.isFile() ? [path] : [];
    return /^(?:node_modules|\..*)$/.test(entry.name) || isSkipped?.(join(top, path))
      ? []
      : filesBelow(top, path, isSkipped);
  });
}

/** From the package's folder. */
export function testFilesOf({ members }: Workspace, { path }: Member): string[] {
  const others = new Set([...members.map((member) => member.path), join(path, 'dist')]);
  return filesBelow(path, '', (folder) => others.has(folder)).filter((file) => TEST_FILE.test(file));
}

const knownOf = new WeakMap<Member, boolean>();

export function hasTestFiles(workspace: Workspace, member: Member): boolean {
  return once(knownOf, member, () => testFilesOf(workspace, member).length > 0);
}
