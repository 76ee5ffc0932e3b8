/** Holds the result of `claims` against its gate, and names the exit code. */

import type { ClaimsResult } from '../../core/claims.ts';
import { ExitCode } from '../../core/errors.ts';
import { type Gap, gapsOf, hasRedTests } from '../gates.ts';

export interface ClaimsGates {
  /** Fail on any symbol below `proven`, or in a static result on any that no test names. */
  failOnClaims?: boolean;
  /** Tests that always fail do not change the exit code. */
  allowFailing?: boolean;
}

export interface ClaimsAssessment {
  /** `short` counts the symbols that fall short. With any gap, the gate is undecided. */
  gate?: { short: number; gaps: Gap[] };
  /** Some tests always fail, and that is not allowed. */
  isRed: boolean;
  exitCode: ExitCode;
}

export function assessClaims(result: ClaimsResult, { failOnClaims, allowFailing }: ClaimsGates): ClaimsAssessment {
  const isRed = hasRedTests(result, { allowFailing });
  const gate = failOnClaims ? gateOn(result) : undefined;
  if (isRed || gate?.gaps.length) return { gate, isRed, exitCode: ExitCode.CannotJudge };
  return { gate, isRed, exitCode: gate?.short ? ExitCode.GateFailed : ExitCode.Ok };
}

function gateOn({ claims, isStatic, stopped, skipped }: ClaimsResult): ClaimsAssessment['gate'] {
  const unjudged = isStatic ? 0 : claims.filter(({ level }) => level === undefined).length;
  const gaps = gapsOf({ stopped, skipped }, unjudged);
  return { short: claims.filter(({ level, named }) => (isStatic ? !named : level !== 'proven')).length, gaps };
}
