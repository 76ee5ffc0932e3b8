/** The findings of a package's latest hunt, for `waive --all`. */

import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { LAST_HUNT } from './last-report.ts';
import { localPath, writeLocal } from './local.ts';

const shape = z.object({ scope: z.string(), ids: z.array(z.string()), isPartial: z.boolean() });
export type LastHunt = z.infer<typeof shape>;

export function saveLastHunt(project: Project, hunt: LastHunt): void {
  writeLocal(project, LAST_HUNT, JSON.stringify({ testbite: 'last-hunt', formatVersion: 1, ...hunt }));
}

/** Nothing when a `check` has run since. */
export function huntIfLast(project: Project): LastHunt | undefined {
  const path = localPath(project, LAST_HUNT);
  if (!existsSync(path)) return undefined;
  try {
    return shape.extend({ formatVersion: z.literal(1) }).parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    throw usageError(`The record of the last hunt, ${path}, cannot be read.`, 'Run `testbite hunt` to write it again.');
  }
}
