/** The findings of a package's latest hunt, for `waive --all`. */

import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { lastReportPath } from './last-report.ts';
import { localPath, writeLocal } from './local.ts';

const NAME = 'last-hunt.json';
const shape = z.object({ scope: z.string(), ids: z.array(z.string()), isPartial: z.boolean() });
export type LastHunt = z.infer<typeof shape>;

export function saveLastHunt(project: Project, hunt: LastHunt): void {
  writeLocal(project, NAME, JSON.stringify({ testbite: 'last-hunt', formatVersion: 1, ...hunt }));
}

/** Nothing when a `check` has run since. */
export function huntIfLast(project: Project): LastHunt | undefined {
  const path = localPath(project, NAME);
  const timeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (timeOf(path) <= timeOf(lastReportPath(project))) return undefined;
  try {
    return shape.extend({ formatVersion: z.literal(1) }).parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    throw usageError(`The record of the last hunt, ${path}, cannot be read.`, 'Run `testbite hunt` to write it again.');
  }
}
