/** The text and JSON reports of `verify`. */

import type { Replay } from '../core/result.ts';
import { assessReplays, type Verification } from '../jobs/verify/outcome.ts';
import { diff } from './diff.ts';
import { messageLines, printJson, visible } from './plain.ts';
import type { VerifyReport } from './shapes/check.ts';
import { capped, indent, page, paint, section, spaced, type TextOptions } from './style.ts';
import { receiptsText } from './verify-receipts.ts';
import { VERSIONS } from './versions.ts';
import { duration, place, plural, STOPPED } from './words.ts';

const MAX_DETAIL_LINES = 4;

export const OBSERVED: Record<Replay['observed'], string> = {
  passed: 'the tests passed',
  failed: 'the tests failed',
  'timed-out': 'the tests timed out',
  'rejected-by-build': 'the build rejected it',
  unknown: 'the replay gave no answer',
};

export function verifyText(result: Verification, options: TextOptions): string {
  const { agreed, disagreed, unknown } = assessReplays(result);
  const { replays, replayable, chosen, command, stopped, durationMs } = result;
  const receipts = receiptsText(result, options);
  const partial = stopped ? [paint('yellow', STOPPED[stopped], options)] : [];
  if (replayable === 0) {
    const heading =
      command && result.receipts
        ? [`Replayed the receipts with \`${visible(command)}\` (${duration(durationMs)})`]
        : [];
    const next = section('Next', receipts.advice, options);
    return page([[...heading, ...whyNoVerdicts(result)], ...receipts.sections, [...partial, ...receipts.tally], next]);
  }

  const list = (chosenReplays: Replay[]): string[] => spaced(chosenReplays.map((replay) => entry(replay, options)));
  const replayed = `${replays.length} of ${plural(replayable, 'verdict')}`;
  const counts = [`${agreed.length} agreed`, `${disagreed.length} disagreed`];
  if (unknown.length > 0) counts.push(`${unknown.length} unknown`);
  if (replays.length < chosen) counts.push(`${chosen - replays.length} not reached`);
  const tint = disagreed.length > 0 ? 'red' : agreed.length < chosen ? 'yellow' : 'green';
  const label = result.receipts ? 'Verdicts of the last report: ' : '';
  const advice = [
    'If the tests and their set-up are as they were, either a test is flaky or the report is wrong.',
    'To see which, make the edit by hand and run the command above a few times.',
  ];

  return page([
    [`Replayed ${replayed} with \`${visible(command)}\` (${duration(durationMs)})`],
    section('Disagreed', list(disagreed), options),
    section('Unknown', list(unknown), options),
    section('Agreed', options.verbose ? list(agreed) : [], options),
    ...receipts.sections,
    [...partial, paint(tint, `${label}${counts.join(', ')}.`, options), ...receipts.tally],
    section('Next', [...(disagreed.length > 0 ? advice : []), ...receipts.advice], options),
  ]);
}

export function whyNoVerdicts({ noReportBecause, unjudged = 0 }: Verification): string[] {
  if (noReportBecause !== undefined) return messageLines(noReportBecause).filter(Boolean);
  if (unjudged === 0) return ['The report holds no verdict that can be replayed.'];
  return [
    `The report holds no verdict that can be replayed: its run left ${plural(unjudged, 'mutant')} unjudged.`,
    'Let `testbite check` judge them, then verify again.',
  ];
}

function entry(replay: Replay, options: TextOptions): string[] {
  const where = paint('cyan', place(replay.file, replay.position), options);
  const detail = replay.detail ? capped(messageLines(replay.detail), MAX_DETAIL_LINES, options) : [];
  return [
    `${where}  reported as ${replay.reported}, ${replay.agrees ? 'and' : 'but'} ${OBSERVED[replay.observed]}`,
    ...indent([...diff(replay.original, replay.replacement, options), ...detail]),
  ];
}

export function verifyJson(result: Verification): string {
  const { agreed, disagreed, unknown } = assessReplays(result);
  const { command, replayable, chosen, unjudged, stopped, replays, receipts } = result;
  return printJson({
    testbite: VERSIONS,
    command,
    replayable,
    chosen,
    agreed: agreed.length,
    disagreed: disagreed.length,
    unknown: unknown.length,
    unjudged: unjudged || undefined,
    stopped,
    replays,
    receipts: receipts?.replays,
  } satisfies VerifyReport);
}
