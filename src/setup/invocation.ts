/** How a file that testbite writes for an agent or a hook starts testbite. */

import type { Project } from '../core/project.ts';

/** The words before the subcommand. They work for each clone of the project, and never download anything. */
export function invocationIn(_project: Project): string[] {
  throw new Error('not built');
}
