/** Sets up the project and the choice of tests as an item's job had them, wherever the review runs. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cannotJudge, usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { openProject } from '../../project/project.ts';
import { hasMask } from '../../secrets/index.ts';
import type { Item } from '../../store/proposals.ts';
import { chooseTests } from '../testing.ts';
import { isBehindLink } from './standing.ts';

/** The folder decides the package and the config. */
export async function projectOf(here: Project, { folder = '' }: Item['job']): Promise<Project> {
  const cwd = join(here.root, folder);
  if (cwd === here.cwd) return here;
  const project = existsSync(cwd) && !isBehindLink(here, cwd) ? await openProject(cwd) : undefined;
  if (project?.root === here.root) return project;
  throw cannotJudge(
    `Its job ran in ${folder}, which is no longer a folder of the project.`,
    'Run `testbite harden` again.',
  );
}

/** `given` has its paths from `here`, and comes first. */
export function choiceOf(project: Project, here: Project, job: Item['job'], given: TestChoice): TestChoice {
  const tests = given.tests?.map((path) => resolve(here.cwd, path));
  const choice = chooseTests(project, { ...given, tests, python: pythonOf(here, job, given) }, job);
  if (!hasMask(choice.testCommand ?? '')) return choice;
  throw usageError('The test command of its job held a secret, which was not stored.', 'Give --test-command again.');
}

/** A name on the `PATH`, or an absolute path. */
export function pythonOf(here: Project, job: Item['job'], given: TestChoice): string | undefined {
  const [python, folder] =
    given.python === undefined ? [job.python, join(here.root, job.folder ?? '')] : [given.python, here.cwd];
  return python?.includes('/') ? resolve(folder, python) : python;
}
