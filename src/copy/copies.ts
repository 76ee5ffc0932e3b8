/** Makes the private copies of one command, and answers for everything that runs in them. */

import { join } from 'node:path';
import { cannotJudge, usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { Copy } from '../core/runner.ts';
import { Launcher } from '../process/launcher.ts';
import { findSandbox } from '../process/sandbox.ts';
import { Scratch } from '../process/scratch.ts';
import { drawBlueprint } from './blueprint.ts';
import { type CopyParts, PrivateCopy } from './copy.ts';

export interface Copies {
  /** `number` tells apart the copies that are in use at one time. */
  make(number: number): Copy;
  /** Ends every process, and deletes the copies. */
  close(): Promise<void>;
}

/** `needed` are the files, from the project's root, that an overlay may replace. */
export async function openCopies(project: Project, needed: string[]): Promise<Copies> {
  if (process.platform === 'win32') {
    throw usageError('testbite cannot yet isolate tests on Windows.', 'Run it under WSL.');
  }
  // The blueprint comes first, since the scratch folder may lie inside the project.
  const [sandbox, blueprint] = await Promise.all([
    findSandbox({ project: project.root, writable: project.config.sandbox.allow }),
    drawBlueprint(project, needed),
  ]);
  const scratch = new Scratch();
  if (isWithin(scratch.dir, project.root)) {
    scratch.close();
    throw usageError(
      `The temporary folder lies inside the project (${project.root}), and mutants never run there.`,
      'Run testbite in the folder of your package, or set TMPDIR to a folder outside it.',
    );
  }
  const launcher = new Launcher(scratch, sandbox);
  const parts: CopyParts = { project, blueprint, launcher, habits: { written: new Set(), blocked: new Set() } };
  let made = 0;
  return {
    make(number) {
      try {
        return new PrivateCopy(parts, join(scratch.dir, String(++made)), number);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
        throw cannotJudge(
          `There is no room for a copy of ${project.root} in ${scratch.dir}.`,
          'Set TMPDIR to a folder with more room, or use fewer --workers.',
        );
      }
    },
    async close() {
      await launcher.killAll();
      scratch.close();
    },
  };
}
