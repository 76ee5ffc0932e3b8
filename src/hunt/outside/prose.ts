/** Splits the documents about a running program into numbered requirements. */

import type { Requirement } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';

export type Statement = Omit<Requirement, 'id'> & { id?: string };

/**
 * The statements of the spec files, or with none those of the README. An id that a spec gives itself is kept.
 * Throws a usage error for a file that is missing, empty, too large or code.
 */
export function proseOf(_project: Project, _specs: string[], _notes: string[]): Statement[] {
  throw new Error('not built');
}

/** All of them if they are few. Else those that mention one of the names, with the general ones, up to a limit. */
export function about(_statements: Statement[], _names: string[], _others: string[], _notes: string[]): Statement[] {
  throw new Error('not built');
}

/** Gives ids to those that have none. */
export function numberedAll(_statements: Statement[], _notes: string[]): Requirement[] {
  throw new Error('not built');
}
