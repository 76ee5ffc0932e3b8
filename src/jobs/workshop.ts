/** What one `check` sets up and the next can use again: the suites, their private copies and their warm runners. */

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { openCopies } from '../copy/copies.ts';
import type { Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import type { Copies } from '../core/runner.ts';
import type { Change } from '../project/state/changes.ts';
import type { Installed } from '../project/state/installed.ts';
import { Parts } from './parts.ts';

export class Workshop {
  readonly parts: Parts;
  /** A fault in making them matters only if anything has to run. */
  readonly copies: Promise<Copies>;
  readonly installed = new Map<string, Installed>();
  readonly #root: string;

  /** With `lasting`, runners stay warm after a job. */
  constructor(project: Project, choice: TestChoice, lasting = false) {
    this.#root = project.root;
    this.parts = new Parts(project, choice);
    this.copies = openCopies(project, lasting);
    this.copies.catch(() => {});
  }

  /** Brings its copies up to date between two jobs. Resolves to false when only a new workshop can be. */
  async takeIn({ files, isPlain }: Change): Promise<boolean> {
    const copies = await this.copies.catch(() => undefined);
    const staysWarm = copies && isPlain && copies.made <= 4 * availableParallelism();
    if (!staysWarm || !files.every((file) => existsSync(join(this.#root, file)))) return false;
    copies.refresh(files);
    return true;
  }

  async close(): Promise<void> {
    await (await this.copies.catch(() => undefined))?.close();
  }
}
