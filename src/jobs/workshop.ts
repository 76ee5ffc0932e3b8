/** What one `check` sets up and the next can use again: the suites, their private copies and their warm runners. */

import { openCopies } from '../copy/copies.ts';
import type { Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import type { Copies } from '../core/runner.ts';
import type { Installed } from '../project/state/installed.ts';
import { Parts } from './parts.ts';

export class Workshop {
  readonly parts: Parts;
  /** A fault in making them matters only if anything has to run. */
  readonly copies: Promise<Copies>;
  readonly installed = new Map<string, Installed>();

  /** With `lasting`, runners stay warm after a job. */
  constructor(project: Project, choice: TestChoice, lasting = false) {
    this.parts = new Parts(project, choice);
    this.copies = openCopies(project, lasting);
    this.copies.catch(() => {});
  }

  async close(): Promise<void> {
    await (await this.copies.catch(() => undefined))?.close();
  }
}
