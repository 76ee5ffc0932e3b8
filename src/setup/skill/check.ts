/** Tells whether a folder holds this version of the skill. */

import type { Bundle } from './bundle.ts';
import { MANIFEST } from './manifest.ts';
import type { Verdict } from './outcome.ts';
import { driftOf, type FileState, isAbsent, survey } from './survey.ts';

const WORDS: Record<FileState['state'], string> = {
  current: 'is up to date',
  missing: 'is missing',
  outdated: 'is from another version',
  dropped: 'is no longer part of the skill',
  edited: 'has been edited',
  foreign: 'differs, and was not written by testbite',
};

export function check(folder: string, bundle: Bundle): Verdict {
  const found = survey(folder, bundle);
  if (isAbsent(found)) return { status: 'absent' };
  if (found.kind === 'blocked') return { status: 'absent', notes: [found.cause] };
  if (found.kind === 'source') return { status: 'unchanged' };
  if (found.kind === 'link') {
    return found.isCurrent
      ? { status: 'unchanged' }
      : { status: 'drifted', notes: ['It does not link to this testbite.'] };
  }
  const notes = driftOf(found, bundle).map(({ name, state }) => `${name} ${WORDS[state]}.`);
  if (found.manifest === 'damaged') notes.push(`${MANIFEST} is damaged.`);
  if (found.manifest === 'newer') notes.push('A newer testbite wrote it.');
  return { status: notes.length > 0 ? 'drifted' : 'unchanged', notes };
}
