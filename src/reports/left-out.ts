/** The sections of the text report on what got no verdict, and why. */

import { groupBy } from '../core/group.ts';
import type { Status } from '../core/mutant.ts';
import type { CheckResult } from '../core/result.ts';
import { isUnsampled } from '../jobs/sample.ts';
import type { Located } from './located.ts';
import { messageLines, visible } from './plain.ts';
import { capped, hiddenNote, indent, paint, section, type TextOptions } from './style.ts';
import { place, plural } from './words.ts';

const MAX_REASONS = 5;
const MAX_REASON_LINES = 4;
const MAX_PLACES = 3;

export function unjudgedSection(mutants: Located[], options: TextOptions): string[] {
  return section('Not judged', byReason(mutants, ['RuntimeError', 'Pending'], true, options), options);
}

/** Where they are matters less: nothing needs doing about them. */
export function ignoredSection(mutants: Located[], options: TextOptions): string[] {
  return section('Ignored', byReason(mutants, ['Ignored'], options.verbose, options), options);
}

export function skippedSection({ skipped }: Pick<CheckResult, 'skipped'>, options: TextOptions): string[] {
  const body = skipped.map(({ file, reason }) => `${visible(file)}: ${messageLines(reason).join(' ')}`);
  return section('Skipped files', body, options);
}

export function notesSection({ notes }: Pick<CheckResult, 'notes'>, options: TextOptions): string[] {
  return section('Notes', notes.flatMap(messageLines), options);
}

function byReason(mutants: Located[], statuses: Status[], withPlaces: boolean, options: TextOptions): string[] {
  const groups = groupBy(
    mutants.filter(({ verdict }) => statuses.includes(verdict.status)),
    ({ verdict, viaTests }) => `${viaTests ? ' outside the score' : ''}: ${'reason' in verdict ? verdict.reason : ''}`,
  );
  const commonestFirst = [...groups].toSorted(([, a], [, b]) => b.length - a.length);
  const shown = capped(commonestFirst, MAX_REASONS, options);
  const hidden = commonestFirst.slice(shown.length).flatMap(([, group]) => group);
  return [
    ...shown.flatMap(([reason, group]) => {
      const [first, ...rest] = capped(messageLines(plural(group.length, 'mutant') + reason), MAX_REASON_LINES, options);
      const isListed = withPlaces && !isUnsampled(group[0]!.verdict);
      return [first!, ...indent([...rest, ...(isListed ? places(group, options) : [])])];
    }),
    ...hiddenNote(hidden.length, options, ' for other reasons'),
  ];
}

function places(group: Located[], options: TextOptions): string[] {
  const all = [...new Set(group.map(({ file, position }) => place(file.source.file, position)))];
  const shown = capped(all, MAX_PLACES, options);
  return [...shown.map((where) => paint('cyan', where, options)), ...hiddenNote(all.length - shown.length, options)];
}
