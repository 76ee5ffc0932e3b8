/** Reads which folders a workspace lists as its packages: npm's, pnpm's, Yarn's, Lerna's and uv's. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readJsonIfAny, valueAt } from '../json.ts';
import { entriesOf } from '../../core/look.ts';
import { textOf } from '../source.ts';
import { isUvWorkspace, listSetting, tableIn } from '../python/folders.ts';

export type Ecosystem = 'javascript' | 'python';

const MANIFESTS: Record<Ecosystem, string> = { javascript: 'package.json', python: 'pyproject.toml' };

/** Those that leave folders out start with `!`. `undefined` when the folder is no workspace's root. */
export function memberGlobs(folder: string, ecosystem: Ecosystem): string[] | undefined {
  if (ecosystem === 'python') {
    if (!isUvWorkspace(folder)) return undefined;
    const list = (key: string): string[] => listSetting(tableIn(folder, 'tool.uv.workspace'), key) ?? [];
    return [...list('members'), ...list('exclude').map((glob) => `!${glob}`)];
  }
  const read = (name: string): unknown => readJsonIfAny(join(folder, name));
  const workspaces = valueAt(read('package.json'), 'workspaces');
  const listed =
    pnpmGlobs(textOf(join(folder, 'pnpm-workspace.yaml'))) ??
    valueAt(workspaces, 'packages') ??
    workspaces ??
    valueAt(read('lerna.json'), 'packages');
  return Array.isArray(listed) ? listed.filter((glob) => typeof glob === 'string') : undefined;
}

function pnpmGlobs(yaml: string): string[] | undefined {
  const text = yaml.replace(/(?:^|[ \t])#.*/gm, '');
  const [, inline, block] = /^["']?packages["']?:\s*(?:\[([^\]]*)\]|((?:\s*-.*)+))/m.exec(text) ?? [];
  const items = inline?.split(/,(?![^{]*\})/) ?? block?.split('\n').map((line) => line.replace(/^\s*-/, ''));
  return items?.map((item) => item.trim().replace(/^["']|["']$/g, '')).filter(Boolean);
}

/** As absolute paths, without the root itself. */
export async function memberFolders(top: string, globs: string[], ecosystem: Ecosystem): Promise<string[]> {
  const { default: picomatch } = await import('picomatch');
  const tidy = (glob: string): string => posix.normalize(glob.replace(/^!/, '')).replace(/\/+$/, '');
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(tidy);
  const isWanted = picomatch(wanted);
  const isExcluded = picomatch(globs.filter((glob) => glob.startsWith('!')).map(tidy));
  const mayLeadOn = picomatch(wanted.flatMap(foldersOnTheWay));

  const below = (path: string): string[] =>
    entriesOf(join(top, path))
      .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
      .map(({ name }) => posix.join(path, name))
      .flatMap((inner) => [
        ...(isWanted(inner) && !isExcluded(inner) ? [inner] : []),
        ...(mayLeadOn(inner) ? below(inner) : []),
      ]);
  return below('')
    .map((path) => join(top, path))
    .filter((folder) => existsSync(join(folder, MANIFESTS[ecosystem])))
    .toSorted();
}

/** `a/b/*` gives `a` and `a/b`. */
function foldersOnTheWay(glob: string): string[] {
  if (/\{[^}]*\//.test(glob)) return ['**'];
  const steps = glob.split('/');
  const depth = steps.at(-1) === '**' ? steps.length : steps.length - 1;
  return Array.from({ length: depth }, (_, at) => steps.slice(0, at + 1).join('/'));
}
