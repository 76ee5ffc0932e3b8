/** The digests of `review` and `catches`. */

import type { CatchesResult } from '../../jobs/catches.ts';
import type { Listed, ReviewResult } from '../../jobs/review.ts';
import type { Deed } from '../../jobs/review/deeds.ts';
import { countLine } from '../catches.ts';
import type { Digest, Remark } from '../digest.ts';
import { fateOf } from '../review-deeds.ts';
import { leftLine, NOTHING_WAITS } from '../review-text.ts';
import { findingRemark, reproduction } from './findings.ts';
import { detail } from './parts.ts';
import { deliveredRemark } from './trial.ts';

const DECIDE = 'To decide, run `testbite review --accept ID` or `testbite review --drop ID`.';

export function reviewDigest({ deeds, waiting, receipts, notes }: ReviewResult): Digest {
  const open = waiting.filter(({ settled }) => settled === undefined);
  const listed = waiting.filter(({ id }) => !deeds.some(({ item, action }) => item.id === id && action === 'fails'));
  return {
    job: 'review',
    headline: deeds.length + waiting.length === 0 ? NOTHING_WAITS : leftLine(waiting),
    figures: [],
    gates: [],
    remarks: [...deeds.map(deedRemark), ...listed.map(itemRemark)],
    notes,
    next: [
      ...(receipts === undefined ? [] : [`Commit the new tests with ${receipts}.`]),
      ...(open.length > 0 ? [DECIDE] : []),
    ],
  };
}

function deedRemark(deed: Deed): Remark {
  const { item, action, reason, seen } = deed;
  const { id, sentence, unit, hunted } = item;
  if (action === 'fails')
    return findingRemark({ id, sentence, unit, ...hunted, scene: undefined, ...seen, failure: reason });
  const [fate, ...why] = action === 'passes' ? ['It passes on the present code'] : fateOf(deed);
  return {
    rule: 'reviewed',
    level: action === 'kept' ? 'warning' : 'note',
    fingerprint: id,
    title: `${fate}: ${sentence}`,
    details: [...detail('Id', id, 'text'), ...detail('Detail', why.join('\n'))],
  };
}

function itemRemark(item: Listed): Remark {
  const { id, kind, sentence, unit, hunted, failure, text, settled, outdated } = item;
  const remark =
    kind === 'finding'
      ? findingRemark({ id, sentence, unit, failure, ...hunted })
      : deliveredRemark(item, kind === 'delivered' ? item.mutants : []);
  return {
    ...remark,
    ...(kind === 'unproven' && { rule: 'unproven-test' }),
    ...(settled !== undefined && { level: 'note' }),
    fingerprint: id,
    details: [
      ...remark.details,
      ...detail('Standing', settled ?? outdated),
      ...detail('Test', text, 'text'),
      ...(kind === 'finding' ? reproduction(id) : detail('Id', id, 'text')),
    ],
  };
}

export function catchesDigest(result: CatchesResult): Digest {
  const remarks = result.catches.map((one): Remark => {
    const { key, date, model, commit } = one;
    const remark = findingRemark(one);
    const found = `${date.slice(0, 10)}, by ${model}${commit === null ? '' : `, at ${commit.slice(0, 10)}`}`;
    const details = [...remark.details, ...detail('Found', found)];
    return { ...remark, rule: 'catch', level: 'note', fingerprint: key, details };
  });
  return { job: 'catches', headline: countLine(result), figures: [], gates: [], remarks, notes: result.notes };
}
