/** What the digests of `harden` and `hunt` say of proposed tests, and of the model that wrote them. */

import type { Delivery } from '../../jobs/delivery.ts';
import type { Exchange } from '../../jobs/waves.ts';
import type { Account, Quote } from '../../models/model.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { editLine } from '../diff.ts';
import type { Digest, Remark } from '../digest.ts';
import { accountLines } from '../model-text.ts';
import { deliveryLines, funnelLines } from '../trial-text.ts';
import { plural } from '../words.ts';
import { detail, fingerprint } from './parts.ts';

/** The text report gives each label this many columns. */
const LABEL_WIDTH = 16;

export function trialFigures(rulings: Ruling[], delivery: Delivery, account: Account | undefined): Digest['figures'] {
  return [...funnelLines(rulings), ...(account ? accountLines(account) : []), ...deliveryLines(delivery)].map(
    (line) => ({ label: line.slice(0, LABEL_WIDTH).trim(), text: line.slice(LABEL_WIDTH) }),
  );
}

export interface Kill {
  id: string;
  file: string;
  line: number;
  original: string;
  replacement: string;
}

/** It stands at the first mutant that it kills, since its own file may not be written yet. */
export function deliveredRemark({ sentence, file }: { sentence: string; file: string }, kills: Kill[]): Remark {
  const [first] = kills;
  const lines = kills.map((kill) => `${kill.file}:${kill.line}  ${editLine(kill)}`);
  return {
    rule: 'delivered-test',
    level: 'note',
    fingerprint: first?.id ?? fingerprint(sentence),
    title: sentence,
    place: first && { file: first.file, line: first.line },
    details: [...detail('Kills', lines.join('\n'), 'text'), ...detail('For', file, 'text')],
  };
}

export function modelNotes(account: Account, exchanges: Exchange[]): string[] {
  const { failure, notes } = account;
  const lapses = exchanges.flatMap(({ name, outcome, reason }) =>
    reason === undefined ? [] : `A request about ${name} fell short (${outcome}): ${reason}`,
  );
  return [...(failure ? [`The model is unavailable: ${failure.cause} ${failure.remedy}`] : []), ...lapses, ...notes];
}

export function dryRunHeadline(quotes: Quote[], { model }: Account): string {
  const unsent = quotes.filter(({ isStored }) => !isStored).length;
  return `Dry run: ${plural(unsent, 'request')} would go to ${model}. The text and JSON reports show each.`;
}
