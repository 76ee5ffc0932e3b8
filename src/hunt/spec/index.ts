/** Splits what is written about a unit into numbered requirements. */

import type { Requirement } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';
import type { Facade, Target } from '../target.ts';

export interface Spec {
  /** In the order of their ids. Empty when there is nothing to go on. */
  requirements: Requirement[];
  /** Sentences for the reader, such as what a limit has cut. */
  notes: string[];
}

export function specOf(_project: Project, _target: Target, _facade: Facade): Spec {
  throw new Error('not built');
}
