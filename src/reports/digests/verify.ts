/** The digest of `verify`. */

import type { Replay } from '../../core/result.ts';
import { assessReplays, type Verification } from '../../jobs/verify/outcome.ts';
import type { ReceiptReplay } from '../../jobs/verify/receipts.ts';
import { diff } from '../diff.ts';
import type { Digest, Remark } from '../digest.ts';
import { PLAIN } from '../style.ts';
import { receiptsText, WORDS } from '../verify-receipts.ts';
import { OBSERVED, whyNoVerdicts } from '../verify.ts';
import { plural } from '../words.ts';
import { detail, fingerprint, listed, stoppedNote } from './parts.ts';

const KINDS: Record<Exclude<ReceiptReplay['state'], 'holds'>, Pick<Remark, 'rule' | 'level'>> = {
  'kills-no-more': { rule: 'broken-receipt', level: 'error' },
  'fails-now': { rule: 'broken-receipt', level: 'error' },
  'test-gone': { rule: 'stale-receipt', level: 'note' },
  'code-changed': { rule: 'stale-receipt', level: 'note' },
  unknown: { rule: 'unjudged', level: 'note' },
};

export function verifyDigest(result: Verification): Digest {
  const { agreed, disagreed, unknown } = assessReplays(result);
  const { command, replays, replayable, chosen, unjudged = 0, stopped, receipts } = result;
  const { tally, advice } = receiptsText(result, PLAIN);
  const counts = listed([
    `${agreed.length} agreed`,
    `${disagreed.length} disagreed`,
    unknown.length && `${unknown.length} gave no answer`,
  ]);
  const verdicts =
    replayable > 0
      ? [`Replayed ${replays.length} of ${plural(replayable, 'verdict')}: ${counts}.`]
      : whyNoVerdicts(result);
  const remarks = [
    ...disagreed.map((replay) => replayRemark(replay, { rule: 'disagreement', level: 'error' })),
    ...(receipts?.replays ?? []).flatMap(receiptRemark),
    ...unknown.map((replay) => replayRemark(replay, KINDS.unknown)),
  ];
  const isShort = replays.length < chosen || receipts?.notReached || (replayable === 0 && unjudged > 0);
  return {
    job: 'verify',
    headline: [...verdicts, ...tally].join(' '),
    figures: command ? [{ label: 'Command', text: command }] : [],
    gates: [],
    remarks,
    notes: stoppedNote(stopped),
    isPartial: Boolean(stopped ?? isShort) || remarks.some(({ rule }) => rule === 'unjudged'),
    next: advice,
  };
}

function replayRemark(replay: Replay, kind: Pick<Remark, 'rule' | 'level'>): Remark {
  const { file, position, original, replacement, reported, observed } = replay;
  return {
    ...kind,
    fingerprint: fingerprint(original, replacement),
    title: `Reported as ${reported}, but ${OBSERVED[observed]}`,
    place: { file, ...position },
    details: [...editOf(replay), ...detail('Detail', replay.detail, 'text')],
  };
}

function receiptRemark({ test, mutant, state, detail: why }: ReceiptReplay): Remark[] {
  if (state === 'holds') return [];
  return [
    {
      ...KINDS[state],
      fingerprint: fingerprint(mutant.id, test.name),
      title: `${test.file} > ${test.name}: ${WORDS[state]}`,
      place: { file: mutant.file, line: 1, ...mutant.position },
      details: [...editOf(mutant), ...detail('Detail', why, 'text')],
    },
  ];
}

function editOf({ original, replacement }: { original: string; replacement: string }): Remark['details'] {
  return detail('Edit', diff(original, replacement, PLAIN).join('\n'), 'diff');
}
