/** Works out from its words and flags what `testbite waive` is asked to do. */

import { usageError } from '../core/errors.ts';
import { isFindingId } from '../core/subject-key.ts';
import type { WaiveAction } from '../jobs/waive.ts';
import { parsePath } from './values.ts';

export interface WaiveFlags {
  reason?: string;
  all?: boolean;
  remove?: boolean;
  prune?: boolean;
  move?: boolean;
  python?: string;
}

export function waiveAction(words: string[], { reason, all, remove, prune, move }: WaiveFlags): WaiveAction {
  if (all || prune) {
    const flag = all ? '--all' : '--prune';
    if (words.length === 0) return all ? { kind: 'all', reason } : { kind: 'prune' };
    const narrow = all ? ' To waive all of one path, run `testbite check PATH` and then `testbite waive --all`.' : '';
    throw usageError(`${flag} takes no ids or paths, and got "${words[0]}".`, `Give ${flag} alone.${narrow}`);
  }
  if (move) {
    const [from, to, extra] = words.map((word) => parsePath(word, '--move'));
    if (from !== undefined && to !== undefined && extra === undefined) return { kind: 'move', from, to };
    throw usageError(
      `--move takes two paths, and got ${words.length}.`,
      'Give the old path and then the new: testbite waive --move src/old.ts src/new.ts',
    );
  }
  const ids = [...new Set(words.map(parseId))];
  if (ids.length === 0) {
    throw usageError(
      `No id says what to ${remove ? 'remove' : 'waive'}.`,
      remove
        ? 'Give the ids of waivers, or drop the stale ones with `testbite waive --prune`.'
        : 'Give the ids that `testbite check` shows, with --reason, or accept every survivor with --all.',
    );
  }
  if (remove) return { kind: 'remove', ids };
  if (reason !== undefined) return { kind: 'add', ids, reason };
  throw usageError(
    'A waiver needs a reason, for those who review it.',
    `Add one: testbite waive ${ids[0]} --reason "why no test needs to notice this"`,
  );
}

function parseId(word: string): string {
  if (/^[\da-f]{12}$/i.test(word) || isFindingId(word)) return word.toLowerCase();
  throw usageError(
    `"${word}" is not the id of a mutant, which is 12 of the characters 0-9 and a-f, nor of a finding, which is 8.`,
    '`testbite report --verbose` shows the ids of the last run. Put quotes around a reason of several words.',
  );
}
