/** What `hunt` returns. */

import type { Finding, Requirement } from '../../core/finding.ts';
import type { CheckResult } from '../../core/result.ts';
import type { Assumption } from '../../hunt/assumptions.ts';
import type { Account, Quote } from '../../models/model.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Delivery } from '../delivery.ts';
import type { Exchange } from '../waves.ts';
import type { HuntMode, HuntOptions } from './options.ts';

export interface HuntedUnit {
  file: string;
  name: string;
  /** Where its code starts. Absent for a part of a running program. */
  line?: number;
  requirements: Requirement[];
  assumptions?: Assumption[];
  /** By mode, why it was not hunted in that one. */
  passedOver: Partial<Record<HuntMode, string>>;
}

/** Its paths are from the project's root, but for those of `Delivery` and of exchanges. Its secrets are masked. */
export interface HuntResult extends Delivery {
  /** The folder where the command ran, from the project's root. */
  folder: string;
  scope: string;
  emptyBecause?: string;
  modes: HuntMode[];
  units: HuntedUnit[];
  /** The units that `--max-units` has cut, or whose tests have nowhere to run. */
  leftOut: { file: string; name: string; reason: string }[];
  /** The names of the units of which no test has run. */
  untested: string[];
  until?: HuntOptions['until'];
  rulings: (Ruling & { mode: HuntMode; unit: string })[];
  findings: Finding[];
  exchanges: Exchange[];
  account: Account;
  /** Set in a dry run. */
  quotes?: Quote[];
  stopped: CheckResult['stopped'];
  durationMs: number;
}
