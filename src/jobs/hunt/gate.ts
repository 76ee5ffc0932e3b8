/** Decides what `--gate-confidence` makes of a hunt. */

import type { Finding } from '../../core/finding.ts';
import { hadText } from '../waves.ts';
import type { HuntResult } from './result.ts';

export interface HuntGate {
  confidence: number;
  blocking: Finding[];
  /** Why a pass would not speak for the whole scope. */
  gap?: string;
}

/** Nothing when no gate was asked for. */
export function assessHunt(result: HuntResult, confidence: number | undefined): HuntGate | undefined {
  if (confidence === undefined) return undefined;
  const blocking = result.findings.filter((one) => one.waived === undefined && one.confidence >= confidence);
  return { confidence, blocking, gap: gapOf(result) };
}

function gapOf({ stopped, leftOut, units, rulings, account, exchanges }: HuntResult): string | undefined {
  if (stopped) return 'the run was stopped first';
  if (account.waiting.length > 0) return 'requests are still open';
  if (leftOut[0]) return `${leftOut[0].name} was left out: ${leftOut[0].reason}`;
  const lapse = exchanges.find((one) => !hadText(one));
  if (lapse) return `a request about ${lapse.name} got no answer (${lapse.outcome})`;
  const untried = units.find(
    ({ name }) =>
      exchanges.some((one) => one.name === name && one.kind === 'test' && one.outcome !== 'repeated') &&
      !rulings.some(({ unit, outcome }) => unit === name && outcome !== 'broken'),
  );
  return untried && `no test of ${untried.name} could be run`;
}
