/** What became of one folder of the skill. */

import type { Spot } from './spots.ts';

export interface Verdict {
  status:
    | 'installed'
    | 'updated'
    | 'unchanged'
    | 'removed'
    /** The skill is not there, to check or to remove. */
    | 'absent'
    | 'drifted'
    | 'refused';
  /** Why it was refused. */
  problem?: { cause: string; remedy: string };
  /** It was refused for files that the user has edited or added. */
  isEdited?: boolean;
  /** Whole sentences: what differs, or what was kept. */
  notes?: string[];
}

export type SkillOutcome = Spot & Verdict;

export function refused(cause: string, remedy: string): Verdict {
  return { status: 'refused', problem: { cause, remedy } };
}

export const NEWER = refused('A newer testbite wrote it, in a format that this one cannot read.', 'Upgrade testbite.');

/** A folder that cannot be read or written must not stop the others. */
export function atEach(spots: Spot[], act: (folder: string) => Verdict): SkillOutcome[] {
  return spots.map((spot) => {
    try {
      return { ...spot, ...act(spot.folder) };
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      const remedy = 'Make sure that it and its parents are folders which you may read and write, and try again.';
      return { ...spot, ...refused(`${error.message}.`, remedy) };
    }
  });
}
