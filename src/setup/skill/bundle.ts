/** The skill as this package ships it. */

import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digestOf } from '../../core/digest.ts';

export const SKILL_NAME = 'testbite';

export interface Bundle {
  /** A real path. */
  folder: string;
  /** The text of each file, by its path in the folder. */
  files: Map<string, string>;
}

export function readBundle(from = fileURLToPath(new URL(`../../../skills/${SKILL_NAME}`, import.meta.url))): Bundle {
  const folder = realpathSync(from);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md') && statSync(join(folder, name)).isFile())
    .toSorted();
  return { folder, files: new Map(names.map((name) => [name, plain(readFileSync(join(folder, name), 'utf8'))])) };
}

/** The same for a checkout with CRLF or a BOM as for a clean one. */
export function fingerprintOf(text: string): string {
  return digestOf(plain(text));
}

function plain(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}
