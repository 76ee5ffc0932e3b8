/** Finds the public units that a hunt is aimed at. */

import type { Project } from '../../core/project.ts';
import type { Target } from '../../hunt/target.ts';
import type { HuntOptions } from './options.ts';

export interface Aim {
  /** As a phrase: "changes since main". */
  scope: string;
  /** In the order of the source. */
  targets: Target[];
  /** Why there is no target, as a sentence. */
  emptyBecause?: string;
  notes: string[];
}

export function findTargets(_project: Project, _options: HuntOptions): Promise<Aim> {
  throw new Error('not built');
}
