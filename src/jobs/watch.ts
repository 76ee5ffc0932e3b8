/** `check --watch`: judges the scope again whenever a file is saved, with runners that stay warm. */

import { cannotJudge, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { openProject } from '../project/project.ts';
import { Lookout } from '../project/state/lookout.ts';
import { check } from './check.ts';
import type { CheckOptions } from './options.ts';
import { chooseTests } from './testing.ts';
import { Workshop } from './workshop.ts';

export interface Watcher {
  /** A round begins. `changed` is empty for the first. Returns that round's `onProgress`. */
  onRound(changed: string[]): CheckOptions['onProgress'];
  /** A problem, such as a red suite or a syntax error, ends only its round. */
  onResult(result: CheckResult | UserError, project: Project): Promise<void>;
}

/** Runs until the signal of the options aborts. */
export async function watch(
  first: Project,
  options: CheckOptions & { signal: AbortSignal },
  watcher: Watcher,
): Promise<void> {
  const lookout = new Lookout(first, options);
  let project = first;
  let workshop: Workshop | undefined;
  let changed: string[] = [];
  try {
    while (!options.signal.aborted) {
      const onProgress = watcher.onRound(changed);
      const outdated = new AbortController();
      const next = lookout.nextChange().finally(() => outdated.abort());
      next.catch(() => {});
      let result: CheckResult | UserError;
      try {
        if (!workshop) project = await openProject(first.cwd);
        workshop ??= new Workshop(project, chooseTests(project, options), true);
        result = await check(project, { ...options, onProgress, signal: outdated.signal }, workshop);
      } catch (error) {
        result = asProblem(error);
      }
      // A run that was cut short may still be going on in a tester.
      const wasCut = outdated.signal.aborted || (!(result instanceof UserError) && result.stopped !== undefined);
      if (!outdated.signal.aborted) await watcher.onResult(result, project);

      const change = await next;
      changed = change.causes;
      if (wasCut || !(await workshop?.takeIn(change))) {
        await workshop?.close();
        workshop = undefined;
      }
    }
  } finally {
    lookout.close();
    await workshop?.close();
  }
}

/** A checkout or an editor may delete a file between its being listed and read. */
function asProblem(error: unknown): UserError {
  if (error instanceof UserError) return error;
  const { code, path } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT') throw error;
  return cannotJudge(`${path} went missing during the round.`, 'Save a file to try again.');
}
