/** What `claims` says of each public symbol. */

import type { CheckResult } from './result.ts';

export type Level = 'untested' | 'unnoticed' | 'proven';

export interface SymbolRef {
  /** Where it is defined, relative to the folder where the command ran. */
  file: string;
  line: number;
  /** As its users write it: `parse`, `Cart.add`. */
  name: string;
}

export interface Claim extends SymbolRef {
  /** Its other public names, and the one that it is defined under. */
  aliases: string[];
  /** Absent when no test was run, or the run could not tell. */
  level?: Level;
  /** Why a run gave it no level, or what there is to know about the one that it has. */
  reason?: string;
  named: boolean;
  advertised: boolean;
}

type Circumstances = 'scope' | 'emptyBecause' | 'skipped' | 'setAside' | 'notes' | 'stopped' | 'durationMs';

export interface ClaimsResult extends Pick<CheckResult, Circumstances> {
  isStatic: boolean;
  claims: Claim[];
  /** Public functions in scope that do nothing as it is. */
  alreadyEmpty: SymbolRef[];
}
