/** The parts of a text report that are about proposed tests, whichever command proposed them. */

import { groupBy } from '../core/group.ts';
import type { Delivery } from '../jobs/delivery.ts';
import type { Exchange } from '../jobs/waves.ts';
import { funnelOf, OUTCOMES, type Ruling } from '../trial/proposal.ts';
import { messageLines, visible } from './plain.ts';
import { capped, hiddenNote, indent, section, spaced, type TextOptions } from './style.ts';

const MOST_LISTED = 10;

export function rulingEntry({ proposal, outcome, reason }: Ruling): string[] {
  return [visible(proposal.sentence), ...indent(messageLines(`${outcome}: ${reason}`))];
}

export function rulingSection(title: string, rulings: Ruling[], options: TextOptions): string[] {
  const shown = capped(rulings, MOST_LISTED, options);
  return section(
    title,
    [...shown.flatMap(rulingEntry), ...hiddenNote(rulings.length - shown.length, options)],
    options,
  );
}

export function lapseSection(exchanges: Exchange[], options: TextOptions): string[] {
  const lapses = exchanges.flatMap(({ outcome, reason, ...unit }) =>
    reason === undefined ? [] : { ...unit, reason: `${outcome}: ${reason}` },
  );
  return section('Requests that fell short', unitsByReason(lapses, options), options);
}

export function unitsByReason(units: { name: string; file: string; reason: string }[], options: TextOptions): string[] {
  const blocks = [...groupBy(units, ({ reason }) => reason)].map(([reason, all]) => {
    const names = [...new Set(all.map(({ name, file }) => visible(file ? `${name} in ${file}` : name)))];
    const shown = capped(names, MOST_LISTED, options);
    return [...messageLines(reason), ...indent([...shown, ...hiddenNote(names.length - shown.length, options)])];
  });
  return spaced(blocks);
}

export function funnelLines(rulings: Ruling[]): string[] {
  const funnel = funnelOf(rulings);
  const steps = OUTCOMES.filter((outcome) => funnel[outcome] > 0 || outcome === 'delivered');
  const counts = steps.map((step) => `${funnel[step]} ${step}${step === 'finding' && funnel[step] > 1 ? 's' : ''}`);
  return rulings.length > 0 ? [`Tests           ${funnel.proposed} proposed: ${counts.join(', ')}`] : [];
}

export function deliveryLines({ files, receipts }: Pick<Delivery, 'files' | 'receipts'>): string[] {
  return files.map(({ file, isNew }) => {
    const label = receipts === undefined ? 'For review' : isNew ? 'Wrote' : 'Added to';
    return label.padEnd(16) + visible(file);
  });
}
