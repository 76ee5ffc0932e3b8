/** Makes the paths in what a program says short, and the same in every run. */

import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Copy } from '../../core/runner.ts';

/** A folder in the temporary one. pytest's lie deeper. */
const SCRATCH = /\0(?:\/pytest-of-[^/]+\/pytest-\d+)?\/[\w.-]+/g;

/** Scratch folders are `/scratch`, `/scratch2` and so on, in the order in which it meets them. */
export function shortener(copy: Pick<Copy, 'root' | 'tmp' | 'cache'>, original: string): (text: string) => string {
  const folders: string[] = [];
  const nameOf = (folder: string): string => {
    if (!folders.includes(folder)) folders.push(folder);
    return `/scratch${folders[0] === folder ? '' : folders.indexOf(folder) + 1}`;
  };
  const own = dirname(copy.cache);
  return (text) => {
    const plain = stripVTControlCharacters(text).replaceAll('\0', '␀');
    const placed = plain.replaceAll(copy.tmp, '\0').replaceAll(SCRATCH, nameOf).replaceAll('\0', '/tmp');
    return [copy.root, original]
      .reduce((left, root) => left.replaceAll(`file://${encodeURI(root)}/`, '').replaceAll(`${root}/`, ''), placed)
      .replaceAll(copy.root, '.')
      .replaceAll(join(dirname(copy.tmp), 'home'), '~')
      .replaceAll(own, '\0')
      .replaceAll(/\0(?:\/\d+\/python\d+|\/strict-cache\d+)?/g, '…');
  };
}
