/** Decides what `--gate-confidence` makes of a hunt. */

import type { Finding } from '../../core/finding.ts';
import type { Target } from '../../hunt/target.ts';
import { namesAll } from '../../hunt/triage/text.ts';
import { type Exchange, hadText } from '../waves.ts';
import { isOutside } from './modes.ts';
import type { HuntParty } from './party.ts';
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

function gapOf({ stopped, leftOut, untested, account, exchanges, rulings }: HuntResult): string | undefined {
  if (stopped) return 'the run was stopped first';
  if (account.waiting.length > 0) return 'requests are still open';
  if (leftOut[0]) return `${leftOut[0].name} was left out: ${leftOut[0].reason}`;
  // A repair that is declined leaves a broken test, as one that fails does.
  const isDeclined = ({ kind, outcome }: Exchange): boolean =>
    kind === 'repair' && ['empty', 'refused'].includes(outcome);
  const lapse = exchanges.find((one) => !hadText(one) && !isDeclined(one));
  if (lapse) return `a request about ${lapse.name} got no answer (${lapse.outcome})`;
  if (untested[0]) return `no test of ${untested[0]} could be run`;
  const unreached = mostlyBroken(rulings);
  return unreached && `most tests of ${unreached} are broken`;
}

/** With wrong credentials, for one, only the tests that need none still run. */
function mostlyBroken(rulings: HuntResult['rulings']): string | undefined {
  const outside = rulings.filter(({ mode }) => isOutside(mode));
  return outside.find(({ mode, unit }) => {
    const own = outside.filter((other) => other.mode === mode && other.unit === unit);
    return 2 * own.filter(({ outcome }) => outcome === 'broken').length > own.length;
  })?.unit;
}

/** The names of the units that were to get tests, and of which none has run. One test may serve several. */
export function untestedAmong(parties: HuntParty[]): string[] {
  const run = parties.flatMap(({ ledger, quarry: { target } }) =>
    ledger.rulings.filter(({ outcome }) => outcome !== 'broken').map(({ proposal }) => ({ target, proposal })),
  );
  // A list of assumptions with no blind spot calls for no test.
  const owing = parties.filter(({ assumptions }) => assumptions?.some(({ isBlindSpot }) => isBlindSpot) ?? true);
  const serves = (unit: Target, { target, proposal }: (typeof run)[number]): boolean =>
    target === unit || (target.file === unit.file && namesAll(proposal, unit.name));
  return [...new Set(owing.map(({ quarry }) => quarry.target))]
    .filter((unit) => !run.some((test) => serves(unit, test)))
    .map(({ name }) => name);
}
