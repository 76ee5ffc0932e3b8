/** Names the test files of a hunt after another, and gives no name twice. */

import { join } from 'node:path';
import { once } from '../../../core/once.ts';
import { unitFileBeside } from '../../../harden/file-names.ts';
import type { Target } from '../../../hunt/target.ts';
import { entryAt } from '../../../project/files.ts';
import type { Sitting } from '../../sitting.ts';

/** `cart.spec.test.ts` would read as two endings. */
const MODE_WORDS: Partial<Record<string, string>> = { spec: 'requirements' };
/** What an earlier job added to a name is no part of the project's convention. */
const ADDED = /\.(?:\w+-)?(?:requirements|property|assumptions|baseline|witness)(?:-\d+)?(?=\.[^/]*$)/;

export class Names {
  readonly #sitting: Sitting;
  /** By the name of a new file, in lower case, since a disk may not tell cases apart. */
  readonly #owners = new Map<string, Target>();

  constructor(sitting: Sitting) {
    this.#sitting = sitting;
  }

  /** One that is not on disk, and that neither a delivered test nor another target has taken. */
  freeFile(target: Target, mode: string, pattern: { beside: string; sources: string[] }): string {
    const { root } = this.#sitting.setting.project;
    const beside = pattern.beside.replace(ADDED, '');
    for (let number = 1; ; number++) {
      const extras = [MODE_WORDS[mode] ?? mode, ...(number > 1 ? [String(number)] : [])];
      const file = unitFileBeside({ ...pattern, beside, unit: target, extras, isApart: true });
      const isFree = !this.#sitting.delivered.has(file) && entryAt(join(root, file)).kind === 'missing';
      if (isFree && once(this.#owners, file.toLowerCase(), () => target) === target) return file;
    }
  }
}
