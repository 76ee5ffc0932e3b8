/** Works out which lines a command is about. */

import { usageError } from '../core/errors.ts';
import type { Language } from '../core/language.ts';
import type { Project, Scope } from '../core/project.ts';
import { pathFrom } from './folders.ts';
import { changesScope } from './scope-changes.ts';
import { toScope, type Decision } from './scope-draft.ts';
import { decideFolder, decidePath } from './scope-paths.ts';

export async function resolveScope(
  project: Project,
  request: { paths?: string[]; all?: boolean; base?: string },
  languages: Language[],
): Promise<Scope> {
  const { paths = [], all = false } = request;
  if (all && paths.length > 0) {
    throw usageError(`Both --all and a path (${paths[0]}) were given.`, 'Leave out one of them.');
  }
  if (all) {
    const folder = pathFrom(project.root, project.packageDir);
    const decisions = await decideFolder(project, project.packageDir, languages);
    return namedScope(project, decisions, folder === '' ? 'the whole project' : `all of ${folder}`);
  }
  if (paths.length === 0) return changesScope(project, request.base, languages);

  const decisions: Decision[][] = [];
  for (const path of paths) decisions.push(await decidePath(project, path, languages));
  const more = paths.length > 3 ? ` and ${paths.length - 3} more` : '';
  return namedScope(project, decisions.flat(), paths.slice(0, 3).join(', ') + more);
}

function namedScope(project: Project, decisions: Decision[], description: string): Scope {
  const unseen = project.git ? 'no files there, or git ignores them' : 'no files there';
  return toScope(project, decisions, {
    description,
    whyEmpty: (passedOver) => `There is nothing to mutate in ${description}: ${passedOver || `there are ${unseen}`}.`,
  });
}
