/** The lines of the waiver file that waive findings. Those of mutants are kept as they are. */

import { z } from 'zod';
import type { Project } from '../core/project.ts';
import { writeChanges } from './changes.ts';
import { type LineFormat, readLines, sharedChanges } from './line-file.ts';
import { unitFile } from './proposals.ts';
import { readAs } from './receipt-format.ts';
import { WAIVERS } from './waiver-format.ts';

/** Only `file`, `unit` and `fingerprint` decide what it waives. Its paths are from the project's root. */
const waiver = z.looseObject({
  kind: z.literal('finding'),
  file: unitFile,
  unit: z.string(),
  /** Set when the unit is a part of a running program. */
  mode: z.string().optional(),
  /** Absent when the test cited none. */
  requirement: z.string().optional(),
  context: z.string().optional(),
  origin: z.string().optional(),
  source: z.string().optional(),
  /** The spec files of its hunt, by which its requirement is found again. */
  specs: z.array(z.string()),
  sentence: z.string(),
  reason: z.string(),
  id: z.string(),
  fingerprint: z.string(),
});
export type FindingWaiver = z.infer<typeof waiver>;

const FINDING_WAIVERS: LineFormat<FindingWaiver> = {
  ...WAIVERS,
  remedy: 'Restore that line from git, or delete it and waive its finding again. The file has not been changed.',
  kinds: ['finding'],
  read: (fields) => readAs(waiver, fields),
};

export function readFindingWaivers(project: Project): FindingWaiver[] {
  return readLines(project, FINDING_WAIVERS).entries;
}

export function updateFindingWaivers(
  project: Project,
  change: (waivers: FindingWaiver[]) => FindingWaiver[],
): Promise<void> {
  return writeChanges(project, () => sharedChanges(project, FINDING_WAIVERS, change));
}
