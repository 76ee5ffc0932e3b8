/** The outside of a unit. */

import type { Project } from '../../core/project.ts';
import type { Facade, Target } from '../target.ts';

export function facadeOf(_project: Project, _target: Target): Promise<Facade> {
  throw new Error('not built');
}
