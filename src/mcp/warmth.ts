/** Keeps the workers of one project between calls, for as long as they are sure to see the project as it is. */

import { join } from 'node:path';
import { statsOf } from '../core/look.ts';
import type { Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import { trace } from '../core/trace.ts';
import { chooseTests } from '../jobs/testing.ts';
import { Workshop } from '../jobs/workshop.ts';
import { Changes } from '../project/state/changes.ts';
import { type Installed, installedIn, packageFolders } from '../project/state/installed.ts';

interface Kept {
  /** The workshop knows it by identity. */
  project: Project;
  workshop: Workshop;
  /** All that it was opened with. */
  terms: string;
}

export class Warmth {
  #changes: Changes | undefined;
  #kept: Kept | undefined;
  #installed: Installed | undefined;
  #commit = '';

  /** Call it before each job. */
  async catchUp(project: Project): Promise<void> {
    const seen = await this.#changes?.look();
    seen?.accept();
    this.#changes ??= new Changes(project);
    this.#installed = this.#packages();
    this.#commit = commitOf(project);
    if (!seen) return;
    const { files, causes } = seen.change;
    // Ignored data starts no round of `--watch`, but a runner may have read it.
    const hasData = files.filter((file) => !file.endsWith('.log')).length > causes.length;
    if (hasData || !(await this.#kept?.workshop.takeIn(seen.change))) await this.release();
  }

  /** The files that were saved since `catchUp`. */
  async savedSince(): Promise<string[]> {
    return (await this.#changes?.look())?.change.causes ?? [];
  }

  /** Whether a job that began at the last `catchUp` still speaks of the project as it is. */
  async isAsItWas(project: Project): Promise<boolean> {
    if (this.#commit !== commitOf(project) || (await this.savedSince()).length > 0) return false;
    return JSON.stringify(this.#installed) === JSON.stringify(this.#packages());
  }

  async use<Result extends { stopped?: string }>(
    project: Project,
    asked: TestChoice,
    job: (project: Project, workshop: Workshop) => Promise<Result>,
  ): Promise<Result> {
    const choice = chooseTests(project, asked);
    const terms = JSON.stringify([project, choice, this.#installed, this.#commit]);
    if (this.#kept?.terms !== terms) await this.release();
    trace(this.#kept ? 'the workers are warm' : 'the workers start anew');
    const kept = (this.#kept ??= { project, terms, workshop: new Workshop(project, choice, true) });
    kept.workshop.installed.set('', this.#installed!);
    let stays = false;
    try {
      const result = await job(kept.project, kept.workshop);
      // A run that was cut short may still be going on in a tester. Python's environment can change unseen.
      stays = result.stopped === undefined && !kept.workshop.parts.knowsPython;
      return result;
    } finally {
      if (!stays) await this.release();
    }
  }

  async release(): Promise<void> {
    const kept = this.#kept;
    this.#kept = undefined;
    await kept?.workshop.close();
  }

  #packages(): Installed {
    const { listing } = this.#changes!;
    return installedIn(packageFolders(listing), listing.root);
  }
}

/** Changes with each commit and checkout, which the copies' own git metadata would not show. */
function commitOf({ git }: Project): string {
  return git ? ['HEAD', 'logs/HEAD'].map((name) => statsOf(join(git.dir, name))?.ctimeMs).join() : '';
}
