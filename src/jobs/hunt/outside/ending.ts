/** What a hunt in a running program ends with, and what `review` needs to run one of its tests again. */

import type { Finding } from '../../../core/finding.ts';
import type { OutsideMode } from '../../../hunt/outside/front.ts';
import type { Item } from '../../../store/proposals.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import type { Hunted } from '../../findings/recording.ts';
import { jobOf } from '../../review/items.ts';
import type { Fronts } from './fronts.ts';

/** The tests of one answer that pass. */
export interface Passing {
  mode: OutsideMode;
  unit: { file: string; name: string };
  file: string;
  tests: Proposal[];
  textWith(tests: Proposal[]): Promise<string>;
}

export interface OutsideEnding extends Hunted {
  fronts: Fronts;
  passing: Passing[];
  signal: AbortSignal;
}

export function originOf(
  { project, options, secrets, fronts }: OutsideEnding,
  mode: OutsideMode,
  { file, text }: Finding['test'],
): Pick<Item, 'job' | 'outside'> {
  const { dialect } = fronts.byMode.get(mode)!;
  const { start, url, reset, bin, openapi, specs, pages } = options;
  const outside = {
    mode,
    runner: dialect.runner,
    command: secrets.redact(dialect.commandFor(file, text)),
    companions: secrets.redactData(dialect.companionsOf(file, text)),
    flags: secrets.redactData({ start, url, reset, bin, openapi, specs, pages }),
  };
  return { job: jobOf(project, options, secrets), outside };
}
