/** Delivered tests that wait for the user, under names that no test runner picks up. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../core/project.ts';
import { removeTree } from '../process/remove-tree.ts';
import type { Change } from './changes.ts';
import { localPath, writeLocal } from './local.ts';
import type { Receipt } from './receipt-format.ts';

const FOLDER = 'proposals';
const FORMAT_VERSION = 1;

/** Replaces those of an earlier run. Returns the absolute path of each file's text, where it could be stored. */
export function saveProposals(project: Project, changes: Change[], receipts: Receipt[]): (string | undefined)[] {
  dropProposals(project);
  if (changes.length === 0) return [];
  const index = { testbite: FOLDER, formatVersion: FORMAT_VERSION, changes, receipts };
  writeLocal(project, join(FOLDER, 'index.json'), JSON.stringify(index));
  return changes.map(({ file, text }) => {
    // One flat name, since some runners take any file in a folder called `test`.
    const name = join(FOLDER, `${file.replaceAll('/', '--')}.txt`);
    writeLocal(project, name, text);
    return existsSync(localPath(project, name)) ? localPath(project, name) : undefined;
  });
}

export function dropProposals(project: Project): void {
  if (existsSync(localPath(project, FOLDER))) removeTree(localPath(project, FOLDER));
}
