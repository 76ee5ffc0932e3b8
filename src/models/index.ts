/** Chooses who answers a job's requests. */

import type { Project } from '../core/project.ts';
import type { Model, ModelOptions } from './model.ts';

/** Whether the options or the config name a model, or recorded answers. */
export function hasModel(_project: Project, options: ModelOptions): boolean {
  return (options.model ?? options.modelUrl ?? options.modelCommand ?? options.answers) !== undefined;
}

/** Refuses a wrong choice or a missing key at once, and sends nothing. */
export function openModel(
  _project: Project,
  _options: ModelOptions & { dryRun?: boolean },
  _signal: AbortSignal,
): Promise<Model> {
  throw new Error('not built');
}
