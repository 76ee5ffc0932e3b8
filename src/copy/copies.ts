/** Makes the private copies of one command, and answers for everything that runs in them. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import type { Copies } from '../core/runner.ts';
import { forgetLook, lookAhead } from '../core/shared-look.ts';
import { trace } from '../core/trace.ts';
import { Launcher } from '../process/launcher.ts';
import { removeTree } from '../process/remove-tree.ts';
import { findSandbox } from '../process/sandbox.ts';
import { Scratch } from '../process/scratch.ts';
import { tidyShelf } from '../process/shelf.ts';
import { drawBlueprint } from './blueprint.ts';
import { type CopyParts, PrivateCopy } from './copy.ts';
import { type Grants, grantsOf, NO_GRANTS } from './strict/grants.ts';
import { StrictPolicy } from './strict/policy.ts';

export async function openCopies(project: Project, lasting = false): Promise<Copies> {
  if (process.platform === 'win32') {
    throw usageError('testbite cannot yet isolate tests on Windows.', 'Run it under WSL.');
  }
  const sandbox = await findSandbox({ project: project.root, writable: project.config.sandbox.files });
  const scratch = new Scratch();
  if (isWithin(scratch.dir, project.root)) {
    scratch.close();
    throw usageError(
      `The temporary folder lies inside the project (${project.root}), and mutants never run there.`,
      'Run testbite in the folder of your package, or set TMPDIR to a folder outside it.',
    );
  }
  // Lasting copies may wait through a job that reads nothing, and the look would grow old.
  if (!lasting) lookAhead(project);
  const launcher = new Launcher(scratch, sandbox);
  const partsWith = (cacheName: string, strict?: StrictPolicy): CopyParts => {
    const cache = join(scratch.dir, cacheName);
    mkdirSync(cache);
    return { project, launcher, cache, strict, habits: { written: new Set(), blocked: new Set() } };
  };
  const parts = partsWith('cache');
  let policies = 0;
  // Strict copies share nothing with the others that their code could spoil.
  const strictly = (grants: Grants): Copies =>
    under(partsWith(`strict-cache${++policies}`, new StrictPolicy(project, grants, () => parts.blueprint)));
  let strict: Copies | undefined;
  let sealed: Copies | undefined;
  /** By their places. */
  const open = new Map<number, PrivateCopy>();
  let made = 0;
  const dirOf = (place: number): string => join(scratch.dir, String(place + 1));
  const under = (own: CopyParts): Copies => ({
    lasting,
    get isConfined() {
      return own.strict ? launcher.strictSandbox?.cutsNetwork === true : sandbox !== undefined;
    },
    get strict() {
      return own.strict ? this : (strict ??= this.granting({}));
    },
    get sealed() {
      return (sealed ??= strictly(NO_GRANTS));
    },
    granting: (grant) => strictly(grantsOf(project.config.sandbox, project.root, grant)),
    get made() {
      return made;
    },
    async read(needed) {
      parts.blueprint = await drawBlueprint(project, needed, sandbox !== undefined);
      trace('the project has been looked at');
    },
    make(number) {
      const copy = new PrivateCopy(own, dirOf(made), number);
      open.set(made++, copy);
      return copy;
    },
    refresh(files) {
      for (const copy of open.values()) copy.refresh(files);
    },
    discard(places) {
      for (const place of places) {
        open.get(place)?.close();
        open.delete(place);
        removeTree(dirOf(place));
      }
    },
    async close() {
      forgetLook(project);
      await launcher.killAll();
      for (const copy of open.values()) copy.close();
      tidyShelf(scratch.dir);
      scratch.close();
    },
  });
  return under(parts);
}
